// The board: drawing it with the record's marks and the view's, and taking its clicks.
import { change, branchPoint, here, hooks, inTurn, nodeAt, state, view } from "./game.js";
import { closePreview, preview } from "./preview.js";

const MARGIN = 1.05; // around the outer lines, for the coordinates
const CROP_MARGIN = 2; // lines beyond a problem's stones
const SIGNS = { triangle: "m0-.28l.26.45h-.52z", square: "m-.21-.21h.42v.42h-.42z", cross: "m-.2-.2l.4.4m0-.4l-.4.4" };

export let goban;
let cursor = null; // the point that the keyboard is on
let pressedAt = null, hasDragged = false;

export const tool = () => (state.view === "play" ? "move" : document.querySelector("[name=tool]:checked").value);
export const isEmpty = (vertex) => goban.symbolAt(vertex) === ".";
export const ring = (vertex, kind, radius = 0.46) => goban.disc(vertex, radius, `ring ${kind}`);
export const inkAt = (vertex) => (goban.symbolAt(vertex) === "X" ? "light" : "");
const isSettingUp = () => ["B", "W", "E"].includes(tool());

// A square on each point, in its owner's colour, and the larger the surer. `owners` go from -1, White's, to 1.
export function ownerMarks(owners, scale) {
  const owned = Object.entries(owners).filter(([, share]) => Math.abs(share) >= 0.2);
  return owned.flatMap(([vertex, share]) => goban.box(vertex, vertex, scale * Math.abs(share), share > 0 ? "owned-B" : "owned-W"));
}

function draw() {
  const { position } = state;
  goban = new Goban(preview.rows ?? position.rows, position.stars);
  cursor &&= goban.vertexBeside(cursor, [0, 0]);
  const [below, above] = preview.rows ? [[], preview.marks()] : view().marks();
  const record = preview.rows ? [] : recordMarks();
  const stones = cellsOf(goban.rows).filter(([, , symbol]) => symbol !== ".");
  const shadows = stones.map(([x, y]) => disc(x + 1, y + 1, 0.54, "shadow"));
  const picture = goban.draw([...below, ...shadows], [...above, ...record, ...goban.box(cursor, cursor, 0.52, "chosen")], false);
  frame(picture, view().isCropped?.() && !isSettingUp() && stones.length ? stones : null);
  // The picture itself stays, or a touch that began on it would be lost.
  const shown = byId("goban").firstChild ?? byId("goban").appendChild(shape("svg", { class: "board" }));
  shown.setAttribute("viewBox", picture.getAttribute("viewBox"));
  shown.style.cssText = picture.style.cssText;
  shown.replaceChildren(...picture.childNodes);
  byId("goban").classList.toggle("in-preview", Boolean(preview.rows));
  byId("goban").classList.toggle("in-variation", state.view !== "solve" && branchPoint() !== here());
}

// Shows the whole board, or a square part around some stones, with coordinates along the board's edges.
function frame(picture, stones) {
  const lengths = [goban.width, goban.height];
  const extents = lengths.map((length, axis) => {
    const lines = stones?.map((cell) => cell[axis] + 1) ?? [1, length];
    return [Math.max(Math.min(...lines) - CROP_MARGIN, 1), Math.min(Math.max(...lines) + CROP_MARGIN, length)];
  });
  const side = Math.max(8, ...extents.map(([from, to]) => to - from));
  const [[left, right], [top, bottom]] = extents.map(([from, to], axis) => {
    const first = within(Math.round((from + to - side) / 2), 1, Math.max(lengths[axis] - side, 1));
    const last = Math.min(first + side, lengths[axis]);
    return [first - (first === 1 ? MARGIN : 0.5), last + (last === lengths[axis] ? MARGIN : 0.5)];
  });
  const [width, height] = [right - left, bottom - top];
  const letters = Math.min(0.36, 0.12 + side / 70);
  const write = (x, y, text) => picture.append(shape("text", { x, y: y + 0.36 * letters, class: "coordinate" }, text));
  for (let x = 1; x <= goban.width; x++) for (const y of [0.24, goban.height + 0.76]) write(x, y, LETTERS[x - 1]);
  for (let y = 1; y <= goban.height; y++) for (const x of [0.24, goban.width + 0.76]) write(x, y, goban.height + 1 - y);
  picture.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
  picture.style.cssText = `width: min(100cqw, ${(100 * width) / height}cqh); --letters: ${letters}px`;
}

// The last move, unless the record marks that stone, and the record's own marks and labels.
function recordMarks() {
  const { shapes, labels, strokes } = state.position.markup;
  const last = nodeAt(here()).move?.[1];
  const marks = last && !shapes[last] && !labels[last] ? goban.disc(last, 0.22, `sign last-move ${inkAt(last)}`) : [];
  for (const [vertex, kind] of Object.entries(shapes)) marks.push(...shapeMark(vertex, kind));
  for (const [vertex, text] of Object.entries(labels)) {
    if (isEmpty(vertex)) marks.push(...goban.disc(vertex, 0.36, "clearing"));
    marks.push(...goban.label(vertex, text.slice(0, 4), `lettered of-${Math.min(text.length, 3)} ${inkAt(vertex)}`));
  }
  for (const [kind, from, to] of strokes) marks.push(shape("path", { d: `M${goban.placeOf(from)}L${goban.placeOf(to)}`, class: `sign ${kind}` }));
  return marks;
}

function shapeMark(vertex, kind) {
  const style = `sign ${kind} ${inkAt(vertex)}`;
  if (kind in SIGNS) return [shape("path", { d: `M${goban.placeOf(vertex)}${SIGNS[kind]}`, class: style })];
  if (kind === "circle") return goban.disc(vertex, 0.27, style);
  if (kind.endsWith("territory")) return ownerMarks({ [vertex]: kind.startsWith("black") ? 1 : -1 }, 0.15);
  return goban.box(vertex, vertex, 0.5, kind);
}

// The stone that a click would put under the mouse.
function showGhost(vertex) {
  byId("goban").querySelector(".ghost")?.remove();
  if (!vertex || preview.rows || !isEmpty(vertex)) return;
  const colour = tool() === "move" ? view().ghostAt(vertex) : tool();
  const kind = { B: "black", W: "white" }[colour];
  if (kind) byId("goban").firstChild.append(...goban.disc(vertex, 0.47, `ghost ghost-${kind}`));
}

export const press = (vertex) => inTurn(() => {
  if (preview.rows) return closePreview();
  if (isSettingUp()) return change("set_up", { stones: { [vertex]: tool() }, turn: state.position.to_move });
  return tool() === "explain" ? view().explain(vertex) : view().click(vertex);
});

export function moveCursor(step) {
  cursor = cursor ? goban.vertexBeside(cursor, step) : goban.vertexAt(Math.ceil(goban.width / 2), Math.ceil(goban.height / 2));
  byId("goban").focus();
  draw();
}

const under = (event) => goban.vertexUnder(event, byId("goban").firstChild);

Object.assign(byId("goban"), {
  onpointerdown(event) {
    if (event.target === this || event.button) return;
    [pressedAt, hasDragged] = [under(event), false];
    this.setPointerCapture(event.pointerId);
  },
  onpointermove(event) {
    if (!goban) return;
    hasDragged ||= Boolean(pressedAt) && under(event) !== pressedAt;
    if (pressedAt && hasDragged) view().drag?.(pressedAt, under(event), false);
    else if (event.pointerType === "mouse" && !pressedAt) showGhost(event.target === this ? null : under(event));
  },
  onpointerup(event) {
    if (pressedAt && hasDragged) view().drag?.(pressedAt, under(event), true);
    else if (pressedAt) press(pressedAt);
    pressedAt = cursor = null;
  },
  onpointercancel: () => (pressedAt = null),
  onpointerleave: () => showGhost(null),
  oncontextmenu(event) {
    if (!goban || !view().explain) return;
    event.preventDefault();
    const vertex = under(event);
    pressedAt = null;
    inTurn(() => view().explain(vertex));
  },
  onfocus() {
    if (goban && !cursor && this.matches(":focus-visible")) moveCursor([0, 0]);
  },
  onblur() {
    if (!cursor) return;
    cursor = null;
    draw();
  },
  onkeydown(event) {
    if (cursor && ["Enter", " "].includes(event.key)) press(cursor);
  },
});
hooks.render.push(draw);

// The one position that the views share: moving through the tree, changing it, and the board's input.
"use strict";
// By name. Each has `reset`, `update`, `marks` and `click`, and may have `point`, `drag` and `hidesVariations`.
const views = {};
const view = () => views[state.view];
const tool = () => (byId("tools").hidden ? "move" : document.querySelector("[name=tool]:checked").value);
let position, goban; // what the server says of the current node, and its picture
let cursor = null; // the point that the keyboard is on

function draw() {
  if (!goban) return;
  const [below, above] = position ? view().marks() : [[], []];
  const last = position ? goban.disc(nodeAt(state.game.current).move?.[1], 0.17, "last") : [];
  byId("board").replaceChildren(goban.draw(below, [...last, ...above, ...goban.box(cursor, cursor, 0.55, "chosen")]));
}

function describe() {
  const { current, tree: { info } } = state.game;
  const [node, path, children] = [nodeAt(current), pathThrough(current), childrenOf(current)];
  const name = (side, rank, usual) => [side ?? usual, rank].filter(Boolean).join(" ");
  const players = `${name(info.black, info.black_rank, "Black")} (B) – ${name(info.white, info.white_rank, "White")} (W)`;
  byId("players").textContent = [players, info.date, info.result].filter(Boolean).join(" · ");
  const number = currentNodes().filter((each) => each.move).length;
  const played = node.move ? `Move ${number}: ${COLOURS[node.move[0]]} ${node.move[1]}.` : "";
  const { B, W } = position.captures;
  const isOver = position.is_over || state.game.match?.resignedAt === current;
  const siblings = childrenOf(node.parent);
  byId("status").textContent = [played, isOver ? "The game is over." : `${COLOURS[position.to_move]} to play.`,
    B + W && `Captures: Black ${B}, White ${W}.`,
    siblings.length > 1 && !view().hidesVariations && `This is variation ${siblings.indexOf(current) + 1} of ${siblings.length}.`].filter(Boolean).join(" ");
  byId("comment").textContent = node.comment ?? "";
  const choices = children.map((child, index) => {
    const verdict = /^(correct|wrong)/i.exec(nodeAt(pathThrough(child).at(-1)).comment ?? "")?.[1].toLowerCase();
    return button([nodeAt(child).move?.[1] ?? `position ${index + 1}`, verdict].filter(Boolean).join(", "), () => goTo(child));
  });
  byId("variations").replaceChildren(...(children.length > 1 && !view().hidesVariations ? ["Variations: ", ...choices] : []));
  Object.assign(byId("slider"), { max: path.length - 1, value: path.indexOf(current) });
  byId("previous").hidden = !state.earlier.length;
}

function leave() {
  stopRequests(["review"]);
  say("");
  position = null;
  for (const each of Object.values(views)) each.reset();
}

function arrive(found) {
  [position, goban] = [found, new Goban(found.rows, found.stars)];
  cursor &&= goban.vertexBeside(cursor, [0, 0]);
  describe();
  view().update();
  draw();
  keep();
}

async function goTo(index) {
  if (index === undefined || index === null) return;
  leave();
  state.game.current = index;
  keep();
  const found = await request("board", { line: currentLine() }, { task: "Setting up the board" });
  if (found) arrive(found);
}

// Goes to a new node if the server finds it legal, and says whether it did. It may replace the current one.
async function enter(node, replaces = false) {
  const { game } = state;
  const [from, before] = [game.current, currentNodes().slice(0, replaces ? -1 : undefined)];
  const found = await request("board", { line: lineOf([...before, node]) });
  if (!found || state.game !== game || game.current !== from) return false;
  leave();
  if (replaces) game.tree.nodes[from] = node;
  else game.current = childWith(from, node);
  arrive(found);
  return true;
}

const playAt = (vertex, colour = position.to_move) => enter({ move: [colour, vertex] });

// Setup goes into the current node if nothing depends on that, and else starts a variation.
function setUp(stones, turn) {
  const current = nodeAt(state.game.current);
  const isFree = !current.move && !childrenOf(state.game.current).length;
  state.game.problem = null;
  return enter(isFree ? { ...current, setup: { ...current.setup, ...stones }, turn } : { setup: stones, turn }, isFree);
}

// Quick input waits for the board's answer to the last, so that none is lost.
let lastAction = Promise.resolve();
const inTurn = (action) => (lastAction = lastAction.then(action).catch(reportError));

const press = (vertex) => inTurn(async () => {
  if (!position) await goTo(state.game.current); // its request was stopped
  if (!position) return;
  await (vertex !== "pass" && "BWE".includes(tool()) ? setUp({ [vertex]: tool() }, position.to_move) : view().click(vertex));
});

// Where each key leads.
function steps() {
  const { current } = state.game;
  const siblings = childrenOf(nodeAt(current).parent);
  const sibling = (way) => siblings[siblings.indexOf(current) + way];
  return {
    ArrowLeft: nodeAt(current).parent, ArrowRight: childrenOf(current)[0], ArrowUp: sibling(-1), ArrowDown: sibling(1),
    Home: 0, End: pathThrough(current).at(-1),
  };
}
const step = (key) => inTurn(() => goTo(steps()[key]));

const under = (event) => goban?.vertexUnder(event, byId("board").firstChild);
let pressedAt = null, hasDragged = false;
Object.assign(byId("board"), {
  onmousedown: (event) => event.preventDefault(), // a click leaves the arrow keys to step through the game
  onpointerdown(event) {
    [pressedAt, hasDragged] = [event.button ? null : under(event), false];
    this.setPointerCapture(event.pointerId);
    document.activeElement.blur();
  },
  onpointermove(event) {
    if (!position) return;
    hasDragged ||= Boolean(pressedAt) && under(event) !== pressedAt;
    if (pressedAt && hasDragged) view().drag?.(pressedAt, under(event), false);
    else if (event.pointerType === "mouse") view().point?.(under(event));
  },
  onpointerup(event) {
    if (pressedAt && hasDragged) view().drag?.(pressedAt, under(event), true);
    else if (pressedAt) press(pressedAt);
    pressedAt = null;
  },
  onpointercancel: () => (pressedAt = null),
  onfocus: () => moveCursor(goban?.vertexAt(Math.ceil(goban.width / 2), Math.ceil(goban.height / 2))),
  onblur: () => moveCursor(null),
  onkeydown(event) {
    if (ARROWS[event.key]) moveCursor(goban.vertexBeside(cursor, ARROWS[event.key]));
    else if (event.key === "Enter" || event.key === " ") press(cursor);
    else return;
    event.preventDefault();
    event.stopPropagation();
  },
});

function moveCursor(vertex) {
  cursor = vertex;
  if (vertex && position) view().point?.(vertex);
  draw();
}

document.onkeydown = (event) => {
  const isTaken = event.target.matches("select, textarea, input:not([type=checkbox])") || event.altKey || event.ctrlKey || event.metaKey;
  if (isTaken || !state.game || !(event.key in steps())) return;
  if (event.key !== "ArrowUp" && event.key !== "ArrowDown" || steps()[event.key] !== undefined) event.preventDefault();
  step(event.key);
};
byId("tools").onpointerup = () => setTimeout(() => document.activeElement.blur()); // or it would take the arrow keys
byId("back").onclick = () => step("ArrowLeft");
byId("next").onclick = () => step("ArrowRight");
byId("slider").oninput = (event) => goTo(pathThrough(state.game.current)[event.target.value]);
byId("pass").onclick = () => press("pass");
byId("turn").onclick = () => inTurn(() => position && setUp({}, opponentOf(position.to_move)));

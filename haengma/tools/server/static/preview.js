// A line of play that is shown on the board, move by move, without being added to the game.
import { at, change, hooks, inTurn, render } from "./game.js";
import { chip, opponentOf, put, stone } from "./page.js";
import { request, stop } from "./server.js";
import { goban, inkAt, isEmpty, ring } from "./table.js";

// `shown` is what `showPreview` was given. So many `played` of its `steps` are on the board.
let shown = null, steps = [], played = 0;

export const preview = {
  get rows() {
    return steps[played - 1]?.rows ?? shown?.rows;
  },

  // A point has the number of the last stone that was played there, if that still stands.
  marks() {
    const numbers = new Map(steps.slice(0, played).map(({ move }, index) => [move[1], index + 1]));
    const stands = (vertex) => vertex !== "pass" && !isEmpty(vertex);
    const numbered = [...numbers].filter(([vertex]) => stands(vertex));
    return [
      ...(shown.stones ?? []).filter((vertex) => stands(vertex) && !numbers.has(vertex)).flatMap((vertex) => ring(vertex, "lit")),
      ...numbered.flatMap(([vertex, number]) => goban.label(vertex, number, `number ${inkAt(vertex)}`)),
    ];
  },
};

export const alternating = (vertices, first) => vertices.map((vertex, index) => [index % 2 ? opponentOf(first) : first, vertex]);

// It has a `title`, a `text` and `moves` from the `node`, and may have `stones` to point out and `others` to choose.
export async function showPreview(line) {
  const from = at(line.node);
  const [start, ...found] = await request("line", { at: from, moves: line.moves }, { isQuiet: true }) ?? [];
  if (!start) return;
  // It is shown as far as its first capture, after which the numbers would no longer tell it.
  const stonesOn = ({ rows }) => rows.join("").replaceAll(".", "").length;
  const capture = found.findIndex((step, index) => step.move[1] !== "pass" && stonesOn(step) <= stonesOn(found[index - 1] ?? start));
  [shown, steps, played] = [{ ...line, rows: start.rows, from }, found, capture < 0 ? found.length : capture];
  render();
  byId("preview").scrollIntoView({ block: "nearest" });
}

export function closePreview() {
  forget();
  render();
}

// Says whether there was a line to step through.
export function stepPreview(count) {
  if (!steps.length) return false;
  played = within(played + count, 0, steps.length);
  render();
  return true;
}

function forget() {
  ["search", "line"].forEach(stop);
  [shown, steps, played] = [null, [], 0];
}

function renderPreview() {
  byId("preview").hidden = !shown;
  if (!shown) return;
  const { title, text, moves, from, others = [] } = shown;
  const moveChip = ({ move: [colour, vertex] }, index) => chip([stone(colour), vertex], () => stepPreview(index + 1 - played), index + 1 === played);
  const keep = () => inTurn(() => change("keep_line", { at: from, moves }));
  byId("preview-title").textContent = title;
  byId("preview-text").textContent = text;
  byId("preview-moves").replaceChildren(...steps.map(moveChip));
  put("preview-actions", ...others.map(([name, line]) => button(name, () => showPreview(line()))), moves.length && button("Add to the game", keep));
}

byId("close-preview").onclick = closePreview;
hooks.leaving.push(forget);
hooks.render.push(renderPreview);

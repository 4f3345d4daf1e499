// The picture of the game tree: a column for each node of a line, and a row for each variation.
import { goTo, here, hooks, inTurn, nodeAt, state } from "./game.js";

const CELL = 24; // pixels
const REACH = 40; // only so many columns and rows around the current node are drawn
let layout = { work: null };

// By node: its column and row, and its move's number. A variation takes the first row below its
// parent that is free from its start on. Later forks come first, so that no two lines cross.
function placesOf(nodes) {
  const places = new Map();
  const firstTaken = []; // by row: its leftmost column in use
  const waiting = [{ node: 0, column: 0, least: 0, number: 0 }];
  while (waiting.length) {
    let { node, column, least: row, number } = waiting.pop();
    const line = [node];
    while (nodes[line.at(-1)].children.length) line.push(nodes[line.at(-1)].children[0]);
    row = Math.max(row, firstTaken.findLastIndex((taken) => taken < column + line.length) + 1);
    for (let above = places.get(nodes[node].parent)?.row ?? 0; above <= row; above++) {
      firstTaken[above] = Math.min(firstTaken[above] ?? Infinity, column - 1);
    }
    for (const each of line) {
      number += Boolean(nodes[each].move);
      places.set(each, { column: column++, row, number });
      const others = nodes[each].children.slice(1).reverse();
      for (const child of others) waiting.push({ node: child, column, least: row + 1, number });
    }
  }
  return places;
}

function nodeMark(node, [x, y], number) {
  const { move, has_comment } = nodeAt(node);
  const parts = move ? [disc(x, y, 9.5, ""), shape("text", { x, y: y + 3 }, number)] : [disc(x, y, 5, "")];
  if (has_comment) parts.push(disc(x + 7, y - 7, 3, "noted"));
  return shape("g", { class: `node ${move?.[0] ?? ""}`, "data-node": node }, ...parts);
}

function drawTree() {
  if (layout.work === state.work && layout.node === here()) return;
  const places = layout.work === state.work ? layout.places : placesOf(state.work.nodes);
  layout = { work: state.work, node: here(), places };
  const current = places.get(here());
  const [left, top] = [Math.max(current.column - REACH, 0), Math.max(current.row - REACH, 0)];
  const centreOf = ({ column, row }) => [(column - left + 0.7) * CELL, (row - top + 0.7) * CELL];
  const isNear = ({ column, row }) => Math.max(Math.abs(column - current.column), Math.abs(row - current.row)) <= REACH;
  const near = [...places].filter(([, place]) => isNear(place));
  const links = near.filter(([node]) => node).map(([node, place]) => {
    const [[x0, y0], [x, y]] = [centreOf(places.get(nodeAt(node).parent)), centreOf(place)];
    return `M${x0} ${y0}V${Math.max(y0, y - CELL)}L${x} ${y}`;
  });
  const [width, height] = [0, 1].map((axis) => Math.max(...near.map(([, place]) => centreOf(place)[axis])) + 0.7 * CELL);
  const [x, y] = centreOf(current);
  const halo = shape("rect", { x: x - 13, y: y - 13, width: 26, height: 26, rx: 6, class: "here" });
  const marks = near.map(([node, place]) => nodeMark(node, centreOf(place), place.number));
  const frame = byId("tree");
  frame.replaceChildren(shape("svg", { width, height, "aria-hidden": true }, halo, shape("path", { d: links.join("") }), ...marks));
  frame.scrollTo(x - frame.clientWidth / 2, y - frame.clientHeight / 2);
}

byId("tree").onclick = (event) => {
  const node = event.target.closest(".node")?.dataset.node;
  if (node) inTurn(() => goTo(Number(node)));
};
hooks.render.push(drawTree);

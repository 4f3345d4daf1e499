// The game tree, and all else that a reload must not lose. Each tab has its own.
"use strict";
const state = JSON.parse(sessionStorage.getItem("haengma")) ?? { view: "ask", fields: {}, earlier: [] };
const COLOURS = { B: "Black", W: "White" };
const opponentOf = (colour) => (colour === "B" ? "W" : "B");
const assumptionsOf = ({ assumptions }) => assumptions.map((each) => ` ${each[0].toUpperCase()}${each.slice(1)}.`).join("");

function keep() {
  for (const field of document.querySelectorAll("[data-kept]")) {
    state.fields[field.id] = field.type === "checkbox" ? field.checked : field.value;
  }
  try {
    sessionStorage.setItem("haengma", JSON.stringify(state));
  } catch (error) {
    say("The browser has no room to keep this game, so save it before you reload");
  }
}

// A node is known by its place in the list. `game` also holds what the views know of this tree.
const nodeAt = (index) => state.game.tree.nodes[index];
// What a record has from an illegal move on is not shown, but it is saved.
const follows = (node, index) => node.parent === index && !node.is_illegal;
const childrenOf = (index) => state.game.tree.nodes.flatMap((node, child) => (follows(node, index) ? [child] : []));

function pathTo(index) {
  const path = [];
  for (let at = index; at !== null; at = nodeAt(at).parent) path.unshift(at);
  return path;
}

// The path through a node, and on along the first variations.
function pathThrough(index) {
  const path = pathTo(index);
  state.game.tree.nodes.forEach((node, child) => follows(node, path.at(-1)) && path.push(child));
  return path;
}

// What the server is sent: some nodes in a row, without their comments.
function lineOf(nodes) {
  const bare = nodes.map(({ move, setup, turn, expected }, index) => ({ parent: index ? index - 1 : null, move, setup, turn, expected }));
  const { info, handicap_moves } = state.game.tree;
  return { info, handicap_moves, nodes: bare };
}
const currentNodes = () => pathTo(state.game.current).map(nodeAt);
const currentLine = () => lineOf(currentNodes());

// The child that has this node's move, which is added if there is none.
function childWith(parent, node) {
  const same = childrenOf(parent).find((child) => node.move && String(nodeAt(child).move) === String(node.move));
  return same ?? state.game.tree.nodes.push({ ...node, parent }) - 1;
}

// Removes a node and all that follows it. Its parent keeps its place, as it comes earlier.
function prune(index) {
  const places = new Map([[null, null]]);
  state.game.tree.nodes = state.game.tree.nodes.flatMap((node, old) => {
    if (old === index || !places.has(node.parent)) return [];
    places.set(old, places.size - 1);
    return [{ ...node, parent: places.get(node.parent) }];
  });
  state.game.review = state.game.problem = null;
}

// The game that this tab shows, and where it is in it. The server has the tree, and makes every change.
import { request, say, stopQuestions } from "./server.js";

// `work` is the tree with all that is known of it, and `position` is one node's. `view` is a name.
export const state = { work: null, position: null, view: "ask" };

// By name. Each has `arrive` for a new position, `render`, `marks`, `ghostAt` and `click`,
// and may have `follow` for any change, `drag`, `explain` and `isCropped`.
export const views = {};
export const view = () => views[state.view];

// What the parts of the page do: on a `render`, on `leaving` a position, and `before` any action.
export const hooks = { render: [], leaving: [], before: [] };

export const nodeAt = (number) => state.work.nodes[number];
export const here = () => state.position.node;
export const at = (node = here()) => [state.work.id, node, state.work.revision];

export function pathTo(node) {
  const path = [];
  for (let each = node; each !== null; each = nodeAt(each).parent) path.push(each);
  return path.reverse();
}

// The path through a node, and on along the first variations.
export function lineThrough(node) {
  const line = pathTo(node);
  while (nodeAt(line.at(-1)).children.length) line.push(nodeAt(line.at(-1)).children[0]);
  return line;
}

// The last node that the main line shares with the path to here.
export function branchPoint() {
  const main = new Set(lineThrough(0));
  return pathTo(here()).findLast((node) => main.has(node));
}

export function render() {
  if (!state.position) return;
  hooks.render.forEach((hook) => hook());
  view().render();
}

// Takes in the server's reply, and says whether there was one. It may be shown in another view.
export function show(reply, viewName = state.view) {
  if (!reply) return false;
  const before = placeShown();
  if (reply.work?.id !== state.work?.id || reply.work?.revision > state.work.revision) state.work = reply.work ?? state.work;
  if (!nodeAt(reply.position.node)) return false; // it was overtaken by a deletion
  Object.assign(state, { position: reply.position, view: viewName });
  document.body.dataset.version = `${state.work.id} ${state.work.revision} ${here()}`;
  if (placeShown() !== before) arrive();
  view().follow?.();
  render();
  return true;
}

export const refresh = () => (arrive(), render());
export const openView = (name) => show({ position: state.position }, name);
export const goTo = async (node) => node !== undefined && node !== null && open(state.work.id, node);

export async function open(work, node, viewName, onError = say) {
  const revision = work === state.work?.id ? state.work.revision : 0;
  return show(await request("position", { at: [work, node, revision] }, { task: "Setting up the board", isEdit: true, onError }), viewName);
}

// Asks for a change here. After a refusal the game is read again, as another tab may have changed it.
export async function change(name, values = {}, options = { isEdit: true }) {
  say("");
  return show(await request(name, { at: at(), ...values }, options)) || (await goTo(here()), false);
}

// Each action waits for the one before, so that quick clicks and keys all count, and in their order.
let lastAction = Promise.resolve();
export function inTurn(action) {
  const run = async () => {
    for (const hook of hooks.before) await hook();
    await action();
  };
  const mine = (lastAction = lastAction.then(run).catch(reportError).finally(() => {
    if (mine === lastAction) document.body.removeAttribute("aria-busy");
  }));
  document.body.setAttribute("aria-busy", true);
  return mine;
}

// Gives some buttons their actions, by their ids. None acts before there is a game.
export function onClicks(actions) {
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => inTurn(() => state.position && action());
}

const placeShown = () => state.position && [state.work.id, here(), state.position.rows, state.position.to_move, state.view].join();

let visitTimer;
function arrive() {
  stopQuestions();
  hooks.leaving.forEach((hook) => hook());
  const place = { work: state.work.id, node: here(), view: state.view };
  sessionStorage.setItem("place", JSON.stringify(place));
  clearTimeout(visitTimer);
  const visit = () => request("visit", place, { isEdit: true, isQuiet: true });
  visitTimer = setTimeout(() => ((onpagehide = null), visit()), 300);
  onpagehide = visit;
  view().arrive();
}

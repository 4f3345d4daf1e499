// The review of a game: its graph, and its mistakes.
import { at, goTo, here, inTurn, lineThrough, nodeAt, onClicks, pathTo, refresh, state } from "./game.js";
import { COLOURS, put } from "./page.js";
import { request } from "./server.js";

// Of the lines that have been reviewed, the one that has most in common with the line through here.
function shownReview() {
  const line = new Set(lineThrough(here()));
  const shared = (review) => review.nodes.filter((node) => line.has(node)).length;
  return state.work.reviews.toSorted((a, b) => shared(b) - shared(a))[0];
}

// The mistake that a node's move was, if any.
export function mistakeAt(node) {
  const review = shownReview();
  return review?.mistakes.find(({ move }) => review.nodes[move - 1] === node);
}

export async function startReview(sides) {
  const { id } = state.work;
  const rank = byId("model").value === "human" ? byId("rank").value : null;
  const reply = await request("review", { at: at(), sides, rank }, { task: "Reviewing", lasts: true });
  if (!reply) return;
  inTurn(async () => {
    if (state.work.id !== id) return;
    await goTo(here());
    if (state.view === "ask") refresh();
  });
}

let sidesOf; // the work that the choice of sides was made for

// `played` is the node of the move that is being asked about.
export function renderReview(played) {
  const { id, match } = state.work;
  if (sidesOf !== `${id} ${match?.person}`) [sidesOf, byId("sides").value] = [`${id} ${match?.person}`, match?.person ?? "BW"];
  const review = shownReview();
  byId("reviewed").hidden = !review;
  if (!review) return;
  const { nodes, leads, mistakes, sides, assumptions } = review;
  const pick = (move) => inTurn(() => goTo(nodeAt(nodes[move - 1])?.parent));
  const path = new Set(pathTo(here()));
  const current = Math.min(nodes.filter((node) => path.has(node)).length + 1, leads.length);
  const mistake = mistakeAt(played);
  const whose = sides in COLOURS ? `${COLOURS[sides]}'s` : "The";
  byId("advice").hidden = !mistake;
  if (mistake) put("advice", html("b", {}, `${mistake.title}. `), mistake.advice.join(" "));
  put("graph", leadGraph(leads, mistakes, current, pick, Math.max(400, 1.15 * byId("graph").clientWidth)));
  byId("mistake-count").textContent = mistakes.length ? `${whose} worst mistakes (${mistakes.length})` : "No move clearly lost points";
  put("mistakes", ...mistakes.map(({ title, move }) => html("li", {}, button(title, () => pick(move)))));
  byId("assumptions").textContent = assumptions.join(" ");
}

onClicks({ review: () => void startReview(byId("sides").value) });

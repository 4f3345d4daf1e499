// Ask: a move beside the best one, the likeliest moves and why, who owns what, and a group's status.
import { at, change, here, nodeAt, onClicks, refresh, render, state, views } from "./game.js";
import { COLOURS, capitalised, chip, keyEntry, link, pause, put, stone } from "./page.js";
import { alternating, closePreview, showPreview } from "./preview.js";
import { mistakeAt, renderReview } from "./review.js";
import { request, say } from "./server.js";
import { goban, isEmpty, ownerMarks, ring } from "./table.js";

const SETTLING = 150; // milliseconds in a position before its moves are compared, in case the user steps on
const LEAST_COST = 0.5; // points; the estimate cannot tell less
const SEARCH_SECONDS = 5;
const ROLES = { next: "The game's move", last: "The last move", chosen: "Your choice", likeliest: "The likeliest move" };
const STATUSES = { alive: "Alive", dead: "Dead", unsettled: "Unsettled", ko: "Ko", unknown: "Not known" };

let overview = null;
// The move that is asked about: its `role`, its `colour` and `vertex`, the `node` where it is played, and the move's own, if any.
let subject = null;
let compared = []; // that move and the others in words; once they are weighed, with costs and the best first
let detailed = "mine"; // the card whose themes are shown
let lit = null; // the points of the theme under the mouse

const choice = () => ({ model: byId("model").value, rank: byId("model").value === "human" ? byId("rank").value : null });

function subjectOf(role) {
  const played = role === "next" ? nodeAt(here()).children[0] : here();
  const { move, parent } = nodeAt(played) ?? {};
  return move && { role, colour: move[0], vertex: move[1], node: parent, played };
}

const subjectAt = (vertex, role) => ({ role, colour: state.position.to_move, vertex, node: here() });

// `best` is the best of the other moves. The review tried more moves, so where it found a mistake it has the say.
function cards() {
  const mistake = mistakeAt(subject?.played);
  const find = (vertex) => compared.find((move) => move.vertex === vertex);
  const mine = find(subject?.vertex);
  const best = mistake ? find(mistake.better) : compared.find((move) => move !== mine && "cost" in move);
  if (!mistake) return { mine, best };
  return { mine: mine && { ...mine, cost: mistake.loss, line: mistake.refutation }, best: best && { ...best, cost: 0, line: mistake.line } };
}

// By card: its move's point, and the kind and the name that the card, its ring and the key all have.
function ringed() {
  const { mine, best } = byId("compared").classList.contains("stale") ? {} : cards();
  const asked = { vertex: subject?.vertex, kind: "mine", name: ROLES[subject?.role] ?? "" };
  if (mine?.cost !== 0) return { mine: asked, best: { vertex: best?.vertex, kind: "best", name: subject?.role === "last" ? "The best instead" : "The best move" } };
  return { mine: { ...asked, kind: "best", name: `${asked.name}: the best` }, best: { vertex: best?.vertex, kind: "second", name: "The next best" } };
}

async function compare(asked) {
  [subject, detailed, lit] = [asked, "mine", null];
  byId("compared").classList.add("stale");
  await pause(SETTLING);
  if (subject !== asked || state.view !== "ask") return;
  const take = (moves) => {
    compared = moves;
    byId("compared").classList.remove("stale");
    render();
  };
  const vertices = [asked.vertex, mistakeAt(asked.played)?.better].filter(Boolean);
  const onError = (cause) => (asked.role === "chosen" && say(cause), take([]));
  const options = { task: "Comparing the moves", isQuiet: true, onPartial: take, onError };
  const found = await request("compare", { at: at(asked.node), vertices, ...choice() }, options);
  if (found && subject === asked) take(found);
}

function costInWords({ cost }) {
  if (cost === undefined) return ["Cost …"];
  return cost < LEAST_COST ? ["Cost ", html("b", {}, "none")] : ["Cost ", html("b", {}, `≈${cost.toFixed(cost < 3 ? 1 : 0)}`), " points"];
}

function card(role, move, links) {
  const heading = html("div", { class: "role" }, role);
  if (!move) return [heading, html("p", { class: "faint" }, compared.some((each) => "cost" in each) ? "No other move is likely." : "…")];
  const name = move.name === move.vertex ? "" : move.name ?? "";
  const line = { title: `${move.vertex}.`, text: "This is the play that Haengma expects.", node: subject.node, moves: alternating(move.line ?? [], subject.colour) };
  return [
    heading,
    html("h2", {}, stone(subject.colour), move.vertex, html("small", { title: name }, name)),
    html("p", { class: "numbers" }, html("span", {}, "Chance ", html("b", {}, percent(move.probability))), html("span", {}, ...costInWords(move))),
    html("p", { class: "purpose" }, move.summary),
    html("div", { class: "links" }, ...[move.line && link("Line", () => showPreview(line)), ...links].filter(Boolean)),
  ];
}

function renderCards() {
  if (byId("compared").classList.contains("stale")) return;
  const { mine, best } = cards();
  const others = ["last", "next"].filter((role) => role !== subject?.role && subjectOf(role));
  const rings = ringed();
  put("mine", ...card(rings.mine.name, mine, others.map((role) => link(`${capitalised(role)} move`, () => compare(subjectOf(role))))));
  put("best", ...card(rings.best.name, best, []));
  for (const id of ["mine", "best"]) byId(id).className = `move-card ${rings[id].kind} ${id === detailed ? "chosen-card" : ""}`;
}

function renderThemes() {
  const move = cards()[detailed];
  const light = (points) => () => ((lit = points), render());
  const row = ({ theme, factor, text, points }) => {
    const times = html("td", { class: factor < 1 ? "against" : "" }, `×${factor.toLocaleString("en", { maximumSignificantDigits: 2 })}`);
    const words = html("td", {}, html("b", {}, `${capitalised(theme.replace("answering ", ""))}: `), text);
    return Object.assign(html("tr", {}, times, words), { onpointerenter: light(points), onpointerleave: light(null) });
  };
  byId("why").textContent = move ? `What multiplies the odds of ${move.vertex}` : "";
  put("pattern", move?.pattern && fill(drawBoard(cellsOf(move.pattern), 0.6), { role: "img", "aria-label": "Its pattern" }, []));
  put("themes", ...(move?.themes ?? []).map(row));
}

function renderKey() {
  const isOn = (name) => byId(`show-${name}`).checked;
  const hasSafe = overview && overview.safe.B.length + overview.safe.W.length;
  put("ask-key",
    ...Object.values(ringed()).map(({ kind, name }) => name && keyEntry(kind, name)),
    nodeAt(here()).children.length > 1 && keyEntry("variation", "A variation"),
    isOn("moves") && keyEntry("heat", "Chance of being played, in %"),
    isOn("ownership") && keyEntry("owned", "Who will own it; the larger, the surer"),
    isOn("safe") && keyEntry("safe", hasSafe ? "Safe even if its owner always passes (Benson)" : "Nothing is safe yet by Benson's test, which needs two finished eyes"));
}

async function readGroup(vertex) {
  const group = await request("group", { at: at(), vertex }, { task: "Reading the group" });
  if (!group) return;
  const lineOf = (moves = []) => ({
    title: `${STATUSES[group.status]}.`, text: group.text, stones: group.stones, moves, node: here(),
    others: group.lines.filter((line) => line !== moves).map((line) => [`If ${COLOURS[line[0][0]]} begins`, () => lineOf(line)]),
  });
  await showPreview(lineOf(group.lines[0]));
}

async function search() {
  let last;
  const take = ({ line, lead }) => {
    if (String(line) === last) return;
    last = String(line);
    showPreview({ title: "The search.", text: `After this line, ${leadInWords(lead)}`, node: here(), moves: alternating(line, state.position.to_move) });
  };
  await request("search", { at: at(), seconds: SEARCH_SECONDS }, { task: "Searching", onPartial: take });
}

views.ask = {
  async arrive() {
    overview = subject = null;
    compared = [];
    for (const id of ["ask", "compared"]) byId(id).classList.add("stale");
    const inGame = subjectOf("next") ?? subjectOf("last");
    if (inGame) compare(inGame);
    overview = await request("overview", { at: at(), ...choice() }, { task: "Loading the model", isQuiet: true, onError() {} });
    if (!overview) return;
    byId("ask").classList.remove("stale");
    if (!subject && overview.moves.length) compare(subjectAt(overview.moves[0][0], "likeliest"));
    render();
  },

  render() {
    byId("rank-field").hidden = byId("rank-note").hidden = !choice().rank;
    renderReview(subject?.played);
    renderCards();
    renderKey();
    if (!byId("compared").classList.contains("stale")) renderThemes();
    if (!overview) return;
    const lead = Math.abs(overview.lead) < 0.05 ? "Level" : `${overview.lead > 0 ? "Black" : "White"} by about ${Math.abs(overview.lead).toFixed(1)}`;
    byId("lead").textContent = lead;
    const likely = ([vertex, chance]) => chip([html("b", {}, vertex), percent(chance)], () => this.explain(vertex), vertex === subject?.vertex);
    put("likeliest", ...overview.moves.slice(0, 5).map(likely));
  },

  marks() {
    const [below, above] = [[], []];
    const isOn = (name) => overview && byId(`show-${name}`).checked;
    const { labels, shapes } = state.position.markup;
    if (isOn("moves")) below.push(...goban.heat(overview.moves.filter(([vertex, chance]) => chance >= 0.01 && !labels[vertex] && !shapes[vertex])));
    if (isOn("safe")) above.push(...[...overview.safe.B, ...overview.safe.W].flatMap((vertex) => goban.box(vertex, vertex, 0.5, "safe")));
    if (isOn("ownership")) above.push(...ownerMarks(overview.ownership, 0.2));
    const others = nodeAt(here()).children.slice(1).map((child) => nodeAt(child).move);
    for (const [colour, vertex] of others.filter(Boolean)) below.unshift(...goban.disc(vertex, 0.2, `variation-${colour}`));
    above.push(...Object.values(ringed()).flatMap(({ vertex, kind }) => ring(vertex, kind)), ...(lit ?? []).flatMap((vertex) => ring(vertex, "lit")));
    return [below, above];
  },

  ghostAt: () => state.position.to_move,
  click: (vertex) => (vertex === "pass" || isEmpty(vertex) ? change("play", { vertex }) : void readGroup(vertex)),

  explain(vertex) {
    closePreview();
    if (vertex === "pass" || isEmpty(vertex)) return void compare(subjectAt(vertex, "chosen"));
    return vertex === nodeAt(here()).move?.[1] ? void compare(subjectOf("last")) : void readGroup(vertex);
  },
};

for (const id of ["mine", "best"]) {
  byId(id).onclick = (event) => {
    if (event.target.closest("button")) return;
    detailed = id;
    render();
  };
}
byId("model").onchange = byId("rank").onchange = refresh;
for (const name of ["moves", "ownership", "safe"]) byId(`show-${name}`).onchange = render;
onClicks({ search: () => void search() });

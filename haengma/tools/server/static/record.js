// What the record itself says, in every view: the players, the move, its comment and its variations.
import { at, branchPoint, change, goTo, here, hooks, inTurn, lineThrough, nodeAt, onClicks, pathTo, render, show, state, view } from "./game.js";
import { COLOURS, answerTo, chip, enable, joined, opponentOf, plural, put, sentence, stone } from "./page.js";
import { stepPreview } from "./preview.js";
import { request, say } from "./server.js";

const TYPING_PAUSE = 400; // milliseconds, after which a comment is sent
let draft = null; // a comment that the server does not have yet, with its node and the text that it replaces
let typingTimer;

// Each goes somewhere in the tree. In a line that is being shown, some step through that instead.
export const steps = {
  by(count) {
    if (stepPreview(count)) return;
    const line = lineThrough(here());
    return goTo(line[within(line.indexOf(here()) + count, 0, line.length - 1)]);
  },
  across(count) {
    const fork = pathTo(here()).findLast((node) => node && nodeAt(nodeAt(node).parent).children.length > 1);
    const siblings = fork ? nodeAt(nodeAt(fork).parent).children : [];
    return goTo(siblings[siblings.indexOf(fork) + count]);
  },
  toMainLine: () => goTo(branchPoint()),
};

export const edits = {
  async undo() {
    const { undo } = state.work;
    if (undo && await change("undo")) say(`Undone: ${undo}`);
  },
  redo: () => state.work.redo && change("redo"),
  async delete() {
    const count = sizeOf(here());
    if (here() && await change("delete")) say(`Deleted ${plural(count, "move")}. Undo brings ${count === 1 ? "it" : "them"} back`);
  },
};

function sizeOf(node) {
  const nodes = [node];
  for (const each of nodes) nodes.push(...nodeAt(each).children);
  return nodes.length;
}

function facts() {
  const { info } = state.position;
  const counting = state.position.problem?.is_problem && !state.work.match ? [] : [`komi ${info.komi}`, info.handicap && `${info.handicap} stones`];
  return [info.result, info.date, info.event, ...counting, !info.black && !info.white && state.work.file];
}

function renderHeading() {
  const { info, captures, to_move } = state.position;
  for (const [colour, side] of [["B", "black"], ["W", "white"]]) {
    const player = byId(`player-${colour}`);
    player.classList.toggle("to-move", colour === to_move);
    player.querySelector("b").textContent = joined([info[side] ?? COLOURS[colour], info[`${side}_rank`]], " ");
    player.querySelector("small").replaceChildren(...(captures[colour] ? [`${captures[colour]}`, html("span", {}, " taken")] : []));
  }
  byId("facts").textContent = joined([...facts(), state.work.repairs.length && plural(state.work.repairs.length, "note")]);
  document.title = `${state.work.title} – Haengma`;
}

function renderSteps() {
  const { move, parent, children } = nodeAt(here());
  const { number, name, to_move, fault, is_hiding } = state.position;
  const [line, isInVariation] = [lineThrough(here()), branchPoint() !== here()];
  byId("status").textContent = move ? `Move ${number}: ${COLOURS[move[0]]} ${move[1]}` : name || `${COLOURS[to_move]} to play`;
  Object.assign(byId("slider"), { max: line.length - 1, value: line.indexOf(here()) });
  byId("main-line").textContent = isInVariation ? "To main line" : "Main line";
  byId("main-line").style.visibility = state.view === "solve" ? "hidden" : "";
  Object.assign(byId("fault"), { hidden: !fault, textContent: fault && `${sentence(fault)} The board shows the position before that.` });
  byId("hiding").hidden = !is_hiding || !["ask", "lookup"].includes(state.view);
  byId("undo").title = joined(["Undo", state.work.undo], " ");
  byId("redo").title = joined(["Redo", state.work.redo], " ");
  enable({
    undo: state.work.undo, redo: state.work.redo, delete: parent !== null, promote: isInVariation, "main-line": isInVariation,
  });
  const choice = (child, index) => {
    const next = nodeAt(child).move;
    return chip(next ? [stone(next[0]), next[1]] : [`Position ${index + 1}`], () => inTurn(() => goTo(child)));
  };
  put("variations", ...(children.length > 1 ? children.map(choice) : []));
}

function renderComment() {
  const field = byId("comment");
  if (!draft && field.value !== state.position.comment) field.value = state.position.comment;
  if (document.activeElement !== field) field.classList.toggle("has-text", Boolean(field.value));
}

// A draft that could not be sent stays, and is sent before the next action.
async function sendComment() {
  clearTimeout(typingTimer);
  const sent = draft;
  if (!sent) return;
  const onError = (cause) => {
    say(`${sentence(cause)} Your comment was: ${sent.text}`, { stays: true });
    draft = null;
  };
  const reply = await request("comment", sent, { isEdit: true, isQuiet: true, onError });
  if (!reply) return;
  draft = draft === sent ? null : { ...draft, was: sent.text };
  show({ work: reply.work, position: reply.position.node === here() ? reply.position : state.position }); // Haengma may have moved
}

byId("comment").oninput = (event) => {
  draft = { at: at(), was: state.position.comment, ...draft, text: event.target.value };
  clearTimeout(typingTimer);
  typingTimer = setTimeout(inTurn, TYPING_PAUSE, () => {});
};
addEventListener("pagehide", sendComment);
hooks.before.push(sendComment);

// While the slider is dragged, only its last place counts.
let slidTo = null;
byId("slider").oninput = (event) => {
  const isWaiting = slidTo !== null;
  slidTo = lineThrough(here())[event.target.value];
  if (isWaiting) return;
  inTurn(() => {
    const node = slidTo;
    slidTo = null;
    return goTo(node);
  });
};

byId("tools").onchange = render;
onClicks({
  first: () => steps.by(-Infinity),
  back: () => steps.by(-1),
  on: () => steps.by(1),
  last: () => steps.by(Infinity),
  "main-line": steps.toMainLine,
  ...edits,
  promote: () => change("promote"),
  reveal: () => change("reveal"),
  pass: () => view().click("pass"),
  turn: () => change("set_up", { stones: {}, turn: opponentOf(state.position.to_move) }),
  facts() {
    const { title, file, repairs, records } = state.work;
    byId("about-title").textContent = title;
    byId("about-facts").textContent = joined([...new Set([...facts(), `counted by ${state.position.info.scoring}`, file])]);
    put("repairs", ...repairs.map((note) => html("li", {}, sentence(note))));
    byId("save-alone").hidden = records === 1;
    answerTo("about");
  },
});
hooks.render.push(renderHeading, renderSteps, renderComment);

// Play: a game against Haengma, which is being played, is being counted, or is over.
import { at, change, goTo, here, inTurn, nodeAt, onClicks, openView, pathTo, render, show, state, views } from "./game.js";
import { COLOURS, RANKS, capitalised, confirmed, enable, link, put } from "./page.js";
import { startReview } from "./review.js";
import { isRunning, request, say } from "./server.js";
import { goban, isEmpty, ownerMarks, ring } from "./table.js";

let hint = null;
let count = null; // the server's, for the dead stones that are agreed on
let asked = null; // the state of the game about which the server was last asked, so that Stop holds
let formFor; // the game for which the form was last opened or shut

const match = () => state.work.match;
const isAtEnd = () => match().end === here();
const isPersonsTurn = () => state.position.to_move === match().person;
// At any other position than the game's last, play can begin anew.
const phase = () => (isAtEnd() ? match().state : "elsewhere");
const mayMove = () => match() && ["playing", "elsewhere"].includes(phase()) && isPersonsTurn();
const hasCount = () => phase() === "counting" || (phase() === "over" && !match().result.endsWith("R"));

async function think() {
  const reply = await request("answer", { at: at() }, { task: "Thinking", isQuiet: true });
  if (!show(reply)) render();
}

async function recount() {
  count = await request("count", { at: at() }, { task: "Counting" }) ?? null;
  render();
}

function resultInWords(result, tense = "wins") {
  if (result === "0") return "It is a draw";
  const [winner, margin] = result.split("+");
  const who = winner === match().person ? `You ${tense.replace(/s$/, "")}` : `Haengma ${tense}`;
  return `${who} by ${margin === "R" ? "resignation" : margin}`;
}

// A heading, and what the person can do.
function situation() {
  const hasPassed = nodeAt(here()).move?.[1] === "pass";
  const advice = hint && (hint === "pass" ? "Haengma would pass." : `Haengma would play ${hint}.`);
  switch (phase()) {
    case "elsewhere": {
      const how = isPersonsTurn() ? "Play a move here to start a variation." : "Resume starts a variation here.";
      return ["Another position", `${advice ?? how} `, link("Back to the game", () => inTurn(() => goTo(match().end)))];
    }
    case "counting":
      if (!count) return isRunning("count") ? ["Counting…"] : ["The count was stopped", "Press Count to count the game."];
      return [resultInWords(count.result, "leads"), "Click a group to mark it dead or alive. Then accept the count, or resume play."];
    case "over":
      return [resultInWords(match().result), match().is_main ? `The record says ${match().result}.` : "This was a variation, so the record keeps its own result."];
    default:
      if (isPersonsTurn()) return [`Your move, as ${COLOURS[match().person]}`, advice ?? (hasPassed ? "Haengma has passed. Pass too, to count the game." : "")];
      return isRunning("answer") ? ["Haengma is thinking…"] : ["It is Haengma's move", "Press Resume to let it think."];
  }
}

function renderTotals() {
  if (!count || !hasCount()) return put("totals");
  const { B, W } = count.parts;
  const row = (tag, ...cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  const sum = (parts) => Object.values(parts).reduce((total, part) => total + part);
  put("totals", row("th", `By ${count.scoring}`, "Black", "White"),
    ...Object.keys(B).map((name) => row("td", capitalised(name), name === "komi" ? "" : B[name], W[name])),
    row("td", "Total", sum(B), sum(W)));
}

function renderButtons() {
  const now = phase();
  const sinceStart = pathTo(here()).slice(pathTo(match().start).length);
  enable({
    "play-pass": mayMove(),
    "take-back": sinceStart.some((node) => nodeAt(node).move?.[0] === match().person),
    hint: mayMove(),
    resign: now === "playing" || now === "counting",
    count: now === "playing" || (now === "counting" && !count && !isRunning("count")),
    resume: now !== "playing" || !(isPersonsTurn() || isRunning("answer")),
    accept: now === "counting" && count,
    "review-played": now === "over",
  });
}

views.play = {
  arrive() {
    hint = count = asked = null;
  },

  follow() {
    if (!match() || !isAtEnd() || asked === JSON.stringify(match())) return;
    asked = JSON.stringify(match());
    if (hasCount()) recount();
    else if (phase() === "playing" && !isPersonsTurn()) think();
  },

  render() {
    const game = `${state.work.id} ${match()?.start}`;
    if (formFor !== game) [formFor, byId("starting").open] = [game, !match()];
    byId("playing").hidden = !match();
    if (!match()) return;
    const [status, ...note] = situation();
    byId("play-state").textContent = capitalised(match().state);
    byId("play-status").textContent = status;
    put("play-note", ...note);
    renderButtons();
    renderTotals();
  },

  marks() {
    if (!match() || !hasCount() || !count) return [[], ring(hint, "best")];
    return [[], [...count.dead.flatMap((vertex) => goban.disc(vertex, 0.475, "dead")), ...ownerMarks(count.territory, 0.15)]];
  },

  ghostAt: () => mayMove() && match().person,

  click(vertex) {
    if (!match()) return say("Start a game first");
    if (phase() === "counting" && !isEmpty(vertex)) return change("mark_group", { vertex }, { task: "Counting" });
    if (mayMove() && isEmpty(vertex)) return change("move", { vertex });
  },
};

const numberIn = (id) => (byId(id).value === "" ? null : Number(byId(id).value));

function terms() {
  const opponent = RANKS.includes(byId("opponent").value) ? byId("opponent").value : numberIn("opponent");
  const name = byId("name").value.trim() || byId("name").placeholder;
  return { person: byId("colour").value, name, opponent, komi: numberIn("komi"), scoring: byId("scoring").value || null };
}

async function begin() {
  if (await change("begin", terms())) byId("starting").open = false;
  byId("side").scrollTop = byId("panel").scrollTop = 0;
}

byId("new-game").onsubmit = (event) => {
  event.preventDefault();
  const board = { size: numberIn("size"), handicap: numberIn("handicap"), komi: numberIn("komi"), scoring: byId("scoring").value || "area" };
  inTurn(async () => show(await request("new", board, { isEdit: true })) && begin());
};
byId("resign").onclick = async () => {
  if (await confirmed("Resign this game?", "Resign")) inTurn(() => change("move", { vertex: "resign", at: at(match().end) }));
};
onClicks({
  "play-on": () => byId("new-game").reportValidity() && begin(),
  "play-pass": () => mayMove() && change("move", { vertex: "pass" }),
  "take-back": () => change("take_back"),
  accept: () => phase() === "counting" && change("accept", {}, { task: "Counting" }),
  resume() {
    asked = null;
    return change("resume");
  },
  count() {
    asked = null;
    return phase() === "counting" ? goTo(here()) : change("stop_play");
  },
  hint() {
    request("hint", { at: at() }, { task: "Thinking" }).then((vertex) => ((hint = vertex), render()));
  },
  "review-played"() {
    openView("ask");
    startReview(match().person);
  },
});

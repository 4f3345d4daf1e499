// Solve: trying moves in a problem. The file decides the moves that it has, and Haengma reads the others.
import { openRecord } from "./files.js";
import { at, change, goTo, here, inTurn, onClicks, render, show, state, views } from "./game.js";
import { COLOURS, enable, joined, keyEntry, option, pause, put } from "./page.js";
import { isRunning, request, say, stop } from "./server.js";
import { goban, isEmpty, ring, tool } from "./table.js";

const REPLY_DELAY = 350; // milliseconds, so that a move is seen before the reply captures it
const TITLES = { pending: "Not judged yet", right: "Correct", solved: "Solved", wrong: "Wrong", unknown: "Not known", shown: "The solution" };
const PICK = "pick";

let goals = { of: null, list: [], note: "" }; // what Haengma takes the problem to ask, the one in force first
let isPicking = false; // whether the next click chooses the group at stake

const problem = () => state.position.problem;
const seconds = () => Number(byId("seconds").value);
const hasStones = () => /[XO]/.test(state.position.rows.join(""));
const isSettingUp = () => tool() !== "move";

async function findGoals() {
  const setUp = here() === problem().start && !problem().has_solution ? state.position.rows : null;
  const of = JSON.stringify([state.work.id, problem().start, problem().goal]);
  if (goals.of === of && (!setUp || String(setUp) === goals.rows)) return;
  const mine = (goals = { of, rows: String(setUp), list: [], note: "" });
  const onError = (cause) => (mine.note = cause);
  const list = await request("goals", { at: at(), seconds: seconds() }, { task: "Finding the goal", isQuiet: true, lasts: true, onError });
  if (list) mine.list = list;
  else if (!mine.note) mine.of = null; // it was stopped, and is asked again after the next move
  render();
}

async function playReply() {
  const [node, reply] = [here(), problem().verdict?.reply];
  if (reply === null || reply === undefined) return;
  await pause(REPLY_DELAY);
  if (here() === node) await goTo(reply);
}

async function judge() {
  const asking = request("judge", { at: at(), seconds: seconds() }, { task: "Reading out the move" });
  render();
  if (show(await asking)) inTurn(playReply);
  else render();
}

async function tryMove(vertex) {
  if (!await change("try_move", { vertex })) return;
  if (problem().verdict.kind === "pending") judge();
  else await playReply();
}

function chooseGoal(choice) {
  isPicking = false;
  return change("choose_goal", { choice, seconds: seconds() }, { task: "Finding the goal" });
}

// A kind, a heading and a text.
function whatIsSaid() {
  if (!problem() || !hasStones()) return ["", "No problem yet", "Open a file of problems, or set one up with the stones below. Include the stones around the group."];
  const { verdict, colour, is_solved, start, task } = problem();
  if (isPicking) return ["", "Choose the group", "Click a stone of the group that is at stake."];
  if (isRunning("judge")) return ["pending", "Reading…", ""];
  if (verdict) return [verdict.kind, TITLES[verdict.kind], verdict.text];
  if (here() !== start) return ["", `${COLOURS[state.position.to_move]} to play`, "Try again goes back to the start of the problem."];
  const title = `${COLOURS[colour]} to play`;
  const asked = task.split("\n")[0].replace(`${title}.`, "").trim();
  const goal = goals.list[0]?.stones.length && `${goals.list[0].text}.`;
  return ["", title, joined([asked || goal, is_solved ? "You have solved this problem." : "Play your answer on the board."], " ")];
}

function renderGoals() {
  const waiting = isRunning("goals") ? "Haengma is working it out…" : "Not known";
  const choices = goals.list.length ? goals.list.map(({ text }, index) => option(index, text)) : [option(0, waiting)];
  put("goal", ...choices, option(PICK, "Choose a group on the board…"));
  byId("goal").value = isPicking ? PICK : 0;
  const judged = problem()?.has_solution ? "The file decides the moves that it has. Any other is judged for this goal." : "Your moves are judged for this goal.";
  byId("goal-note").textContent = goals.note ? `No goal was found: ${goals.note}.` : goals.list[0]?.note ?? judged;
}

views.solve = {
  arrive() {
    isPicking = false;
  },

  follow() {
    if (problem() && hasStones() && !isSettingUp()) return findGoals();
    goals = { of: null, list: [], note: "" };
    stop("goals");
  },

  render() {
    const [kind, title, text] = whatIsSaid();
    const isThere = problem() && hasStones();
    byId("verdict").className = `box ${kind}`;
    byId("verdict-title").textContent = title;
    byId("verdict-text").textContent = text;
    byId("next-problem").classList.toggle("main", kind === "solved");
    byId("again").classList.toggle("main", kind === "wrong");
    renderGoals();
    const hasChoices = isThere && Object.values(problem().choices).some((isRight) => isRight !== null);
    put("solve-key", goals.list.length && keyEntry("lit", "At stake"), hasChoices && keyEntry("is-right", "Correct"), hasChoices && keyEntry("is-wrong", "Wrong"));
    enable({
      again: isThere && here() !== problem().start,
      judge: ["pending", "unknown"].includes(kind) && !isRunning("judge") && state.position.to_move !== problem().colour,
      solution: isThere,
      goal: isThere,
      "next-problem": Number.isInteger(problem()?.next) || state.work.number < state.work.records,
    });
  },

  marks() {
    const atStake = (goals.list[0]?.stones ?? []).filter((vertex) => !isEmpty(vertex)).flatMap((vertex) => ring(vertex, "lit", 0.44));
    const choices = Object.entries(problem()?.choices ?? {}).filter(([, isRight]) => isRight !== null);
    const labelled = ([vertex, isRight]) => [...goban.disc(vertex, 0.3, isRight ? "is-right" : "is-wrong"), ...goban.label(vertex, isRight ? "✓" : "✕", "light")];
    return [[], [...atStake, ...choices.flatMap(labelled)]];
  },

  isCropped: () => byId("zoom").checked && problem()?.is_problem,
  ghostAt: () => state.position.to_move === problem()?.colour && problem().verdict?.kind !== "solved" && problem().colour,

  // The user only ever plays the side that is to solve the problem.
  click(vertex) {
    if (!problem() || !hasStones()) return say("Open a problem first, or add its stones");
    const isStone = vertex !== "pass" && !isEmpty(vertex);
    if (isPicking && isStone) return chooseGoal(vertex);
    if (isStone || isRunning("judge") || problem().verdict?.kind === "solved") return;
    if (state.position.to_move === problem().colour) return tryMove(vertex);
    return problem().verdict?.kind === "pending" ? void judge() : playReply();
  },
};

byId("goal").onchange = ({ target: { value } }) => inTurn(async () => {
  if (value !== PICK) return chooseGoal(Number(value));
  await goTo(problem().start);
  isPicking = true;
  render();
});
byId("zoom").onchange = render;
byId("tools").addEventListener("change", () => state.view === "solve" && views.solve.follow());
onClicks({
  again: () => goTo(problem().start),
  judge: () => void judge(),
  solution() {
    if (problem().has_solution) return change("show_files_solution");
    request("solve", { at: at(), seconds: seconds() }, { task: "Solving" }).then(show);
  },
  "next-problem": () => (Number.isInteger(problem()?.next) ? goTo(problem().next) : openRecord(state.work.number + 1)),
});

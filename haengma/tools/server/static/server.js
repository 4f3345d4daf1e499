// Asking the server, and showing its progress and its messages.
import { sentence } from "./page.js";

const PATIENCE = 400; // milliseconds before a request shows its progress
const QUIET_PATIENCE = 2500; // for one that the user did not ask for
const LARGEST_PARTING = 15_000; // characters of a request that the browser sends even if the tab closes
const MESSAGE_TIME = 8000;
const running = new Map(); // by question; a new one stops the last of its kind
let messageTimer;

// The token leaves the address, where others could see it. A new one serves the tabs that are open too.
const given = new URLSearchParams(location.search).get("token");
if (given) {
  localStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname + location.hash);
}

export function say(text, { stays = false } = {}) {
  byId("message").hidden = !text;
  byId("message").firstChild.textContent = text && sentence(text);
  clearTimeout(messageTimer);
  if (text && !stays) messageTimer = setTimeout(say, MESSAGE_TIME, "");
}

export const isRunning = (name) => running.has(name);
export const stop = (name) => running.get(name)?.controller.abort();

// Stops what was asked about the position that is being left.
export function stopQuestions() {
  for (const job of running.values()) if (!job.lasts) job.controller.abort();
}

// The result, or undefined if the request was stopped or has failed. The options are:
//   task       what to call it while the user waits
//   onPartial  gets the answer so far
//   onError    gets the cause of a refusal, which is else shown
//   isQuiet    the user did not ask for it
//   lasts      it goes on when the position changes
//   isEdit     it cannot be stopped at all
export async function request(name, values = {}, options = {}) {
  const job = { task: "Working", onError: say, lasts: options.isEdit, ...options, start: performance.now(), controller: new AbortController() };
  if (!job.isEdit) stop(name);
  running.set(name, job);
  try {
    return await resultOf(await send(name, values, job), job);
  } catch (error) {
    if (job.controller.signal.aborted) return;
    if (!(error instanceof TypeError)) throw error;
    say("The server does not answer. Your work is kept: start haengma serve again, and open its address", { stays: true });
  } finally {
    if (running.get(name) === job) running.delete(name);
    showProgress();
  }
}

function send(name, values, { controller, isEdit }) {
  const body = JSON.stringify(values);
  const headers = { "Content-Type": "application/json", Authorization: `token ${localStorage.getItem("token")}` };
  const keepalive = Boolean(isEdit) && body.length < LARGEST_PARTING;
  return fetch(`api/${name}`, { method: "POST", headers, body, keepalive, signal: controller.signal });
}

async function resultOf(response, job) {
  if (!response.ok) return say(response.status === 413 ? "That is too large to send" : await response.text(), { stays: true });
  for await (const line of linesOf(response)) {
    if (job.controller.signal.aborted) return;
    if ("result" in line) return line.result;
    if (line.error) return void job.onError(line.error);
    if (line.partial) job.onPartial(line.partial);
    Object.assign(job, { is_compiling: false, has_begun: true }, line.progress, line.waiting);
  }
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done;) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function showProgress() {
  const waited = (job) => performance.now() - job.start;
  const isSlow = (job) => waited(job) >= (job.isQuiet && !job.is_compiling ? QUIET_PATIENCE : PATIENCE);
  const job = [...running.values()].filter(isSlow).sort((a, b) => Boolean(a.isQuiet) - Boolean(b.isQuiet))[0];
  byId("working").hidden = !job;
  if (!job) return;
  const task = job.is_compiling ? "Compiling, for up to a minute, the first time only"
    : job.has_begun === false ? "Waiting for other work" : job.task;
  byId("working").firstChild.textContent = `${task} (${Math.round(waited(job) / 1000)} s)`;
  byId("stop").disabled = Boolean(job.isEdit);
  const bar = byId("working").querySelector("progress");
  if (job.total) bar.value = job.done / job.total;
  else bar.removeAttribute("value");
}

setInterval(showProgress, 200);
byId("dismiss").onclick = () => say("");
byId("stop").onclick = () => running.forEach((job) => job.isEdit || job.controller.abort());

// Asking the server, and showing its progress and its messages.
"use strict";
const PATIENCE = 300; // milliseconds before a request shows its progress
const COMPILING = "Compiling, which takes a minute or two the first time only";
const running = new Map(); // by question; a new one stops the last of its kind

function say(text) {
  byId("message").hidden = !text;
  byId("message").firstChild.textContent = text && text[0].toUpperCase() + text.slice(1).replace(/\.?$/, ".");
}

function showProgress() {
  const slow = [...running.values()].filter((job) => performance.now() - job.start >= PATIENCE).at(-1);
  byId("working").hidden = !slow;
  if (!slow) return;
  const bar = byId("working").querySelector("progress");
  const seconds = Math.round((performance.now() - slow.start) / 1000);
  byId("working").firstChild.textContent = `${slow.isCompiling ? COMPILING : slow.task} (${seconds} s)`;
  if (slow.total) bar.value = slow.done / slow.total;
  else bar.removeAttribute("value");
}

function stopRequests(except = []) {
  for (const [name, job] of running) if (!except.includes(name)) job.controller.abort();
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done;) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// The result, or undefined if the request was stopped or has failed. A failure is shown unless it is `quiet`.
async function request(name, values = {}, { task = "Working", onPartial, quiet } = {}) {
  const job = { task, start: performance.now(), controller: new AbortController() };
  running.get(name)?.controller.abort();
  running.set(name, job);
  try {
    const response = await fetch(`api/${name}`, {
      method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values), signal: job.controller.signal,
    });
    if (!response.ok) return say(response.status === 413 ? "That is too large to send" : `The server refused: ${response.statusText}`);
    for await (const line of linesOf(response)) {
      if (job.controller.signal.aborted) return;
      if ("result" in line) return line.result;
      if (line.error) return quiet ? undefined : say(line.error);
      if (line.partial) onPartial(line.partial);
      Object.assign(job, line.progress, { isCompiling: line.is_compiling });
      showProgress();
    }
  } catch (error) {
    if (!job.controller.signal.aborted) say("The server does not answer. Is haengma serve still running? Your game is kept in this tab");
  } finally {
    if (running.get(name) === job) running.delete(name);
    showProgress();
  }
}

setInterval(showProgress, PATIENCE);
byId("dismiss").onclick = () => say("");
byId("stop").onclick = () => stopRequests();

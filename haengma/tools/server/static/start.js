// Starting the page, and switching between its views.
import "./ask.js";
import "./keys.js";
import "./lookup.js";
import "./play.js";
import "./solve.js";
import "./tree.js";
import { newBoard, settings, viewFor } from "./files.js";
import { goTo, here, hooks, inTurn, open, openView, state } from "./game.js";
import { RANKS, answerTo, option } from "./page.js";
import { request } from "./server.js";

const tabs = document.querySelectorAll("nav button");
const valueName = (field) => (field.type === "checkbox" ? "checked" : "value");

function renderTabs() {
  if (document.body.dataset.view === state.view) return;
  document.body.dataset.view = state.view;
  for (const tab of tabs) {
    tab.setAttribute("aria-current", tab.dataset.view === state.view);
    byId(tab.dataset.view).hidden = tab.dataset.view !== state.view;
  }
  byId("explain-tool").hidden = state.view !== "ask";
  byId("side").scrollTop = byId("panel").scrollTop = 0;
}

// A tool is put down in another view, and in another game.
let toolsPlace;
function resetTool() {
  const place = `${state.work.id} ${state.view}`;
  if (place !== toolsPlace) document.querySelector("[name=tool]").checked = true;
  toolsPlace = place;
}

function fillFields() {
  const levels = Array.from({ length: settings.levels }, (_, index) => option(index + 1, `level ${index + 1}${index ? "" : ", the weakest"}`));
  byId("model").append(...settings.models.map((name) => option(name, name === "human" ? "human, by rank" : name)));
  byId("rank").append(...RANKS.map((rank) => option(rank)));
  byId("opponent").append(...levels, ...RANKS.map((rank) => option(rank, `like a ${rank}`)));
  const kept = { model: "best", rank: "1d", opponent: 3, ...JSON.parse(localStorage.getItem("fields")) };
  for (const field of document.querySelectorAll("[data-kept]")) {
    if (field.id in kept) field[valueName(field)] = kept[field.id];
    field.addEventListener("change", () => {
      kept[field.id] = field[valueName(field)];
      localStorage.setItem("fields", JSON.stringify(kept));
    });
  }
}

// A tab goes back to where it was, and a new one to the game that was last looked at.
async function start() {
  Object.assign(settings, await request("settings"));
  if (!settings.models) return;
  fillFields();
  const place = JSON.parse(sessionStorage.getItem("place"));
  if (place && await open(place.work, place.node, place.view, () => {})) return;
  const [last] = await request("recent") ?? [];
  if (!last) return newBoard(19);
  await open(last.id, last.node, last.view ?? "ask");
  if (!last.view && state.position) openView(viewFor(state.position));
}

for (const tab of tabs) tab.onclick = () => inTurn(() => state.position && openView(tab.dataset.view));
byId("help").onclick = () => answerTo("helping");
document.onvisibilitychange = () => !document.hidden && state.position && inTurn(() => goTo(here())); // another tab may have changed it
hooks.leaving.push(resetTool);
hooks.render.unshift(renderTabs);
inTurn(start);

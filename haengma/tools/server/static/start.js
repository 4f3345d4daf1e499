// Switching between the views, and starting the page.
"use strict";
function openView(name) {
  state.view = document.body.dataset.view = name;
  for (const tab of document.querySelectorAll("nav button")) {
    tab.setAttribute("aria-current", tab.dataset.view === name);
    byId(tab.dataset.view).hidden = tab.dataset.view !== name;
  }
  byId("tools").hidden = name === "play";
  byId("explain-tool").hidden = name !== "ask";
  if (name !== "ask" && tool() === "explain") document.querySelector("[name=tool]").checked = true;
  if (state.game) return goTo(state.game.current);
}

function fillFields() {
  const option = (value, text = value) => html("option", { value }, text);
  const levels = Array.from({ length: settings.levels }, (_, index) => option(index + 1, `level ${index + 1}${index ? "" : ", the weakest"}`));
  byId("model").append(...settings.models.map((name) => option(name, name === "human" ? "human, by rank" : name)));
  byId("rank").append(...RANKS.map((rank) => option(rank)));
  byId("opponent").append(...levels, ...RANKS.map((rank) => option(rank, `like a ${rank}`)));
  for (const [id, value] of Object.entries({ model: "best", rank: "1d", opponent: 3, ...state.fields })) {
    if (byId(id)) byId(id)[byId(id).type === "checkbox" ? "checked" : "value"] = value;
  }
}

async function start() {
  if (!(settings = await request("start"))) return;
  fillFields();
  document.onchange = keep;
  for (const tab of document.querySelectorAll("nav button")) tab.onclick = () => inTurn(() => openView(tab.dataset.view));
  openView(state.view);
  if (!state.game) settings.record ? load(settings.record.tree) : newBoard(19);
}

start();

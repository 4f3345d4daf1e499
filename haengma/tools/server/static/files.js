// Starting, opening and saving game trees.
"use strict";
const MOST_EARLIER = 8;
let settings; // what the server says at the start
let opened; // the last file, in case another of its games is asked for

// The last few trees that were replaced can be had back, but for empty boards.
function load(tree, { move = 0, ...known } = {}) {
  stopRequests();
  const old = state.game?.tree.nodes;
  if (old && (old.length > 1 || Object.keys(old[0].setup ?? {}).length)) state.earlier = [...state.earlier, state.game].slice(-MOST_EARLIER);
  if (state.game && state.game.tree.info.width !== tree.info.width) byId("region").value = "";
  document.querySelector("[name=tool]").checked = true;
  state.game = { tree, current: 0, ...known };
  byId("collection").hidden = true;
  return goTo(pathThrough(0).filter((index) => nodeAt(index).move)[move - 1] ?? tree.start);
}

async function openFile(file, number = 1) {
  if (file.size > settings.max_upload) return say(`The file ${file.name} is over the limit of ${settings.max_upload / 2 ** 20} MiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const record = await request("open", { name: `the file ${file.name}`.slice(0, 200), data, number }, { task: "Reading the record" });
  if (!record) return;
  opened = file;
  load(record.tree);
  say(record.notes.length ? `The record was repaired: ${record.notes.join("; ")}` : "");
  byId("collection").hidden = record.games === 1;
  byId("collection").lastChild.textContent = `of ${record.games}`;
  Object.assign(byId("number"), { max: record.games, value: number });
}

const openText = (text) => openFile(new File([text], "that was pasted"));

async function newBoard(size) {
  const tree = await request("new", { size }, { task: "Setting up the board" });
  if (tree) load(tree);
}

byId("new").onchange = (event) => {
  newBoard(Number(event.target.value));
  event.target.value = "";
  event.target.blur();
};
byId("open").onclick = () => byId("file").click();
byId("file").onchange = (event) => {
  if (event.target.files[0]) openFile(event.target.files[0]);
  event.target.value = "";
};
byId("number").onchange = (event) => openFile(opened, Number(event.target.value));
byId("paste").onclick = () => {
  byId("pasted").value = byId("pasting").returnValue = "";
  byId("pasting").showModal();
};
byId("pasting").onclose = () => byId("pasting").returnValue && openText(byId("pasted").value);
document.onpaste = (event) => {
  if (!event.target.matches?.("input, textarea")) openText(event.clipboardData.getData("text"));
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  if (event.dataTransfer.files[0]) openFile(event.dataTransfer.files[0]);
};
byId("previous").onclick = () => {
  stopRequests();
  state.earlier.unshift(state.game);
  state.game = state.earlier.pop();
  byId("collection").hidden = true;
  goTo(state.game.current);
};
byId("save").onclick = async () => {
  const sgf = await request("save", { tree: state.game.tree });
  if (sgf) html("a", { href: URL.createObjectURL(new Blob([sgf], { type: "application/x-go-sgf" })), download: "game.sgf" }).click();
};

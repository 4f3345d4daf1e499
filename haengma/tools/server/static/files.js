// Starting, opening and saving games, and going back to earlier ones.
import { hooks, inTurn, onClicks, open, show, state } from "./game.js";
import { answerTo, confirmed, enable, entry, plural, put } from "./page.js";
import { request, say } from "./server.js";

export const settings = {}; // what the server says at the start
const MOST_PROBLEM_STONES = 60; // a fuller board without an answer is a position to ask about

// The view in which a record opens.
export function viewFor({ problem, is_hiding, rows }) {
  const isSparse = rows.join("").replaceAll(".", "").length <= MOST_PROBLEM_STONES;
  if (problem?.is_problem && (is_hiding || isSparse || state.view === "solve")) return "solve";
  return state.view === "lookup" ? "lookup" : "ask";
}

// Only a repair that may have cost moves is announced.
function showRecord(reply) {
  if (!reply) return;
  show(reply, viewFor(reply.position));
  say(reply.work.is_damaged ? `The record is damaged: ${reply.work.repairs.join("; ")}` : "");
}

async function openFiles(chosen) {
  const files = chosen.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  if (files.reduce((sum, file) => sum + file.size, 0) > settings.max_upload) {
    return say(`That is over the limit of ${settings.max_upload / 2 ** 20} MiB`);
  }
  const uploads = await Promise.all(files.map(async (file) => {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return [file.name.slice(0, 200), btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))];
  }));
  showRecord(await request("open", { uploads }, { task: "Reading the record", isEdit: true }));
}

function take(list) {
  const files = [...list];
  if (files.length) inTurn(() => openFiles(files));
}

const takeText = (text) => take(text.trim() ? [new File([text], "Pasted text")] : []);

export const newBoard = async (size) => show(await request("new", { size }, { task: "Setting up the board", isEdit: true }));

export async function openRecord(number) {
  const reply = await request("open_another", { work: state.work.id, number }, { task: "Reading the record", isEdit: true });
  if (reply) return showRecord(reply);
  const isBetween = number > 1 && number < state.work.records;
  byId("record-number").value = isBetween ? number : state.work.number; // so that a bad game can be passed
}

export async function save(isAlone = false) {
  const file = await request("save", { work: state.work.id, is_alone: isAlone }, { task: "Saving", isEdit: true });
  if (!file) return;
  const [download, text] = file;
  html("a", { href: URL.createObjectURL(new Blob([text], { type: "application/x-go-sgf" })), download }).click();
}

function listRecent(works) {
  put("works", ...works.map(({ id, title, result, moves, number, is_touched, time, node, view }) => {
    const when = new Date(1000 * time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const details = [number > 1 && `game ${number}`, plural(moves, "move"), result, is_touched && "your work", when];
    const reopen = () => {
      byId("recents").close();
      inTurn(() => open(id, node, view ?? "ask"));
    };
    const remove = async () => {
      if (is_touched && !await confirmed(`Remove ${title} for good?`, "Remove")) return;
      listRecent(await request("forget", { work: id }, { isEdit: true }) ?? works);
    };
    const bin = fill(button("", remove), { "aria-label": `Remove ${title}` }, [shape("svg", {}, shape("use", { href: "#i-delete" }))]);
    bin.disabled = id === state.work.id;
    return fill(entry(title, details, reopen, id === state.work.id), {}, [bin]);
  }));
}

let numbered; // the work whose number is in the field
hooks.render.push(() => {
  const { id, number, records } = state.work;
  byId("collection").hidden = records === 1;
  byId("records").textContent = `of ${records}`;
  if (numbered !== id) [numbered, byId("record-number").value] = [id, number];
  enable({ "previous-record": number > 1, "next-record": number < records });
});

const recordBeside = (step) => openRecord(within((Number(byId("record-number").value) || 0) + step, 1, state.work.records));
onClicks({
  save: () => save(),
  "save-alone": () => save(true),
  "previous-record": () => recordBeside(-1),
  "next-record": () => recordBeside(1),
  async recent() {
    listRecent(await request("recent") ?? []);
    answerTo("recents");
  },
});
byId("record-number").onchange = (event) => {
  event.target.blur();
  inTurn(() => recordBeside(0));
};
byId("new").onclick = async () => {
  byId("pasted").value = "";
  const choice = await answerTo("making");
  if (choice === "pasted") takeText(byId("pasted").value);
  else if (choice) inTurn(() => newBoard(Number(choice)));
};
byId("open").onclick = () => byId("file").click();
byId("file").onchange = (event) => {
  take(event.target.files);
  event.target.value = "";
};
document.onpaste = (event) => {
  if (!event.target.matches?.("input, textarea")) takeText(event.clipboardData.getData("text"));
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  take(event.dataTransfer.files);
};

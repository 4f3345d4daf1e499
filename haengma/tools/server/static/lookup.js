// Look up: what was played next in a region, and in which games. A search stays while one of its games is open.
import { settings } from "./files.js";
import { at, change, inTurn, onClicks, open, refresh, render, show, state, views } from "./game.js";
import { COLOURS, chip, enable, entry, joined, option, plural, put, stone } from "./page.js";
import { request, say } from "./server.js";
import { goban, isEmpty } from "./table.js";

const MOST_MOVES = 12;
// The position that was looked up, its region, the `list` that is shown, the page of its games, and the one that is `opened`, if any.
const search = JSON.parse(sessionStorage.getItem("search")) ?? { at: null, region: "", swaps: false, list: "moves", page: 0, opened: null };
let found = null;

const colourOf = (player) => (player === "X" ? "B" : "W");
const isAway = () => search.opened?.work === state.work.id;
const backToSearch = () => open(search.at[0], search.at[1]);
const winRate = (move) => (move.decided ? `${Math.round(100 * move.win_rate)}%` : "");

async function find() {
  sessionStorage.setItem("search", JSON.stringify(search));
  const filters = Object.fromEntries(["player", "since", "until"].map((id) => [id, byId(id).value.trim() || null]));
  const values = { at: search.at, region: search.region || null, swaps_colours: search.swaps, page: search.page, ...filters };
  const onError = (cause) => ((found = null), say(cause));
  found = await request("find", values, { task: "Looking it up", onError }) ?? found;
  render();
}

// A corner's shape is the same for either colour. The whole board is not, as it has a player to move.
function setRegion(region) {
  if (Boolean(region) !== Boolean(search.region)) search.swaps = byId("swaps").checked = Boolean(region);
  search.region = byId("region").value = region;
}

function searchAgain() {
  [search.page, found] = [0, null];
  return find();
}

async function openGame({ number, move }) {
  const reply = await request("open_found", { number, move }, { isEdit: true });
  if (!reply) return;
  search.opened = { work: reply.work.id, number };
  sessionStorage.setItem("search", JSON.stringify(search));
  show(reply);
}

// The commonest continuation on each of a few points. On the whole board, they are the mover's.
function marked() {
  const isDue = (move) => search.region || colourOf(move.player) === state.position.to_move;
  const moves = isAway() ? [] : found?.continuations.filter(isDue) ?? [];
  return moves.filter((move) => moves.find((other) => other.vertex === move.vertex) === move).slice(0, MOST_MOVES);
}

function moveRow(move) {
  const colour = colourOf(move.player);
  const play = () => inTurn(async () => (!isAway() || await backToSearch()) && change("play", { vertex: move.vertex, colour }));
  const twin = ([player, vertex]) => (player === move.player ? vertex : `${COLOURS[colourOf(player)]} ${vertex}`);
  const mirrors = html("small", {}, move.mirrors.length ? `with its mirror ${move.mirrors.map(twin).join(", ")}` : "");
  const cells = [[html("span", { class: "chips" }, chip([stone(colour), move.vertex], play))], [move.name ?? "", mirrors],
    [move.times.toLocaleString("en")], [winRate(move)], [[...new Set(move.years)].join("–")]];
  return html("tr", {}, ...cells.map((parts) => html("td", {}, ...parts)));
}

function gameEntry(game) {
  const { black, white, date, result, move, source, number } = game;
  const players = black || white ? `${black ?? "?"} – ${white ?? "?"}` : source.split(/[/\\:]/).at(-1);
  return entry(players, [date, result, `move ${move}`], () => inTurn(() => openGame(game)), isAway() && search.opened.number === number);
}

function summary() {
  if (!found.games) return "No game passes these filters. Choose a player's whole name.";
  const among = `${found.matching_games.toLocaleString("en")} of ${plural(found.games, "game")}`;
  return found.occurrences > found.matching_games ? `${plural(found.occurrences, "time")}, in ${among}` : `In ${among}`;
}

function whatIsCounted() {
  const games = `Turned and mirrored games count${search.swaps ? ", and those with the colours swapped" : ", but only in these colours"}.`;
  const hasMirrors = found.continuations.some((move) => move.mirrors.length);
  return joined([games, hasMirrors && "A move is added up with its mirror images."], " ");
}

views.lookup = {
  arrive() {
    byId("no-index").hidden = settings.indexed !== null;
    if (isAway()) return found || find();
    if (search.at?.[0] !== state.work.id && !search.opened) setRegion("");
    const isSame = found && search.opened && String(search.at.slice(0, 2)) === String(at().slice(0, 2));
    Object.assign(search, { at: at(), opened: null });
    if (!isSame) searchAgain();
  },

  render() {
    const moves = found?.continuations.slice(0, MOST_MOVES) ?? [];
    const games = found?.examples ?? [];
    const titles = ["Next", "Name", "Times", "Won", "Years"].map((title) => html("th", {}, title));
    enable({ "back-to-search": isAway() });
    for (const list of ["moves", "games"]) {
      byId(`${list}-found`).hidden = list !== search.list;
      byId(`list-${list}`).setAttribute("aria-pressed", list === search.list);
    }
    byId("found").textContent = found ? summary() : "…";
    if (found) byId("counted").textContent = whatIsCounted();
    put("continuations", moves.length && html("tr", {}, ...titles), ...moves.map(moveRow));
    put("games", ...games.map(gameEntry));
    byId("pages").hidden = !games.length && !isAway();
    if (!games.length) return;
    byId("page").textContent = `${found.first + 1}–${found.first + games.length}`;
    enable({ "previous-page": found.first > 0, "next-page": found.first + games.length < found.matching_games });
  },

  marks() {
    const [from, to = from] = search.region.toUpperCase().split(/[:-]/);
    const isRegion = !isAway() && [from, to].every((vertex) => /^[A-HJ-Z]\d+$/.test(vertex));
    const figures = marked().flatMap((move) => {
      const ink = move.player === "X" ? "light" : "";
      const times = move.times.toLocaleString("en", { notation: "compact", maximumSignificantDigits: move.times < 1000 ? 3 : 2 });
      return [...goban.box(move.vertex, move.vertex, 0.45, `next-${colourOf(move.player)}`),
        ...goban.label(move.vertex, times, `upper ${ink}`), ...goban.label(move.vertex, winRate(move), `lower ${ink}`)];
    });
    return [isRegion ? goban.box(from, to, 0.55, "region") : [], figures];
  },

  ghostAt: (vertex) => !marked().some((move) => move.vertex === vertex) && state.position.to_move,

  click(vertex) {
    const move = marked().find((each) => each.vertex === vertex);
    if (vertex === "pass" || isEmpty(vertex)) return change("play", { vertex, colour: move && colourOf(move.player) });
  },

  drag(from, to, isDone) {
    setRegion(`${from}:${to}`);
    [found, search.opened, search.at] = [null, null, at()];
    isDone ? refresh() : render();
  },
};

byId("region").value = search.region;
byId("swaps").checked = search.swaps;
byId("filters").onsubmit = (event) => {
  event.preventDefault();
  setRegion(byId("region").value.trim());
  searchAgain();
};
byId("swaps").onchange = (event) => {
  search.swaps = event.target.checked;
  searchAgain();
};
byId("player").oninput = byId("player").onfocus = async ({ target }) => {
  const names = await request("players", { part: target.value.trim() }, { task: "Listing the players", isQuiet: true });
  if (names) put("names", ...names.map((name) => option(name)));
};
const turnPage = (step) => () => ((search.page += step), find());
const showList = (list) => () => ((search.list = list), render());
onClicks({
  whole: () => (setRegion(""), searchAgain()),
  "previous-page": turnPage(-1),
  "next-page": turnPage(1),
  "back-to-search": backToSearch,
  "list-moves": showList("moves"),
  "list-games": showList("games"),
});

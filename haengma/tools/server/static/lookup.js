// Look up: what was played next in a region, in the indexed games.
"use strict";
const colourOf = (continuation) => (continuation.player === "X" ? "B" : "W");
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

views.lookup = {
  reset() {
    this.found = null;
  },

  async update() {
    byId("no-index").hidden = Boolean(settings.indexed);
    const filters = Object.fromEntries(["region", "player", "since", "until"].map((id) => [id, byId(id).value.trim() || null]));
    const found = (this.found = await request("find", { line: currentLine(), ...filters }, { task: "Looking it up" }));
    const among = found && `${found.matching_games.toLocaleString("en")} of ${plural(found.games, "game")}`;
    byId("found").textContent = !found ? "" : !found.games ? "No game passes these filters. A player's whole name must match."
      : found.occurrences ? `It occurs ${found.occurrences === 1 ? "once" : plural(found.occurrences, "time")}, in ${among}.` : `It occurs in ${among}.`;
    const moves = found?.continuations.slice(0, 12) ?? [];
    const titles = ["Next", "Name", "Times", "Won", "Years"].map((title) => html("th", {}, title));
    byId("continuations").replaceChildren(...(moves.length ? [html("tr", {}, ...titles), ...moves.map((each) => this.row(each))] : []));
    byId("games").replaceChildren(...(found?.examples ?? []).map((game, index) => this.cited(game, found.numbers[index])));
    if (position) draw();
  },

  row(move) {
    const cells = [button(`${COLOURS[colourOf(move)]} ${move.vertex}`, () => playAt(move.vertex, colourOf(move))), move.name ?? "",
      move.times.toLocaleString("en"), move.decided ? `${Math.round(100 * move.win_rate)}%` : "", [...new Set(move.years)].join("–")];
    return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  },

  cited({ black, white, date, move, source }, number) {
    const players = black || white ? `${black ?? "?"} – ${white ?? "?"}` : source.split(/[/\\:]/).at(-1);
    return html("li", {}, button([players, date, `move ${move}`].filter(Boolean).join(", "), async () => {
      const tree = await request("game", { number });
      if (!tree) return;
      load(tree, { move });
      openView("ask"); // the shape may be in another corner there
    }));
  },

  // The commonest continuation on each of a few points.
  get marked() {
    const moves = this.found?.continuations ?? [];
    return moves.filter((move) => moves.find((other) => other.vertex === move.vertex) === move).slice(0, 12);
  },

  marks() {
    const [from, to = from] = byId("region").value.trim().toUpperCase().split(/[:-]/);
    const isRegion = [from, to].every((vertex) => /^[A-HJ-Z]\d+$/.test(vertex));
    const figures = this.marked.flatMap((move) => {
      const ink = colourOf(move) === "B" ? "light" : "";
      const times = move.times.toLocaleString("en", { notation: "compact", maximumSignificantDigits: move.times < 1000 ? 3 : 2 });
      return [...goban.box(move.vertex, move.vertex, 0.45, `next-${colourOf(move)}`), ...goban.label(move.vertex, times, `upper ${ink}`),
        ...goban.label(move.vertex, move.decided ? `${Math.round(100 * move.win_rate)}%` : "", `lower ${ink}`)];
    });
    return [isRegion ? goban.box(from, to, 0.55, "region") : [], figures];
  },

  click(vertex) {
    const marked = this.marked.find((move) => move.vertex === vertex);
    return playAt(vertex, marked && colourOf(marked));
  },

  drag(from, to, isDone) {
    [byId("region").value, this.found] = [`${from}:${to}`, null];
    isDone ? goTo(state.game.current) : draw();
  },
};

byId("filters").onsubmit = (event) => {
  event.preventDefault();
  goTo(state.game.current);
};
byId("whole").onclick = () => {
  byId("region").value = "";
  goTo(state.game.current);
};

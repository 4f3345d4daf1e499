// Ask: the likeliest moves and why, who owns what, the search's line, and the review.
"use strict";
const RANKS = ["5k", "4k", "3k", "2k", "1k", "1d", "2d", "3d", "4d", "5d", "6d", "7d", "8d", "9d"];

// A square on each point, in its owner's colour, and the larger the surer. `owners` go from -1, White's, to 1.
const ownerMarks = (owners, scale) => Object.entries(owners).filter(([, share]) => Math.abs(share) >= 0.2)
  .flatMap(([vertex, share]) => goban.box(vertex, vertex, scale * Math.abs(share), share > 0 ? "owned-B" : "owned-W"));

views.ask = {
  reset() {
    this.overview = this.explained = this.line = this.pointed = this.lit = null;
    byId("ask").classList.add("stale");
  },

  get choice() {
    return { model: byId("model").value, rank: byId("model").value === "human" ? byId("rank").value : null };
  },

  // The number of the reviewed move that comes next, or 0.
  get reviewed() {
    return (state.game.review?.nodes.findIndex((index) => nodeAt(index).parent === state.game.current) ?? -1) + 1;
  },

  get mistake() {
    return state.game.review?.mistakes.find((each) => each.move === this.reviewed);
  },

  async update() {
    const { rank } = this.choice;
    byId("rank-field").hidden = !rank;
    byId("rank-note").textContent = rank ? "The ranks are those of 19x19 games on the Fox server, from 3k to 9d. Anything else is a guess." : "";
    this.showReview();
    const overview = await request("overview", { line: currentLine(), ...this.choice }, { task: "Loading the model" });
    if (!overview) return;
    this.overview = overview;
    byId("ask").classList.remove("stale");
    byId("lead").textContent = `At a glance, ${leadInWords(overview.lead)}`;
    const choices = overview.moves.slice(0, 5).map(([vertex, chance]) => button(`${vertex} ${percent(chance)}`, () => this.point(vertex)));
    byId("likeliest").replaceChildren("Likeliest: ", ...choices);
    draw();
    const vertex = this.pointed ?? this.mistake?.better ?? overview.moves[0]?.[0];
    this.pointed = null;
    if (vertex) this.point(vertex);
  },

  marks() {
    const { overview, explained, mistake } = this;
    const line = this.line ?? mistake?.line;
    const [below, above] = [[], []];
    if (overview && byId("show-safe").checked) {
      above.push(...[...overview.safe.B, ...overview.safe.W].flatMap((vertex) => goban.box(vertex, vertex, 0.5, "safe")));
    }
    if (overview && byId("show-ownership").checked) above.push(...ownerMarks(overview.ownership, 0.2));
    if (line) above.push(...goban.line(line, position.to_move === "B"), ...goban.disc(mistake?.vertex, 0.44, "played"));
    else if (overview && byId("show-moves").checked) below.push(...goban.heat(overview.moves));
    if (explained && !line) {
      const points = new Set(this.lit ?? explained.themes.flatMap((theme) => theme.points));
      points.delete(explained.vertex);
      above.push(...[...points].flatMap((vertex) => goban.disc(vertex, 0.47, "lit")), ...goban.box(explained.vertex, explained.vertex, 0.55, "chosen"));
    }
    return [below, above];
  },

  click(vertex) {
    if (tool() !== "explain") return playAt(vertex);
    this.point(vertex);
  },

  async point(vertex) {
    if (!position || vertex === this.pointed || (vertex !== "pass" && goban.symbolAt(vertex) !== ".")) return;
    this.pointed = vertex;
    const move = await request("explain", { line: currentLine(), vertex, ...this.choice }, { task: "Explaining", quiet: true });
    if (!move) return;
    [this.explained, this.lit] = [move, null];
    byId("point").textContent = move.title;
    byId("about").textContent = move.summary;
    byId("pattern").replaceChildren(...(move.pattern ? [fill(drawBoard(cellsOf(move.pattern), 0.6), { role: "img", "aria-label": "Its pattern" }, [])] : []));
    const light = (points) => () => ((this.lit = points), draw());
    byId("themes").replaceChildren(...move.themes.map(({ theme, factor, text, points }) => Object.assign(
      html("tr", {}, html("td", { class: factor < 1 ? "against" : "" }, `×${factor.toLocaleString("en", { maximumSignificantDigits: 2 })}`),
        html("td", {}, html("b", {}, `${theme[0].toUpperCase()}${theme.slice(1)}: `), text)),
      { onpointerenter: light(points), onpointerleave: light(null) })));
    draw();
  },

  async search() {
    const show = ({ line, lead }) => {
      this.line = line.slice(0, 12);
      byId("lead").textContent = `The search expects ${this.line.join(" ")}, and then ${leadInWords(lead)}`;
      draw();
    };
    const found = await request("search", { line: currentLine(), seconds: 5 }, { task: "Searching", onPartial: show });
    if (found) show(found);
  },

  async review() {
    const { game } = state;
    const path = pathThrough(game.current);
    const review = await request("review", { line: lineOf(path.map(nodeAt)), rank: this.choice.rank }, { task: "Reviewing" });
    if (!review) return;
    game.review = { ...review, nodes: path.filter((index) => nodeAt(index).move) };
    keep();
    this.showReview();
    if (position) draw();
  },

  showReview() {
    const { review } = state.game;
    byId("reviewed").hidden = !review;
    if (!review) return;
    const pick = (move) => goTo(nodeAt(review.nodes[move - 1]).parent);
    const { mistake } = this;
    byId("graph").replaceChildren(leadGraph(review.leads, review.mistakes, this.reviewed, pick));
    byId("advice").replaceChildren(...(mistake ? [html("b", {}, `${mistake.title}. `), mistake.advice.join(" ")]
      : [review.mistakes.length ? "Each red dot is a mistake. Click one to go there." : "No move clearly lost points."]), assumptionsOf(review));
    byId("mistake-count").textContent = `The worst mistakes (${review.mistakes.length})`;
    byId("mistakes").replaceChildren(...review.mistakes.map((each) => html("li", {}, button(each.title, () => pick(each.move)))));
  },
};

byId("model").onchange = byId("rank").onchange = () => goTo(state.game.current);
for (const name of ["moves", "ownership", "safe"]) byId(`show-${name}`).onchange = draw;
byId("search").onclick = () => position && views.ask.search();
byId("review").onclick = () => views.ask.review();

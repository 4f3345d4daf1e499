const AT_ONCE = 24;
const SYMBOLS = { "?": "anything", X: "the mover's stone", O: "the opponent's stone", ".": "empty", "#": "off the board" };
// A pattern's `places` are those that the evidence supports, so that none is first by luck.
const byPlace = (order) => (a, b) => a.places[order] - b.places[order];
const ORDERS = {
  played: (a, b) => b.played - a.played,
  effect: byPlace(0),
  weakest: byPlace(1),
  gamma: byPlace(2),
  size: (a, b) => b.radius - a.radius || b.played - a.played,
  smallest: (a, b) => a.radius - b.radius || b.played - a.played,
};
const wanted = new Map(); // from a button of the filter to its [x, y, symbol]
let matches = [];

function turn([x, y, symbol], symmetry) {
  const [across, down] = [symmetry & 1 ? -x : x, symmetry & 2 ? -y : y];
  return symmetry & 4 ? [down, across, symbol] : [across, down, symbol];
}
// Turning back is turning again, but for the two quarter turns, which undo each other.
const reverse = (symmetry) => ({ 5: 6, 6: 5 })[symmetry] ?? symmetry;

// A diagram shows one line of the edge. What lies beyond it is off the board too.
function symbolAt(pattern, x, y) {
  const at = (dx, dy) => pattern.diagram[pattern.y + dy]?.[pattern.x + dx];
  for (let step = 1; step <= 2; step++) {
    const isCut = (step <= Math.abs(x) && at(step * Math.sign(x), 0) === "#") ||
      (step <= Math.abs(y) && at(0, step * Math.sign(y)) === "#");
    if (isCut) return "#";
  }
  return at(x, y);
}

// The first symmetry under which a pattern has what the filter asks for, or undefined.
function fit(pattern) {
  return [0, 1, 2, 3, 4, 5, 6, 7].find((symmetry) =>
    [...wanted.values()].every((cell) => {
      const [x, y, symbol] = turn(cell, symmetry);
      return symbolAt(pattern, x, y) === symbol;
    }));
}

function card({ pattern, symmetry }) {
  const cells = cellsOf(pattern.diagram).map((cell) => turn(cell, reverse(symmetry)));
  const size = pattern.isWhole ? "whole board" : `radius ${pattern.radius}`;
  const board = fill(drawBoard(cells, 0.6), { role: "img", "aria-label": pattern.diagram.join(" / ") }, []);
  const gamma = `γ ${figure(pattern.gamma)}`;
  const effect = pattern.effect === null ? "effect not measured" : `effect ${figure(pattern.effect)}`;
  const cited = pattern.cited.map(([game, move]) => html("li", {}, `${data.games[game]}, move ${move}`));
  const facts = ["index", "effect", "gamma", "played", "radius"].map((key) => [`data-${key}`, pattern[key]]);
  return html("li", { class: "card", ...Object.fromEntries(facts) },
    html("div", { class: "frame" }, board),
    html("p", { class: "name" }, pattern.name ?? "\u00a0"),
    html("p", {}, html("b", {}, data.hasEffects ? effect : gamma), " ",
      html("span", { class: "interval" }, pattern.interval.map(figure).join("–"))),
    ...(data.hasEffects ? [html("p", {}, gamma)] : []),
    html("p", {}, `${pattern.played.toLocaleString("en")} plays`),
    html("p", { class: "faint" }, `${percent(pattern.played / pattern.available)} of its chances`),
    html("p", { class: "faint" }, `#${pattern.index}, ${size}`),
    ...(cited.length ? [html("ul", {}, ...cited)] : []));
}

function showMore() {
  const gallery = byId("gallery");
  gallery.append(...matches.slice(gallery.children.length, gallery.children.length + AT_ONCE).map(card));
  byId("more").hidden = gallery.children.length === matches.length;
}

function update() {
  const name = byId("name").value;
  matches = data.patterns
    .filter((pattern) => !name || pattern.name === name)
    .sort(ORDERS[byId("sort").value])
    .map((pattern) => ({ pattern, symmetry: fit(pattern) }))
    .filter((match) => match.symmetry !== undefined);
  byId("count").textContent = `${matches.length.toLocaleString("en")} of ${data.patterns.length.toLocaleString("en")} patterns`;
  byId("gallery").replaceChildren();
  showMore();
}

function setSymbol(button, symbol) {
  const [x, y] = [Number(button.dataset.x), Number(button.dataset.y)];
  const place = [y && `${Math.abs(y)} ${y < 0 ? "up" : "down"}`, x && `${Math.abs(x)} ${x < 0 ? "left" : "right"}`];
  fill(button, { "data-symbol": symbol, "aria-label": `${place.filter(Boolean).join(", ")}: ${SYMBOLS[symbol]}` }, []);
  button.textContent = { "?": "?", ".": "+", "#": "×" }[symbol] ?? "";
  symbol === "?" ? wanted.delete(button) : wanted.set(button, [x, y, symbol]);
}

function buildFilter() {
  const order = Object.keys(SYMBOLS);
  const buttons = Array.from({ length: 25 }, (_, index) => {
    const button = html("button", { "data-x": (index % 5) - 2, "data-y": Math.floor(index / 5) - 2 });
    if (index === 12) return fill(button, { "data-symbol": "*", disabled: "", "aria-label": "the move" }, []);
    setSymbol(button, "?");
    button.onclick = () => {
      setSymbol(button, order[(order.indexOf(button.dataset.symbol) + 1) % order.length]);
      update();
    };
    button.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -5, ArrowDown: 5 }[event.key];
      if (!step) return;
      event.preventDefault();
      buttons[index + step === 12 ? 12 + step : index + step]?.focus();
    };
    return button;
  });
  byId("filter").append(...buttons);
}

if (data.patterns.length) {
  for (const pattern of data.patterns) {
    pattern.y = pattern.diagram.findIndex((row) => row.includes("*"));
    pattern.x = pattern.diagram[pattern.y].indexOf("*");
  }
  buildFilter();
  byId("sort").onchange = byId("name").onchange = update;
  byId("more").onclick = showMore;
  byId("clear").onclick = () => {
    for (const button of [...wanted.keys()]) setSymbol(button, "?");
    byId("name").value = "";
    update();
  };
  update();
}

const LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ";
const [height, width] = [data.turns[0].rows.length, data.turns[0].rows[0].length];
const placeOf = (vertex) => [LETTERS.indexOf(vertex[0]) + 1, height + 1 - Number(vertex.slice(1))];
const vertexAt = (x, y) => LETTERS[x - 1] + (height + 1 - y);
const label = (x, y, text, kind = "") => shape("text", { x, y: y + 0.15, class: kind }, text);
const within = (value, most) => Math.min(Math.max(value, 1), most);
let number, chosen;

function picture(turn) {
  const edge = "#".repeat(width + 2);
  const cells = cellsOf([edge, ...turn.rows.map((row) => `#${row}#`), edge]);
  const marks = data.stars.map(([x, y]) => disc(x + 1, y + 1, 0.1, "star"));
  for (const [vertex, chance] of turn.moves.filter((move) => move[0] !== "pass" && move[1] >= 0.003)) {
    const opacity = (chance >= 0.03 ? 0.5 : 0.15) + 0.5 * Math.sqrt(chance / turn.moves[0][1]);
    marks.push(fill(disc(...placeOf(vertex), 0.44, "heat"), { opacity }, []));
    if (chance >= 0.03) marks.push(label(...placeOf(vertex), Math.round(100 * chance), "light"));
  }
  const board = drawBoard(cells, 1.3, marks);
  for (let x = 1; x <= width; x++) board.append(...[0.1, height + 0.9].map((y) => label(x, y, LETTERS[x - 1])));
  for (let y = 1; y <= height; y++) board.append(...[0.1, width + 0.9].map((x) => label(x, y, height + 1 - y)));
  const last = data.turns[number - 2]?.played ?? "pass";
  if (last !== "pass") board.append(disc(...placeOf(last), 0.15, "last"));
  if (turn.played !== "pass") board.append(disc(...placeOf(turn.played), 0.44, "played"));
  if (chosen !== "pass") {
    const [x, y] = placeOf(chosen);
    board.append(shape("rect", { x: x - 0.55, y: y - 0.55, width: 1.1, height: 1.1, class: "chosen" }));
  }
  board.onclick = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
    choose(vertexAt(within(Math.round(x), width), within(Math.round(y), height)));
  };
  return board;
}

function choose(vertex) {
  const turn = data.turns[number - 1];
  const rank = turn.moves.findIndex((move) => move[0] === vertex);
  const [, chance, name, summary, themes = []] = turn.moves[rank] ?? [];
  chosen = vertex;
  byId("board").replaceChildren(picture(turn));
  byId("point").textContent = rank < 0 ? `${vertex} is not a legal move` : `${vertex}${name ? `, ${name}` : ""}: ${percent(chance)}`;
  byId("about").textContent = rank < 0 ? "" : data.sentences[summary] ?? "The page explains only the move played, and those that have at least 0.1%.";
  byId("features").replaceChildren(...themes.map(([factor, sentence]) => html("tr", {},
    html("td", { class: factor.startsWith("0") ? "against" : "" }, `×${factor}`), html("td", {}, data.sentences[sentence]))));
}

const button = (text, onclick) => Object.assign(html("button", {}, text), { onclick });

function goTo(move) {
  byId("move").value = number = within(move, data.turns.length);
  const turn = data.turns[number - 1];
  const rank = turn.moves.findIndex((each) => each[0] === turn.played);
  byId("title").textContent = `Move ${number}: ${turn.colour} ${turn.played}`;
  byId("summary").textContent = `It had ${percent(turn.moves[rank][1])}, as choice ${rank + 1} of ${turn.moves.length}. ` +
    `By a rough estimate, it changed ${turn.colour}'s lead by ${turn.change > 0 ? "+" : ""}${turn.change.toFixed(1)}.`;
  const likeliest = turn.moves.slice(0, 4).map(([vertex, chance]) => button(`${vertex} ${percent(chance)}`, () => choose(vertex)));
  byId("likeliest").replaceChildren("Expected: ", ...likeliest);
  choose(turn.played);
}

document.onkeydown = (event) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!step || event.altKey || event.target === byId("move")) return;
  if (event.target === byId("board")) {
    const [x, y] = chosen === "pass" ? [1, 1] : placeOf(chosen);
    choose(vertexAt(within(x + step[0], width), within(y + step[1], height)));
    event.preventDefault();
  } else if (step[0]) goTo(number + step[0]);
};
// A click chooses a point, and leaves the arrow keys to step through the game.
byId("board").onmousedown = (event) => event.preventDefault();
byId("back").onclick = () => goTo(number - 1);
byId("next").onclick = () => goTo(number + 1);
byId("move").oninput = (event) => goTo(Number(event.target.value));
byId("surprises").append(...data.surprises.map((move) => {
  const { colour, played } = data.turns[move - 1];
  return button(`${move}. ${colour} ${played}`, () => goTo(move));
}));
goTo(1);

let number, chosen, goban, showsLine;

function picture(turn) {
  const mistake = data.mistakes.find((each) => each.move === number);
  const marks = [...goban.disc(data.turns[number - 2]?.played, 0.15, "last")];
  if (mistake && showsLine) marks.push(...goban.line(mistake.line, mistake.colour === "B", turn.played), ...atStake(mistake));
  else marks.push(...goban.box(chosen, chosen, 0.55, "chosen"));
  const board = goban.draw(mistake && showsLine ? [] : goban.heat(turn.moves), [...marks, ...goban.disc(turn.played, 0.44, "played")]);
  board.onclick = (event) => choose(goban.vertexUnder(event, board));
  return board;
}

const atStake = (mistake) => (mistake.stakes?.stones ?? []).flatMap((stone) => goban.box(stone, stone, 0.2, "chosen"));

// A button that plays one of a mistake's two lines on the board, a move for each click.
function stepper(mistake, key, text) {
  const line = mistake[key];
  let shown = 0;
  const control = button(text, () => {
    shown = (shown % line.length) + 1;
    const later = new Goban(mistake.boards[key][shown - 1], data.stars);
    const numbers = line.slice(0, shown).flatMap((vertex, index, moves) =>
      later.symbolAt(vertex) === "." || moves.includes(vertex, index + 1) ? [] : later.label(vertex, index + 1, later.symbolAt(vertex) === "X" ? "light number" : "number"));
    byId("board").replaceChildren(later.draw([], [...atStake(mistake), ...numbers]));
    control.textContent = `${text} (${shown} of ${line.length})`;
  });
  return control;
}

function adviceOn(mistake) {
  if (mistake.move !== number) {
    return ["This move misses the same thing as another. ", button(`Go to move ${mistake.move}`, () => goTo(mistake.move))];
  }
  const buttons = [button("Show the line", () => choose(mistake.vertex, true)),
    stepper(mistake, "line", `Step through ${mistake.better}`), stepper(mistake, "refutation", `Step through ${mistake.vertex}`)];
  return [html("b", {}, `${mistake.title}. `), mistake.advice.join(" "), html("p", { class: "choices" }, ...buttons)];
}

function choose(vertex, withLine = false) {
  const turn = data.turns[number - 1];
  const rank = turn.moves.findIndex((move) => move[0] === vertex);
  const [, chance, name, summary, themes = []] = turn.moves[rank] ?? [];
  [chosen, showsLine] = [vertex, withLine];
  byId("board").replaceChildren(picture(turn));
  byId("point").textContent = turn.remark ? "" : rank < 0 ? `${vertex} is not a legal move` : `${vertex}${name && name !== vertex ? `, ${name}` : ""}: ${percent(chance)}`;
  byId("about").textContent = rank < 0 ? "" : data.sentences[summary] ?? "The page explains only the move played, and those that have at least 1%.";
  byId("features").replaceChildren(...themes.map(([factor, sentence]) => html("tr", {},
    html("td", { class: factor.startsWith("0") ? "against" : "" }, `×${factor}`), html("td", {}, data.sentences[sentence]))));
}

function goTo(move) {
  byId("move").value = number = within(move, 1, data.turns.length);
  const turn = data.turns[number - 1];
  const rank = turn.moves.findIndex((each) => each[0] === turn.played);
  const mistake = data.mistakes.find((each) => each.episode.includes(number));
  goban = new Goban(turn.rows, data.stars);
  byId("graph").replaceChildren(leadGraph(data.leads, data.mistakes, number, goTo));
  byId("advice").hidden = !mistake;
  byId("advice").replaceChildren(...(mistake ? adviceOn(mistake) : []));
  byId("title").textContent = `Move ${number}: ${turn.colour} ${turn.played}`;
  const rating = turn.remark ?? `It had ${percent(turn.moves[rank][1])}, as choice ${rank + 1} of ${turn.moves.length}. After it,`;
  byId("summary").textContent = `${rating} ${leadInWords(data.leads[number - 1])}`;
  const likeliest = turn.moves.slice(0, 4).map(([vertex, chance]) => button(`${vertex} ${percent(chance)}`, () => choose(vertex)));
  byId("likeliest").replaceChildren(turn.remark ? "" : "Expected: ", ...likeliest);
  choose(turn.played, true);
}

document.onkeydown = (event) => {
  const step = ARROWS[event.key];
  if (!step || event.altKey || event.target === byId("move")) return;
  if (event.target === byId("board")) {
    choose(goban.vertexBeside(chosen === "pass" ? "A1" : chosen, step));
    event.preventDefault();
  } else if (step[0]) goTo(number + step[0]);
};
// A click chooses a point, and leaves the arrow keys to step through the game.
byId("board").onmousedown = (event) => event.preventDefault();
byId("back").onclick = () => goTo(number - 1);
byId("next").onclick = () => goTo(number + 1);
byId("move").oninput = (event) => goTo(Number(event.target.value));
function showLesson(move) {
  goTo(move);
  byId("board").scrollIntoView({ block: "nearest" }); // the list may lie below it
}
for (const each of data.mistakes) byId(`lessons-${each.colour}`).append(html("li", {}, button(each.title, () => showLesson(each.move))));
byId("surprises").append(...data.surprises.map((move) => {
  const { colour, played } = data.turns[move - 1];
  return button(`${move}. ${colour} ${played}`, () => goTo(move));
}));
goTo(1);

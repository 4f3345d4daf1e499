let number, chosen, goban, showsLine;

function picture(turn) {
  const mistake = data.mistakes.find((each) => each.move === number);
  const marks = [...goban.disc(data.turns[number - 2]?.played, 0.15, "last")];
  if (mistake && showsLine) marks.push(...goban.line(mistake.line, mistake.colour === "B", turn.played));
  else marks.push(...goban.box(chosen, chosen, 0.55, "chosen"));
  const board = goban.draw(mistake && showsLine ? [] : goban.heat(turn.moves), [...marks, ...goban.disc(turn.played, 0.44, "played")]);
  board.onclick = (event) => choose(goban.vertexUnder(event, board));
  return board;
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
  const mistake = data.mistakes.find((each) => each.move === number);
  goban = new Goban(turn.rows, data.stars);
  byId("graph").replaceChildren(leadGraph(data.leads, data.mistakes, number, goTo));
  byId("advice").hidden = !mistake;
  byId("advice").replaceChildren(...(mistake ? [html("b", {}, `It loses ${mistake.loss.toFixed(1)} points. `),
    mistake.advice.join(" "), " ", button("Show the line", () => choose(turn.played, true))] : []));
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
for (const each of data.mistakes) byId(`lessons-${each.colour}`).append(html("li", {}, button(each.title, () => goTo(each.move))));
byId("surprises").append(...data.surprises.map((move) => {
  const { colour, played } = data.turns[move - 1];
  return button(`${move}. ${colour} ${played}`, () => goTo(move));
}));
goTo(1);

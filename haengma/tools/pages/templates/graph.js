// The lead after every move, with Black's upward, and a stone for each mistake: its player's, and the larger the worse.
const leadInWords = (lead) => (Math.abs(lead) < 0.05 ? "neither side leads." : `${lead > 0 ? "Black" : "White"} leads by about ${Math.abs(lead).toFixed(1)}.`);

function mistakeMark({ colour, loss, title }, x, y) {
  const radius = within(1.5 * Math.sqrt(loss), 2, 8);
  const stone = disc(x, y, radius, colour === "B" ? "black" : "white");
  return shape("g", {}, disc(x, y, radius + 2, "mistake"), stone, shape("title", {}, title));
}

// `pick` gets the number of the move that is clicked, or of a mistake that is close to it.
function leadGraph(leads, mistakes, current, pick, width = 400) {
  const [left, right, middle, reach] = [46, width - 8, 70, 60];
  const most = 5 * Math.ceil(Math.max(1, ...leads.map(Math.abs)) / 5);
  const across = (move) => left + ((right - left) * (move - 1)) / Math.max(leads.length - 1, 1);
  const up = (lead) => middle - (reach * lead) / most;
  const area = (side) => `${left},${middle} ${leads.map((lead, index) => `${across(index + 1)},${up(side(lead, 0))}`).join(" ")} ${across(leads.length)},${middle}`;
  const step = leads.length > 100 ? 50 : 10;
  const ticks = leads.map((_, index) => index + 1).filter((move) => move % step === 0);
  const graph = shape("svg", { class: "graph", viewBox: `0 0 ${width} 152`, role: "img", "aria-label": "The lead after each move" },
    shape("rect", { x: left, y: middle - reach, width: right - left, height: 2 * reach, class: "paper" }),
    shape("polygon", { points: area(Math.max), class: "ahead" }),
    shape("polygon", { points: area(Math.min), class: "behind" }),
    ...[[most, `B+${most}`], [0, "0"], [-most, `W+${most}`]].map(([lead, text]) => shape("text", { x: left - 4, y: up(lead) + 4, class: "end" }, text)),
    ...ticks.map((move) => shape("text", { x: across(move), y: 146 }, move)),
    ...(current ? [shape("line", { x1: across(current), x2: across(current), y1: middle - reach, y2: middle + reach })] : []),
    ...mistakes.toSorted((a, b) => b.loss - a.loss).map((each) => mistakeMark(each, across(each.move), up(leads[each.move - 1]))));
  graph.onclick = (event) => {
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(graph.getScreenCTM().inverse());
    const [nearest] = mistakes.map(({ move }) => move).sort((a, b) => Math.abs(across(a) - x) - Math.abs(across(b) - x));
    const clicked = within(Math.round(1 + ((x - left) * (leads.length - 1)) / (right - left)), 1, leads.length);
    pick(Math.abs(across(nearest) - x) <= 8 ? nearest : clicked);
  };
  return graph;
}

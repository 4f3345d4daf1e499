const byId = (id) => document.getElementById(id);
const STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1]];

// Text only ever enters a page through here, as text.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const button = (text, onclick) => Object.assign(html("button", { type: "button" }, text), { onclick });
const within = (value, least, most) => Math.min(Math.max(value, least), most);
const disc = (x, y, r, kind) => shape("circle", { cx: x, cy: y, r, class: kind });

const percent = (rate) => (rate < 0.001 ? "under 0.1" : (100 * rate).toFixed(rate < 0.1 ? 1 : 0)) + "%";
const figure = (number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });

// Cells are [x, y, symbol]: X and O are stones, * is the move, and # is off the board.
function drawBoard(cells, margin, below = []) {
  const points = cells.filter((cell) => cell[2] !== "#");
  // A round pattern shows only a part of the edge, which runs on along its whole line.
  const [offColumns, offRows] = [0, 1].map((axis) =>
    new Set(cells.map((cell) => cell[axis]).filter((line) => !points.some((point) => point[axis] === line))));
  const isOff = (x, y) => offColumns.has(x) || offRows.has(y);
  const lines = { inner: "", edge: "" };
  for (const [x, y] of points) {
    for (const [dx, dy] of STEPS.filter(([dx, dy]) => !isOff(x + dx, y + dy))) {
      const isEdge = isOff(x + dy, y + dx) || isOff(x - dy, y - dx);
      lines[isEdge ? "edge" : "inner"] += `M${x} ${y}l${dx / 2} ${dy / 2}`;
    }
  }
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values) - margin, Math.max(...values) - Math.min(...values) + 2 * margin];
  });
  const kinds = { X: "black", O: "white", "*": "move" };
  const stones = points
    .filter((point) => point[2] in kinds)
    .map(([x, y, symbol]) => disc(x, y, symbol === "*" ? 0.34 : 0.47, kinds[symbol]));
  const frame = { class: "board", viewBox: `${left} ${top} ${width} ${height}`, width: 30 * width };
  const grid = Object.entries(lines).map(([kind, d]) => shape("path", { class: kind, d }));
  return shape("svg", frame, ...grid, ...below, ...stones);
}

const cellsOf = (rows) =>
  rows.flatMap((row, y) => [...row].map((symbol, x) => [x, y, symbol])).filter((cell) => cell[2] !== " ");

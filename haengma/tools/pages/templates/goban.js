// A whole board with its coordinates, and marks on its points. `rows` has X, O and . from the top.
const LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const label = (x, y, text, kind = "") => shape("text", { x, y: y + 0.15, class: kind }, text);

class Goban {
  constructor(rows, stars) {
    Object.assign(this, { rows, stars, width: rows[0].length, height: rows.length });
  }

  placeOf(vertex) {
    return [LETTERS.indexOf(vertex[0]) + 1, this.height + 1 - Number(vertex.slice(1))];
  }

  vertexAt(x, y) {
    return LETTERS[within(x, 1, this.width) - 1] + (this.height + 1 - within(y, 1, this.height));
  }

  symbolAt(vertex) {
    const [x, y] = this.placeOf(vertex);
    return this.rows[y - 1]?.[x - 1];
  }

  vertexUnder(event, picture) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
    return this.vertexAt(Math.round(x), Math.round(y));
  }

  vertexBeside(vertex, [across, down]) {
    const [x, y] = this.placeOf(vertex);
    return this.vertexAt(x + across, y + down);
  }

  // Each mark is a list of shapes. A pass has none.
  disc(vertex, radius, kind) {
    return vertex && vertex !== "pass" ? [disc(...this.placeOf(vertex), radius, kind)] : [];
  }

  label(vertex, text, kind) {
    return vertex && vertex !== "pass" ? [label(...this.placeOf(vertex), text, kind)] : [];
  }

  box(from, to, margin, kind) {
    if (!from || from === "pass") return [];
    const [[x0, y0], [x1, y1]] = [this.placeOf(from), this.placeOf(to)];
    const [width, height] = [Math.abs(x1 - x0) + 2 * margin, Math.abs(y1 - y0) + 2 * margin];
    return [shape("rect", { x: Math.min(x0, x1) - margin, y: Math.min(y0, y1) - margin, width, height, class: kind })];
  }

  // Moves are [vertex, probability], the likeliest first.
  heat(moves) {
    return moves.filter(([, chance]) => chance >= 0.003).flatMap(([vertex, chance]) => {
      const opacity = 0.55 + 0.45 * Math.sqrt(chance / moves[0][1]);
      const spots = this.disc(vertex, chance >= 0.03 ? 0.44 : 0.12 + 6 * chance, "heat").map((spot) => fill(spot, { opacity }, []));
      return chance >= 0.03 ? [...spots, ...this.label(vertex, Math.round(100 * chance), "light")] : spots;
    });
  }

  // A line of play as numbered stones. It stops where one would cover another.
  line(vertices, blackStarts, marked) {
    const end = vertices.findIndex((vertex, index) => vertex === "pass" || vertex === marked || vertices.indexOf(vertex) < index || this.symbolAt(vertex) !== ".");
    return vertices.slice(0, end < 0 ? undefined : end).flatMap((vertex, index) => {
      const isBlack = blackStarts === (index % 2 === 0);
      return [...this.disc(vertex, 0.47, isBlack ? "black planned" : "white planned"),
        ...this.label(vertex, index + 1, isBlack ? "light number" : "number")];
    });
  }

  draw(below = [], above = [], hasCoordinates = true) {
    const edge = "#".repeat(this.width + 2);
    const cells = cellsOf([edge, ...this.rows.map((row) => `#${row}#`), edge]);
    const stars = this.stars.map(([x, y]) => disc(x + 1, y + 1, 0.1, "star"));
    const picture = drawBoard(cells, 1.3, [...stars, ...below]);
    if (!hasCoordinates) return fill(picture, {}, above);
    for (let x = 1; x <= this.width; x++) picture.append(...[0.1, this.height + 0.9].map((y) => label(x, y, LETTERS[x - 1])));
    for (let y = 1; y <= this.height; y++) picture.append(...[0.1, this.width + 0.9].map((x) => label(x, y, this.height + 1 - y)));
    return fill(picture, {}, above);
  }
}

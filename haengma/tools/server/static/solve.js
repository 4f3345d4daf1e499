// Solve: trying moves in a life-and-death problem, and its solution.
"use strict";
views.solve = {
  reset() {},

  // Where the problem starts, the stone at stake, and what was last said, at which node.
  get problem() {
    const isInside = state.game.problem && pathTo(state.game.current).includes(state.game.problem.start);
    return isInside ? state.game.problem : null;
  },

  begin() {
    state.game.problem = this.problem ?? { start: state.game.current };
    return state.game.problem;
  },

  // A problem's file has its answer among the variations.
  get hidesVariations() {
    return !this.problem?.isShown && childrenOf(state.game.current).some((child) => nodeAt(child).move);
  },

  get said() {
    return this.problem?.saidAt === state.game.current ? this.problem : null;
  },

  ask(question, task) {
    return request(question, { line: currentLine(), target: this.problem.target, seconds: Number(byId("seconds").value) }, { task });
  },

  update() {
    Object.assign(byId("verdict"), { hidden: !this.said, textContent: this.said?.text ?? "" });
    byId("verdict").classList.toggle("right", Boolean(this.said?.isRight));
    byId("again").disabled = !this.problem || this.problem.start === state.game.current;
  },

  marks() {
    const target = this.problem?.target;
    const atStake = target && goban.symbolAt(target) !== "." ? goban.disc(target, 0.47, "lit") : [];
    return [[], [...atStake, ...goban.line(this.said?.line ?? [], position.to_move === "B")]];
  },

  tell(problem, said) {
    Object.assign(problem, { line: null, ...said, saidAt: state.game.current });
    return goTo(state.game.current);
  },

  async click(vertex) {
    if (running.has("judge")) return;
    if (!/[XO]/.test(position.rows.join(""))) return say("Open a problem first, or add its stones");
    const problem = this.begin();
    if (await playAt(vertex)) this.answer(problem);
  },

  async answer(problem) {
    const verdict = await this.ask("judge", "Reading out the answer");
    if (!verdict || (verdict.reply && !await playAt(verdict.reply))) return;
    this.tell(problem, { text: verdict.text, target: verdict.target, isRight: verdict.is_right });
  },

  async solve() {
    const problem = this.begin();
    await goTo(problem.start);
    const solution = await this.ask("solve", "Solving");
    if (!solution) return;
    const places = [state.game.current];
    for (const node of solution.nodes.slice(1)) {
      places.push(childWith(places[node.parent], node));
      nodeAt(places.at(-1)).comment ||= node.comment;
    }
    const text = `${solution.text} Its variations are now in the game tree, below the board.`;
    this.tell(problem, { text, target: solution.target, line: solution.line, isRight: true, isShown: true });
  },
};

byId("solution").onclick = () => position && views.solve.solve();
byId("again").onclick = () => goTo(views.solve.problem.start);

// Play: a game against Haengma, and its count.
"use strict";
views.play = {
  reset() {
    this.hint = this.count = null;
  },

  get match() {
    return state.game.match; // see `chosenMatch`; it also notes how the game has ended
  },

  get isAtTheEnd() {
    return !childrenOf(state.game.current).length;
  },

  get hasResigned() {
    return this.match.resignedAt === state.game.current;
  },

  get isOn() {
    return Boolean(this.match) && !position.is_over && !this.hasResigned;
  },

  tell(status, note = "") {
    [byId("play-status").textContent, byId("play-note").textContent] = [status, note];
  },

  update() {
    byId("playing").hidden = !this.match;
    if (!this.match) return;
    const isPersons = position.to_move === this.match.person;
    byId("hint").hidden = !(this.isOn && isPersons);
    byId("resign").hidden = !this.isOn;
    byId("review-played").hidden = this.isOn;
    byId("resume").hidden = !this.isOn || isPersons || this.isAtTheEnd;
    const hasPassed = nodeAt(state.game.current).move?.[1] === "pass";
    if (this.hasResigned) this.tell(this.match.result[0] === this.match.person ? "Haengma resigns. You win." : "You have resigned.");
    else if (position.is_over) this.recount();
    else if (isPersons) this.tell(`It is your move, as ${COLOURS[this.match.person]}.`, hasPassed ? "Haengma has passed. Pass too, to end the game." : "");
    else if (this.isAtTheEnd) this.answer();
    else this.tell("It is Haengma's move.");
  },

  async answer() {
    this.tell("Haengma is thinking.");
    byId("resume").hidden = true;
    const from = position;
    const vertex = await request("move", { line: currentLine(), ...this.match.opponent }, { task: "Thinking" });
    if (vertex === "resign") return this.resign(this.match.person);
    if ((vertex && await playAt(vertex)) || position !== from) return;
    this.tell("It is Haengma's move.");
    byId("resume").hidden = false;
  },

  resign(winner) {
    this.record(`${winner}+R`);
    goTo((this.match.resignedAt = pathThrough(state.game.current).at(-1)));
  },

  // Playing on in somebody's record leaves its result as it is.
  record(result) {
    this.match.result = result;
    if (this.match.isNew) state.game.tree.info.result = result;
  },

  async recount(toggled) {
    if (!this.count) this.tell("Both players have passed.");
    const { game } = state;
    const dead = this.match.countedAt === game.current ? this.match.dead : null;
    const count = await request("count", { line: currentLine(), dead, toggled }, { task: "Counting" });
    if (!count) return;
    Object.assign(this.match, { countedAt: game.current, dead: count.dead });
    this.count = count;
    this.record(count.result);
    const verdict = count.result[0] === this.match.person ? "You win" : "Haengma wins";
    this.tell(count.score ? `${verdict} by ${Math.abs(count.score)}.` : "The game is a draw.",
      `The count is by ${count.scoring}, with ${count.komi} for White. Faded stones are dead: click a group to change that.`
      + assumptionsOf(count));
    describe();
    draw();
    keep();
  },

  marks() {
    if (!this.count) return [goban.disc(this.hint, 0.44, "heat"), []];
    const { dead, owners } = this.count;
    const open = Object.entries(owners).filter(([vertex]) => goban.symbolAt(vertex) === "." || dead.includes(vertex));
    return [[], [...dead.flatMap((vertex) => goban.disc(vertex, 0.5, "dead")), ...ownerMarks(Object.fromEntries(open), 0.18)]];
  },

  click(vertex) {
    if (!this.match) say("Start a game first");
    else if (this.count && vertex !== "pass") this.recount(vertex);
    else if (this.isOn && position.to_move === this.match.person) return playAt(vertex);
  },

  undo() {
    const own = pathTo(state.game.current).findLast((index) => nodeAt(index).move?.[0] === this.match.person);
    if (!this.hasResigned && !pathTo(state.game.current).slice(pathTo(this.match.start).length).includes(own)) return say("You have no move to take back");
    const back = this.hasResigned ? state.game.current : nodeAt(own).parent;
    if (!this.hasResigned && own >= this.match.firstNode) prune(own);
    this.record((this.match.resignedAt = this.match.countedAt = null));
    return goTo(back);
  },

  async askForHint() {
    const found = await request("search", { line: currentLine(), seconds: 1 }, { task: "Thinking", onPartial() {} });
    if (!found) return;
    [this.hint] = found.line;
    byId("play-note").textContent = this.hint === "pass" ? "Haengma would pass." : `Haengma would play ${this.hint}.`;
    draw();
  },
};

// It begins at the node `start`. Those before `firstNode` were in the tree already, and no undo removes them.
function chosenMatch(tree, start) {
  const { value } = byId("opponent");
  const opponent = RANKS.includes(value) ? { rank: value } : { level: Number(value) };
  return { person: byId("colour").value, opponent, start, firstNode: tree.nodes.length };
}

byId("new-game").onsubmit = async (event) => {
  event.preventDefault();
  const [size, handicap, komi] = ["size", "handicap", "komi"].map((id) => (byId(id).value === "" ? null : Number(byId(id).value)));
  const tree = await request("new", { size, handicap, komi, scoring: byId("scoring").value });
  if (!tree) return;
  const match = { ...chosenMatch(tree, 0), isNew: true };
  tree.info[match.person === "B" ? "white" : "black"] = `Haengma ${match.opponent.rank ?? `level ${match.opponent.level}`}`;
  load(tree, { match });
  scrollTo(0, 0);
};
byId("play-on").onclick = () => {
  state.game.match = chosenMatch(state.game.tree, state.game.current);
  goTo(state.game.current);
};
byId("undo").onclick = () => inTurn(() => views.play.undo());
byId("hint").onclick = () => views.play.askForHint();
byId("resume").onclick = () => views.play.answer();
byId("resign").onclick = () => views.play.resign(opponentOf(views.play.match.person));
byId("review-played").onclick = () => {
  openView("ask");
  views.ask.review();
};

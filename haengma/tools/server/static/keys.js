// The keyboard. Only a field that takes text, or a dialog, keeps a key for itself.
import { save } from "./files.js";
import { inTurn, state } from "./game.js";
import { closePreview } from "./preview.js";
import { edits, steps } from "./record.js";
import { moveCursor } from "./table.js";

const TEXT_FIELD = "textarea, input:not([type=checkbox], [type=radio], [type=range])";
const PLAIN = {
  arrowleft: () => steps.by(-1),
  arrowright: () => steps.by(1),
  arrowup: () => steps.across(-1),
  arrowdown: () => steps.across(1),
  pageup: () => steps.by(-10),
  pagedown: () => steps.by(10),
  home: () => steps.by(-Infinity),
  end: () => steps.by(Infinity),
  m: steps.toMainLine,
  delete: edits.delete,
  backspace: edits.delete,
  escape: closePreview,
};
const WITH_CONTROL = { z: edits.undo, y: edits.redo, s: () => save(), o: () => byId("file").click() };

function actionFor(event) {
  const [key, hasControl] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  if (event.target.matches(TEXT_FIELD)) {
    if (key === "escape") event.target.blur();
    return hasControl && "so".includes(key) && WITH_CONTROL[key];
  }
  if (hasControl) return WITH_CONTROL[event.shiftKey && key === "z" ? "y" : key];
  return event.shiftKey ? ARROWS[event.key] && (() => moveCursor(ARROWS[event.key])) : PLAIN[key];
}

document.onkeydown = (event) => {
  if (!state.position || !event.key || event.altKey || document.querySelector("dialog[open]")) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not run ahead of the board.
  if (!(event.repeat && document.body.hasAttribute("aria-busy"))) inTurn(action);
};

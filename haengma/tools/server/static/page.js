// Small things that every part of the page uses.
export const COLOURS = { B: "Black", W: "White" };
export const RANKS = Array.from({ length: 29 }, (_, at) => (at < 20 ? `${20 - at}k` : `${at - 19}d`));

export const opponentOf = (colour) => (colour === "B" ? "W" : "B");
export const capitalised = (text) => text.slice(0, 1).toUpperCase() + text.slice(1);
export const sentence = (text) => capitalised(text).replace(/\.?\s*$/, ".");
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const joined = (parts, glue = " · ") => parts.filter(Boolean).join(glue);
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const stone = (colour) => html("i", { class: `stone ${colour}`, role: "img", "aria-label": COLOURS[colour] });
export const option = (value, text = value) => html("option", { value }, text);
export const keyEntry = (kind, text) => html("span", {}, html("i", { class: `swatch ${kind}` }), text);
export const link = (text, onclick) => fill(button(text, onclick), { class: "link" }, []);
export const chip = (parts, onclick, isPressed = false) => fill(button("", onclick), { "aria-pressed": isPressed }, parts);

// A line of a list: what it is, with some details below.
export function entry(title, details, onclick, isCurrent) {
  const lines = [html("span", {}, title), html("small", {}, joined(details))];
  return html("div", { "aria-current": isCurrent }, fill(button("", onclick), {}, lines));
}

// Gives an element these children. If it has their like, they stay, or a click that is half made would be lost.
export function put(id, ...children) {
  const [element, fresh] = [byId(id), html("div", {}, ...children.filter(Boolean))];
  if (element.innerHTML !== fresh.innerHTML || element.dataset.version !== document.body.dataset.version) {
    element.replaceChildren(...fresh.childNodes);
  }
  element.dataset.version = document.body.dataset.version;
}

export function enable(buttons) {
  for (const [id, isEnabled] of Object.entries(buttons)) byId(id).disabled = !isEnabled;
}

// Shows a dialog, and gives the value of the button that closes it.
export function answerTo(id) {
  const dialog = byId(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

export function confirmed(question, deed) {
  byId("asking").querySelector("h2").textContent = question;
  byId("asking").querySelector(".main").textContent = deed;
  return answerTo("asking");
}

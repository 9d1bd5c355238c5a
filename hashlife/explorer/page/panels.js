// What lies over the canvas for a while: messages, answers and forms.

import { capitalised, element, group, iconButton } from "./dom.js";

const NOTE_MILLISECONDS = 7000;

export class Panels {
  root = group("panels");
  #panel = element("section", { className: "hl-panel", hidden: true, role: "dialog" });
  #message = element("div", { className: "hl-message", hidden: true, role: "alert" });
  #timer = 0;
  #onClose;

  /** @param {() => void} onClose */
  constructor(onClose) {
    this.#onClose = onClose;
    this.root.append(this.#panel, this.#message);
  }

  /** That of the panel that is open. */
  get title() {
    return this.#panel.hidden ? null : this.#panel.ariaLabel;
  }

  /** In place of any other. @param {string} title @param {...(Node | string)} content */
  show(title, ...content) {
    const head = group(
      "head",
      element("h2", {}, title),
      iconButton("Close", "close", () => this.close()),
    );
    this.#panel.replaceChildren(head, group("content", ...content));
    Object.assign(this.#panel, { hidden: false, ariaLabel: title });
  }

  close() {
    this.#panel.hidden = true;
    this.#onClose();
  }

  /** An error stays until it is dismissed, or something else is done. @param {string} words @param {boolean} isError */
  say(words, isError) {
    const text = element("p", {}, capitalised(words));
    this.#message.replaceChildren(
      text,
      iconButton("Dismiss", "close", () => this.dismiss()),
    );
    this.#message.classList.toggle("hl-error", isError);
    this.#message.hidden = false;
    clearTimeout(this.#timer);
    if (!isError) this.#timer = setTimeout(() => this.dismiss(), NOTE_MILLISECONDS);
  }

  dismiss() {
    if (this.#message.matches(":focus-within")) this.#onClose();
    this.#message.hidden = true;
  }
}

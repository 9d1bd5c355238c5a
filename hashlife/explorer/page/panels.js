// The messages and dialogs that lie over the canvas.

import { capitalised, element, group, iconButton, paragraph } from "./dom.js";

const NOTE_MILLISECONDS = 7000;

export class Panels {
  root = group("panels");
  #panel = element("section", { className: "hl-panel", hidden: true, role: "dialog" });
  #message = element("div", { className: "hl-message", hidden: true, role: "alert" });
  #timer = 0;
  #isTrue = () => true;
  #onClose;

  /** @param {() => void} onClose */
  constructor(onClose) {
    this.#onClose = onClose;
    this.root.append(this.#panel, this.#message);
  }

  /** The title of the open panel, if there is one. */
  get title() {
    return this.#panel.hidden ? null : this.#panel.ariaLabel;
  }

  /** Open a panel in place of any other. @param {string} title @param {...(Node | string)} content */
  show(title, ...content) {
    const close = iconButton("Close", "close", () => this.close());
    const head = group("head", element("h2", {}, title), close);
    this.#panel.replaceChildren(head, group("content", ...content));
    Object.assign(this.#panel, { hidden: false, ariaLabel: title });
    this.#isTrue = () => true;
  }

  /** Keep the open panel only so long as what it says is true. @param {() => boolean} isTrue */
  keepWhile(isTrue) {
    this.#isTrue = isTrue;
  }

  update() {
    if (this.#panel.hidden || this.#isTrue()) return;
    if (this.#panel.matches(":focus-within")) this.close();
    this.#panel.hidden = true;
  }

  get hasMessage() {
    return !this.#message.hidden;
  }

  close() {
    this.#panel.hidden = true;
    this.#onClose();
  }

  /** Show a message. An error stays until the user does something. @param {string} words */
  say(words, isError = false) {
    const dismiss = iconButton("Dismiss", "close", () => this.dismiss());
    this.#message.replaceChildren(paragraph(capitalised(words)), dismiss);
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

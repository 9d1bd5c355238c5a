// Which keys are the explorer's commands, and which are left to a field or to the browser.

import { commandFor } from "./commands.js";

/** @import { Commands } from "./commands.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { Panels } from "./panels.js" */

export class Keyboard {
  /** Tab takes a step, as in Golly, except for someone who is finding their way by it. */
  #tabSteps = false;
  #explorer;
  #commands;
  #panels;

  /** @param {Explorer} explorer @param {Commands} commands @param {Panels} panels */
  constructor(explorer, commands, panels) {
    this.#explorer = explorer;
    this.#commands = commands;
    this.#panels = panels;
  }

  usePointer() {
    this.#tabSteps = true;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    event.stopPropagation();
    const isCommand = this.#isCommand(event);
    const run = isCommand && commandFor(event, this.#explorer, this.#commands);
    if (event.key === "Tab") this.#tabSteps = Boolean(run);
    else if (run || event.key === "Enter") this.#tabSteps = true;
    if (!run) return;
    event.preventDefault();
    if (event.key !== "Escape") this.#panels.dismiss();
    forgetSelectedText();
    run();
  }

  /** @param {KeyboardEvent} event */
  #isCommand({ key, target, ctrlKey, metaKey }) {
    const matches = (/** @type {string} */ kinds) =>
      target instanceof Element && target.matches(kinds);
    if (matches(".hl-panel :is(input, textarea)")) return key === "Escape";
    if (matches("input, select")) return false;
    if (matches("button") && ["Enter", " ", "Tab"].includes(key)) return false;
    if (key === "c" && (ctrlKey || metaKey)) return !getSelection()?.toString();
    return key !== "Tab" || this.#tabSteps;
  }
}

/** Text that was selected earlier must not take the place of the cells in the next copy. */
export function forgetSelectedText() {
  getSelection()?.removeAllRanges();
}

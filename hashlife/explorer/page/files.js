// Patterns in and out: files, the bundled ones, and the clipboard.

import { element, group, textButton } from "./dom.js";
import { listed } from "./numbers.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Panels } from "./panels.js" */

const DOWNLOAD_MILLISECONDS = 60_000;

export class Files {
  #explorer;
  #panels;

  /** @param {Explorer} explorer @param {Panels} panels */
  constructor(explorer, panels) {
    this.#explorer = explorer;
    this.#panels = panels;
  }

  showOpen() {
    const picker = element("input", { type: "file", multiple: true, hidden: true });
    picker.onchange = () => {
      this.openAll([...(picker.files ?? [])]);
      picker.value = "";
    };
    const bundled = this.#explorer.about.bundled.map((name) =>
      textButton(name, () => this.#take("open_named", { name })),
    );
    const buttons = [
      textButton("Choose a file", () => picker.click()),
      textButton("Paste text", () => this.showPaste()),
      textButton("Start empty", () => this.#take("new", {})),
    ];
    const hint = element(
      "p",
      {},
      "You can also drop a pattern, a zip or a .rule file on the page.",
    );
    this.#panels.show("Open", group("row", picker, ...buttons), hint, group("list", ...bundled));
  }

  /** Offer the edits that were not saved when the explorer last stopped. */
  offerUnsaved() {
    const folder = this.#explorer.about.unsaved;
    if (!folder) return;
    const words = `The explorer was stopped with edits that were not saved. They are in ${folder}.`;
    const buttons = [
      textButton("Restore", () => this.#take("recover", { restores: true })),
      textButton("Discard", () => this.#take("recover", {})),
    ];
    this.#panels.show("Unsaved edits", element("p", {}, words), group("row", ...buttons));
  }

  /** Rules come first, for the pattern that needs them. @param {File[]} several */
  async openAll(several) {
    const isRule = (/** @type {File} */ file) => /\.(rule|table|tree)$/i.test(file.name);
    const [rules, patterns] = [several.filter(isRule), several.filter((file) => !isRule(file))];
    for (const rule of rules) {
      const facts = { name: rule.name, forLater: patterns.length > 0 };
      if (!(await this.#take("open_file", facts, rule))) return;
    }
    if (patterns.length === 1) await this.open(patterns[0]);
    else if (patterns.length) {
      const choices = patterns.map((file) => textButton(file.name, () => this.open(file)));
      this.#panels.show("Choose one", group("list", ...choices));
    }
  }

  /** @param {File} file @param {string} [choice] a pattern in a zip file */
  async open(file, choice) {
    const outcome = await this.#take("open_file", { name: file.name, choice }, file);
    const choices = outcome?.choices?.map((each) => textButton(each, () => this.open(file, each)));
    if (choices) this.#panels.show(`Choose from ${file.name}`, group("list", ...choices));
  }

  /** @param {string} ask @param {Facts} facts @param {Blob} [file] */
  async #take(ask, facts, file) {
    const explorer = this.#explorer;
    this.#panels.dismiss();
    if (file && file.size > explorer.about.mostBytes) {
      explorer.fail(`a file can have at most ${explorer.about.mostBytes >> 20} MB`);
      return null;
    }
    const outcome = await explorer.pauseAnd(ask, facts, file);
    if (outcome) this.#panels.close();
    return outcome;
  }

  /** @param {string} text @param {Cell} cell */
  async paste(text, cell) {
    const outcome = await this.#take("paste", cell, new Blob([text]));
    if (outcome && !outcome.opened) this.#explorer.set({ tool: "select" });
  }

  showPaste() {
    const { camera } = this.#explorer;
    const area = element("textarea", {
      ariaLabel: "The pattern's text",
      spellcheck: false,
      placeholder: "RLE, or any other format",
    });
    const button = textButton("Paste", () => this.paste(area.value, camera.cellAt(camera.middle)));
    this.#panels.show("Paste text", area, group("row", button));
    area.focus();
  }

  /** Where the page may not write to the clipboard, the user is shown the text. */
  async copy(cuts = false) {
    const outcome = await (cuts ? this.#explorer.pauseAnd("cut") : this.#explorer.run("copy"));
    if (!outcome) return;
    const text = new TextDecoder().decode(outcome.data);
    try {
      await navigator.clipboard.writeText(text);
      const words = `copied the ${this.#explorer.selection ? "selection" : "pattern"} as RLE`;
      this.#panels.say([words, ...(outcome.notes ?? [])].join("\n"), false);
    } catch {
      const area = element("textarea", { ariaLabel: "RLE to copy", readOnly: true, value: text });
      this.#panels.show("Copy this", area);
      area.select();
    }
  }

  showSave() {
    const buttons = this.#explorer.about.formats.map(([format, title, ending]) =>
      textButton(`${title.replace(/^an /, "")} (.${ending})`, () => this.#save(format, ending)),
    );
    const hint = element("p", {}, "A picture shows the selection, or else the view.");
    this.#panels.show(
      "Save",
      group(
        "list",
        ...buttons,
        textButton("RLE, to the clipboard", () => this.copy()),
      ),
      hint,
    );
  }

  /** @param {string} format @param {string} ending */
  async #save(format, ending) {
    const { selection, camera } = this.#explorer;
    const outcome = await this.#explorer.run("save", {
      format,
      window: listed(selection ?? camera.box),
    });
    if (!outcome) return;
    const href = URL.createObjectURL(
      new Blob([outcome.data], { type: "application/octet-stream" }),
    );
    const stem = this.#explorer.about.name
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 80);
    element("a", { href, download: `${stem || "pattern"}.${ending}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
    this.#panels.close();
  }
}

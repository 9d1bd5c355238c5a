// Patterns in and out: files, the bundled ones, and the clipboard.

import { element, group, paragraph, textButton } from "./dom.js";
import { encodeBox } from "./numbers.js";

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
      textButton(name, () => this.#load("open_named", { name })),
    );
    const buttons = [
      textButton("Choose a file", () => picker.click()),
      textButton("Paste text", () => this.showPaste()),
      textButton("Start empty", () => this.#load("new", {})),
    ];
    const hint = paragraph("You can also drop a pattern, a zip or a .rule file on the page.");
    this.#panels.show("Open", group("row", picker, ...buttons), hint, group("list", ...bundled));
  }

  /** Offer the edits that were not saved when the explorer last stopped. */
  offerUnsaved() {
    const folder = this.#explorer.about.unsaved;
    if (!folder) return;
    const words = `The explorer was stopped with edits that were not saved. They are in ${folder}.`;
    const buttons = [
      textButton("Restore", () => this.#load("recover", { restores: true })),
      textButton("Discard", () => this.#load("recover", {})),
    ];
    this.#panels.show("Unsaved edits", paragraph(words), group("row", ...buttons));
  }

  /** Open dropped or chosen files. Rules go first, since a pattern may need them. @param {File[]} several */
  async openAll(several) {
    const isRule = (/** @type {File} */ file) => /\.(rule|table|tree)$/i.test(file.name);
    const [rules, patterns] = [several.filter(isRule), several.filter((file) => !isRule(file))];
    for (const rule of rules) {
      const fields = {
        name: rule.name,
        forLater: patterns.length > 0 || this.#explorer.look?.busy,
      };
      if (!(await this.#load("open_file", fields, rule))) return;
    }
    if (patterns.length === 1) await this.open(patterns[0]);
    else if (patterns.length) {
      const choices = patterns.map((file) => textButton(file.name, () => this.open(file)));
      this.#panels.show("Choose one", group("list", ...choices));
    }
  }

  /** @param {File} file @param {string} [choice] a pattern in a zip file */
  async open(file, choice) {
    const outcome = await this.#load("open_file", { name: file.name, choice }, file);
    const choices = outcome?.choices?.map((each) => textButton(each, () => this.open(file, each)));
    if (choices) this.#panels.show(`Choose from ${file.name}`, group("list", ...choices));
  }

  /** @param {string} ask @param {Fields} fields @param {Blob} [file] */
  async #load(ask, fields, file) {
    const explorer = this.#explorer;
    this.#panels.dismiss();
    if (file && file.size > explorer.about.mostBytes) {
      explorer.fail(`a file can have at most ${explorer.about.mostBytes >> 20} MB`);
      return null;
    }
    const outcome = await explorer.pauseAndRun(ask, fields, file);
    if (outcome) this.#panels.close();
    return outcome;
  }

  /** Open a text, or hold it under the pointer until it is placed. @param {string} text */
  async paste(text) {
    await this.#load("paste", {}, new Blob([text]));
  }

  showPaste() {
    const area = element("textarea", {
      ariaLabel: "The pattern's text",
      spellcheck: false,
      placeholder: "RLE, or any other format",
    });
    const button = textButton("Paste", () => this.paste(area.value));
    this.#panels.show("Paste text", area, group("row", button));
    area.focus();
  }

  async copy(cuts = false) {
    const outcome = await (cuts ? this.#explorer.pauseAndRun("cut") : this.#explorer.run("copy"));
    const words = [outcome?.text, ...(outcome?.warnings ?? [])].join("\n");
    if (outcome) await this.#toClipboard(new TextDecoder().decode(outcome.data), words);
  }

  copyCell() {
    const { x, y } = this.#explorer.cell;
    return this.#toClipboard(`${x}, ${y}`, "copied the cell's coordinates");
  }

  /** Copy a text, or where that is not allowed, show it. @param {string} text @param {string} words */
  async #toClipboard(text, words) {
    try {
      await navigator.clipboard.writeText(text);
      this.#panels.say(words);
    } catch {
      const area = element("textarea", { ariaLabel: "Text to copy", readOnly: true, value: text });
      this.#panels.show("Copy this", area);
      area.select();
    }
  }

  showSave() {
    const buttons = this.#explorer.about.formats.map(([format, title, ending]) =>
      textButton(`${title.replace(/^an /, "")} (.${ending})`, () => this.#save(format, ending)),
    );
    const hint = paragraph("A picture shows the selection, or else the view.");
    buttons.push(textButton("RLE, to the clipboard", () => this.copy()));
    this.#panels.show("Save", group("list", ...buttons), hint);
  }

  /** @param {string} format @param {string} ending */
  async #save(format, ending) {
    const { selection, camera } = this.#explorer;
    const window = encodeBox(selection ?? camera.box());
    const outcome = await this.#explorer.run("save", { format, window });
    if (!outcome) return;
    const file = new Blob([outcome.data], { type: "application/octet-stream" });
    const href = URL.createObjectURL(file);
    const stem = this.#explorer.about.name
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 80);
    element("a", { href, download: `${stem || "pattern"}.${ending}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
    this.#panels.close();
  }
}

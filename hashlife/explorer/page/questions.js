// The panels that answer questions. Each closes as soon as its answer may no longer be true.

import { capitalised, element, group, paragraph, textButton } from "./dom.js";
import { brief, decodeBox } from "./numbers.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Panels } from "./panels.js" */

const PICK_PIXELS = 6;

export class Questions {
  #explorer;
  #panels;
  #period = element("input", { ariaLabel: "Period", value: "1", inputMode: "numeric" });

  /** @param {Explorer} explorer @param {Panels} panels */
  constructor(explorer, panels) {
    this.#explorer = explorer;
    this.#panels = panels;
  }

  /** @param {Cell} cell */
  async identify(cell) {
    const explorer = this.#explorer;
    const { size, level } = explorer.camera;
    const tolerance = BigInt(Math.ceil(PICK_PIXELS / size)) << BigInt(level);
    const outcome = await explorer.run("identify", { ...cell, tolerance });
    if (outcome?.title) explorer.isPlaying = false;
    await this.#answer(outcome);
  }

  async fate() {
    const explorer = this.#explorer;
    const asked = explorer.pauseAndRun("fate");
    await explorer.nextPicture();
    const selection = `${explorer.look?.selection}`;
    await this.#answer(await asked, () => `${explorer.look?.selection}` === selection);
  }

  /** @param {Outcome | null} outcome */
  async #answer(outcome, stillHolds = () => true) {
    const [explorer, panels] = [this.#explorer, this.#panels];
    await explorer.nextPicture();
    const isTrue = () =>
      explorer.look?.originsRevision === outcome?.originsRevision && stillHolds();
    if (!(outcome && isTrue())) return;
    if (!outcome.title) return panels.close();
    const words = element("p", { className: "hl-answer" }, capitalised(outcome.text ?? ""));
    panels.show(outcome.title, words);
    panels.keepWhile(isTrue);
    explorer.highlight = decodeBox(outcome.box);
    explorer.onChange();
  }

  showAbout() {
    const { about, look } = this.#explorer;
    const box = decodeBox(look?.box);
    const size = box
      ? `${brief(box.width)} × ${brief(box.height)} at (${brief(box.x)}, ${brief(box.y)})`
      : "No cells";
    this.#panels.show(
      about.name || "This pattern",
      about.author === null ? "" : paragraph(about.author),
      paragraph(`${size} in generation ${brief(look?.generation ?? 0n)}`),
      element("pre", {}, about.comments.join("\n")),
    );
    this.#panels.keepWhile(() => this.#explorer.look?.originsRevision === look?.originsRevision);
  }

  showSolver() {
    const explorer = this.#explorer;
    /** @type {(words: string, ask: string, fields?: () => Fields) => HTMLElement} */
    const button = (words, ask, fields) =>
      textButton(words, () => explorer.pauseAndRun(ask, fields?.()));
    const complete = button("Complete", "complete", () => ({ period: this.#period.value }));
    this.#period.onkeydown = ({ key }) => {
      if (key === "Enter") complete.click();
    };
    this.#panels.show(
      "Solve",
      paragraph("Paint dead cells as unknown, and have them chosen to finish what is drawn."),
      group(
        "row",
        textButton("Paint unknown", () => explorer.set({ tool: "unknown" })),
        button("Selection unknown", "set_unknown"),
        button("None", "set_unknown", () => ({ clears: true })),
      ),
      group("row", element("label", {}, element("span", {}, "Period"), this.#period), complete),
      paragraph("Or replace the selection by something that turns into it."),
      group("row", button("Find a parent", "parent")),
    );
  }
}

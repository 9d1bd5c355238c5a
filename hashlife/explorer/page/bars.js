// The controls around the canvas.

import { stateColours } from "./colours.js";
import { keyLabel, TOOLS } from "./commands.js";
import { element, group, icon, iconButton, setText, textButton } from "./dom.js";
import { brief, briefWithEnd, decodeBox, grouped } from "./numbers.js";

/** @import { Commands } from "./commands.js" */
/** @import { Explorer } from "./explorer.js" */

const BUSY_MILLISECONDS = 250; // before a job's progress is shown
const LEAST_PROGRESS = 0.01; // With less, a bar would look empty, so it only shows activity.
const SILENCE_MILLISECONDS = 1500; // before Python is said not to answer

/** @type {(ariaLabel: string, more?: { className: string, title: string }) => HTMLOutputElement} */
const output = (ariaLabel, more) => element("output", { ariaLabel, ariaLive: "off", ...more });

export class Bars {
  #explorer;
  #commands;
  /** @type {Partial<Record<keyof Commands, HTMLButtonElement>>} */
  #buttons = {};
  #name;
  #states = element("select", { ariaLabel: "State to draw", title: "State to draw" });
  #swatch = element("i", { className: "hl-swatch" });
  #population = output("Population");
  #scale = output("Scale", { className: "hl-scale", title: "Cells to pixels" });
  #size = output("Size of the selection");
  #task = element("span");
  #progress = element("progress", { ariaLabel: "Progress" });
  #rule;
  #pace;
  #generation;
  #cell;
  #cancel;
  #busySince = Infinity;
  #cellLength = 0; // It only grows, or the bar would jump about under the pointer.
  /** @type {About | null} */
  #about = null;
  #wasPlaying = false;

  /** @param {Explorer} explorer @param {Commands} commands @param {() => void} onDone with a field */
  constructor(explorer, commands, onDone) {
    this.#explorer = explorer;
    this.#commands = commands;
    /** @type {(label: string, title: string, enter: (text: string) => unknown) => HTMLInputElement} */
    const field = (label, title, enter) => {
      const className = `hl-${label.split(" ")[0].toLowerCase()}`;
      const plain = /** @type {const} */ ({ spellcheck: false, autocomplete: "off" });
      const input = element("input", { className, ariaLabel: label, title, ...plain });
      input.onfocus = () => {
        input.value = input.dataset.exact ?? "";
        input.select();
      };
      input.onblur = () => explorer.onChange();
      input.onkeydown = ({ key }) => {
        if (key === "Enter") enter(input.value);
        if (key === "Enter" || key === "Escape") onDone();
      };
      return input;
    };
    this.#rule = field("Rule", "The rule: type another", (rule) =>
      explorer.pauseAndRun("set_rule", { rule }),
    );
    this.#pace = field("Step size", "Generations a step: type a power of two, as in 2^40", (text) =>
      this.#setPace(text),
    );
    this.#generation = field(
      "Generation",
      "Go to a generation: type 1e9, 2^60 or +100",
      (generation) => explorer.pauseAndRun("go", { generation }),
    );
    this.#cell = field(
      "Cell",
      "The cell under the pointer. Type x, y to go there",
      async (cell) => {
        const box = decodeBox((await explorer.run("locate", { cell }))?.box);
        if (box) explorer.move((camera) => camera.centre(box));
      },
    );
    this.#states.onchange = () => {
      explorer.set({ state: Number(this.#states.value), tool: "draw" });
      onDone();
    };
    this.#name = Object.assign(textButton("", commands.about.run), {
      className: "hl-name",
      title: commands.about.title,
    });
    this.#cancel = textButton("Cancel", () => explorer.cancel());

    const row = this.#row.bind(this);
    /** @type {(words: string, control: HTMLElement) => HTMLElement} */
    const labelled = (words, control) => element("label", {}, element("span", {}, words), control);
    this.top = group(
      "bar",
      row({ open: "open", save: "save" }, this.#name, this.#rule),
      row(
        { hand: "hand", draw: "draw", erase: "erase", select: "select" },
        this.#swatch,
        this.#states,
      ),
      row({ undo: "undo", redo: "redo" }),
      row({ envelope: "Envelope", ships: "Ships", chart: "Chart", fate: "Fate", solve: "Solve" }),
      row({ theme: "theme", help: "help" }),
    );
    this.bottom = group(
      "bar",
      row({ restart: "flag", reset: "reset", back: "back", play: "play", step: "step" }),
      row({}, labelled("Step", this.#pace), row({ slower: "minus", faster: "plus" })),
      row({ zoomOut: "zoomOut", zoomIn: "zoomIn", fit: "fit" }, this.#scale),
      labelled("Generation", this.#generation),
      labelled("Population", this.#population),
      labelled("Cell", this.#cell),
    );
    this.bottom.classList.add("hl-bottom");
    const turns = { turnLeft: "turnLeft", turnRight: "turnRight", flipX: "flipX", flipY: "flipY" };
    const timing = { advance: "advance", advanceOutside: "advanceOutside" };
    const edits = row({ copy: "copy", cut: "cut", clear: "delete", fill: "random" });
    this.selection = group(
      "float",
      this.#size,
      edits,
      row(turns),
      row({ ...timing, none: "close" }),
    );
    const drop = textButton("Do not paste", () => explorer.run("drop_held"));
    this.held = group("float", element("output", {}, "Click to paste"), row(turns), drop);
    this.notes = group("notes");
    this.busy = group("float", this.#task, this.#progress, this.#cancel);
    this.busy.classList.add("hl-busy");
  }

  /**
   * Make a row of buttons. Each face names an icon, or if it is capitalised, is the button's text.
   * @param {Partial<Record<keyof Commands, string>>} faces @param {...HTMLElement} more
   */
  #row(faces, ...more) {
    const buttons = Object.entries(faces).map(([key, face]) => {
      const name = /** @type {keyof Commands} */ (key);
      const { title, keys, run } = this.#commands[name];
      const button = /^[A-Z]/.test(face) ? textButton(face, run) : iconButton(title, face, run);
      button.title = `${title} (${keyLabel(keys[0])})`;
      this.#buttons[name] = button;
      return button;
    });
    return group("row", ...buttons, ...more);
  }

  /** @param {string} text */
  #setPace(text) {
    const [, power, count] =
      text.replace(/[\s,_]/g, "").match(/^(?:2(?:\^|\*\*)(\d+)|(\d+))$/) ?? [];
    const bits = count ? BigInt(count).toString(2) : "";
    if (power || /^10*$/.test(bits))
      this.#explorer.set({ pace: power ? Number(power) : bits.length - 1 });
    else
      this.#explorer.fail(
        "a step is a power of two, such as 64 or 2^40. For any other, type +N as the generation",
      );
  }

  /** @param {number} now */
  update(now) {
    const { settings, look, about, camera, selection, isPlaying, cell } = this.#explorer;
    const step =
      settings.pace > 13 ? `2^${settings.pace}` : grouped(1n << BigInt(this.#explorer.power));
    const state =
      about.states.length > 2 && !camera.level ? `, state ${this.#explorer.stateAt(cell)}` : "";
    setText(this.#name, about.name || "Untitled");
    const live = look?.live ? ` (${brief(look.live)} live)` : "";
    setText(this.#population, brief(look?.population ?? 0n) + live);
    setText(this.#scale, camera.scale);
    this.#population.title = look?.population ?? "";
    show(this.#rule, about.rule, about.rule);
    const rate = `${Math.round(60 * 2 ** settings.pace)} a second`;
    show(this.#pace, settings.pace < 0 ? rate : step, step);
    show(this.#generation, brief(look?.generation ?? 0n), look?.generation ?? "0");
    const place = `${briefWithEnd(cell.x)}, ${briefWithEnd(cell.y)}${state}`;
    this.#cellLength = Math.max(this.#about === about ? this.#cellLength : 0, place.length);
    show(this.#cell, place, `${cell.x}, ${cell.y}`, this.#cellLength);
    setText(this.notes, [about.space, look?.background].filter(Boolean).join(". "));
    this.held.hidden = !look?.held;
    this.selection.hidden = !selection || !this.held.hidden;
    if (selection)
      setText(this.#size, `${brief(selection.width, 9)} × ${brief(selection.height, 9)}`);

    const { envelope, ships, chart, tool } = settings;
    const tools = Object.fromEntries(TOOLS.map((each) => [each, each === tool]));
    for (const [key, button] of Object.entries(this.#buttons)) {
      const pressed = { ...tools, envelope, ships, chart, play: isPlaying }[key];
      if (pressed !== undefined && button.ariaPressed !== `${pressed}`)
        button.ariaPressed = `${pressed}`;
      button.disabled = { undo: !look?.canUndo, redo: !look?.canRedo }[key] ?? false;
    }
    if (isPlaying !== this.#wasPlaying)
      this.#buttons.play?.replaceChildren(icon(isPlaying ? "pause" : "play"));
    this.#wasPlaying = isPlaying;
    this.#updateStates();
    this.#updateBusy(now);
  }

  #updateStates() {
    const { about, settings, theme } = this.#explorer;
    if (this.#about !== about) {
      const options = about.states.map(
        (name, n) => new Option(name ? `${n} ${name}` : `${n}`, `${n}`),
      );
      this.#states.replaceChildren(...options.slice(1));
      this.#states.hidden = this.#swatch.hidden = about.states.length === 2;
      this.#about = about;
    }
    if (this.#states.hidden) return;
    if (!this.#states.matches(":focus")) this.#states.value = `${settings.state}`;
    this.#swatch.style.background = `rgb(${stateColours(about, theme)[settings.state - 1]})`;
  }

  /** Show the progress bar, unless the work has only just begun. @param {number} now */
  #updateBusy(now) {
    const { look, waitingSince } = this.#explorer;
    const isSilent = now > waitingSince + SILENCE_MILLISECONDS;
    this.#busySince = look?.busy || look?.pending ? Math.min(this.#busySince, now) : Infinity;
    this.busy.hidden =
      !isSilent && now < this.#busySince + BUSY_MILLISECONDS * (look?.busy ? 1 : 4);
    if (this.busy.hidden) return;
    const otherwise = isSilent ? "Waiting for Python" : "Working out the overlay";
    setText(this.#task, look?.busy ? jobWords(look.busy) : otherwise);
    this.#cancel.hidden = !look?.busy;
    if (look?.busy && look.busy.fraction > LEAST_PROGRESS)
      this.#progress.value = look.busy.fraction;
    else this.#progress.removeAttribute("value");
  }
}

/** @param {Job} job */
function jobWords({ title, generations, seconds, waiting }) {
  const [now, target] = generations?.map((each) => brief(each, 12)) ?? [];
  const more = [
    now && `generation ${now} of ${target}`,
    `${seconds} s`,
    waiting && `${waiting} waiting`,
  ];
  return `${title}: ${more.filter(Boolean).join(", ")}`;
}

/** Set a field's text and width, unless the user is typing in it. @param {HTMLInputElement} input @param {string} text @param {string} exact */
function show(input, text, exact, length = text.length) {
  if (input.dataset.exact !== exact) input.dataset.exact = exact;
  if (input.matches(":focus")) return;
  if (input.value !== text) input.value = text;
  input.style.setProperty("--hl-length", `${length}`);
}

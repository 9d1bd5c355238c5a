// Everything that a key or a button does. The keys are Golly's, wherever it has the same command.

import { capitalised, element, group } from "./dom.js";
import { boxOf, brief } from "./numbers.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Files } from "./files.js" */
/** @import { Panels } from "./panels.js" */
/** @typedef {{ title: string, keys: string[], run: () => unknown }} Command */
/** @typedef {ReturnType<typeof makeCommands>} Commands */

const PAN_SHARE = 8;
const PICK_PIXELS = 6;
/** @type {Tool[]} */
export const TOOLS = ["hand", "draw", "erase", "select"];

/** @type {(title: string, keys: string, run: () => unknown) => Command} */
const command = (title, keys, run) => ({ title, keys: keys.split(" ").filter(Boolean), run });

/** @param {Explorer} explorer @param {Panels} panels @param {Files} files */
export function makeCommands(explorer, panels, files) {
  const { settings, camera } = explorer;
  /** @type {(name: "envelope" | "ships" | "chart" | "lines") => () => void} */
  const toggle = (name) => () => explorer.set({ [name]: !settings[name] });
  /** @type {(tool: Tool) => () => void} */
  const use = (tool) => () => explorer.set({ tool });
  /** @type {(ask: string, facts?: Facts) => () => unknown} */
  const act = (ask, facts) => () => explorer.pauseAnd(ask, facts);
  /** @type {(title: string, show: () => void) => () => void} */
  const panel = (title, show) => () => (panels.title === title ? panels.close() : show());

  const play = () => {
    explorer.isPlaying = !explorer.isPlaying;
    explorer.onChange();
  };
  const stop = () => {
    if (explorer.isPlaying || explorer.look?.busy || !panels.title) explorer.cancel();
    else panels.close();
  };
  const follow = () => {
    explorer.set({ follows: !settings.follows });
    panels.say(
      settings.follows ? "following the pattern, until you pan or zoom" : "no longer following",
      false,
    );
  };
  const nextTool = () => use(TOOLS[(TOOLS.indexOf(settings.tool) + 1) % TOOLS.length])();
  const showAbout = () => {
    const { about, look } = explorer;
    const box = boxOf(look?.box);
    const size = box
      ? `${brief(box.width)} × ${brief(box.height)} at (${brief(box.x)}, ${brief(box.y)})`
      : "No cells";
    const words = [about.author, size]
      .filter((line) => line !== null)
      .map((line) => element("p", {}, line));
    panels.show(
      about.name || "This pattern",
      ...words,
      element("pre", {}, about.comments.join("\n")),
    );
  };

  const commands = {
    play: command("Play or pause", "Enter", play),
    next: command("Next generation", "Space", act("step", { power: 0 })),
    step: command("Next step", "Tab", () => explorer.pauseAnd("step", { power: explorer.power })),
    back: command("Step back", "b", () => explorer.pauseAnd("back", { power: explorer.power })),
    reset: command("Reset", "r", () => explorer.jump("reset")),
    faster: command("Faster", "+ =", () => explorer.set({ pace: settings.pace + 1 })),
    slower: command("Slower", "- _", () => explorer.set({ pace: settings.pace - 1 })),
    stop: command("Stop, cancel or close", "Escape", stop),

    zoomIn: command("Zoom in", "] *", () => explorer.move(() => camera.zoomBy(1))),
    zoomOut: command("Zoom out", "[ /", () => explorer.move(() => camera.zoomBy(-1))),
    fit: command("Fit the pattern", "f", () => explorer.fit()),
    fitSelection: command("Fit the selection", "F s", () =>
      explorer.fit(explorer.selection ?? undefined),
    ),
    follow: command("Keep it in view", "t", follow),
    origin: command("Go to (0, 0)", "m 0", () =>
      explorer.move(() => camera.centre({ x: 0n, y: 0n, width: 1n, height: 1n })),
    ),
    lines: command("Grid lines", "l", toggle("lines")),
    envelope: command("Envelope", "e", toggle("envelope")),
    ships: command("Ships and lanes", "S", toggle("ships")),
    chart: command("Population chart", "p", toggle("chart")),
    theme: command("Light or dark", "d", () =>
      explorer.set({ theme: explorer.theme === "dark" ? "light" : "dark" }),
    ),

    hand: command("Pan, or click to identify", "F3 h", use("hand")),
    draw: command("Draw", "F2 w", use("draw")),
    erase: command("Erase", "q", use("erase")),
    select: command("Select or move", "F4", use("select")),
    nextTool: command("Next tool", "c", nextTool),
    all: command("Select all", "a Ctrl+a", act("select_all")),
    none: command("Select nothing", "k Ctrl+k", () => explorer.run("select")),
    clear: command("Clear the selection", "Delete Backspace", act("clear")),
    clearOutside: command("Clear outside it", "Shift+Delete", act("clear", { outside: true })),
    turnRight: command("Turn clockwise", ">", act("turn", { orientation: "rcw" })),
    turnLeft: command("Turn anticlockwise", "<", act("turn", { orientation: "rccw" })),
    flipX: command("Flip left to right", "x", act("turn", { orientation: "flip_x" })),
    flipY: command("Flip top to bottom", "y", act("turn", { orientation: "flip_y" })),
    undo: command("Undo", "Ctrl+z z", () => explorer.jump("undo")),
    redo: command("Redo", "Ctrl+Z Z Ctrl+y", () => explorer.jump("redo")),
    copy: command("Copy", "Ctrl+c", () => files.copy()),
    cut: command("Cut", "Ctrl+x", () => files.copy(true)),
    paste: command("Paste, from a box of text", "v", () => files.showPaste()),

    fate: command("Fate of the selection, or of all", "u", async () =>
      answer(explorer, panels, await explorer.pauseAnd("fate")),
    ),
    about: command("Name and comments", "i", showAbout),
    open: command(
      "Open",
      "Ctrl+o",
      panel("Open", () => files.showOpen()),
    ),
    save: command(
      "Save",
      "Ctrl+s",
      panel("Save", () => files.showSave()),
    ),
    help: command(
      "Keys",
      "?",
      panel("Keys", () => panels.show("Keys", keyList(Object.values(commands)))),
    ),
  };
  return commands;
}

/** @param {Explorer} explorer @param {Panels} panels @param {Cell} cell */
export async function identify(explorer, panels, cell) {
  const { size, level } = explorer.camera;
  const slack = BigInt(Math.ceil(PICK_PIXELS / size)) << BigInt(level);
  const outcome = await explorer.run("identify", { ...cell, slack });
  if (outcome?.title) explorer.isPlaying = false;
  answer(explorer, panels, outcome);
}

/** @param {Explorer} explorer @param {Panels} panels @param {Outcome | null} outcome */
async function answer(explorer, panels, outcome) {
  await explorer.nextPicture();
  const words = element("p", { className: "hl-answer" }, capitalised(outcome?.words ?? ""));
  if (outcome?.title) panels.show(outcome.title, words);
  else if (outcome) panels.close();
  explorer.highlight = boxOf(outcome?.box);
  explorer.onChange();
}

/** @param {Command[]} commands */
function keyList(commands) {
  const others = [
    ["Pan", "Arrows"],
    ["Move the selection", "Alt+Arrows"],
    ["Pixels for each cell", "1 2 4 8 6"],
    ["Zoom eight times as fast", "Alt+Wheel"],
    ["Select, with any tool", "Shift+Drag"],
    ["Paste", "Ctrl+v"],
  ].map(([title, keys]) => command(title, keys, () => {}));
  const rows = [...commands, ...others].map(({ title, keys }) =>
    group(
      "key",
      element("span", {}, title),
      ...keys.map((key) => element("kbd", {}, spelling(key))),
    ),
  );
  return group("keys", ...rows);
}

/** @param {string} key */
export function spelling(key) {
  return key.replace(/\b[A-Z]$/, "Shift+$&").replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
}

/** What a key does, if anything. @param {KeyboardEvent} event @param {Explorer} explorer @param {Commands} commands */
export function meaningOf(event, explorer, commands) {
  const { key, shiftKey, altKey } = event;
  const hasControl = event.metaKey || (event.ctrlKey && !altKey); // AltGr is Ctrl and Alt.
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  if (way && !hasControl) {
    const [dx, dy] = way;
    if (altKey) return () => explorer.pauseAnd("move", { dx, dy });
    return () =>
      explorer.move((camera) =>
        camera.pan((dx * camera.width) / PAN_SHARE, (dy * camera.height) / PAN_SHARE),
      );
  }
  const size = { 1: 1, 2: 2, 4: 4, 8: 8, 6: 16 }[key];
  if (size && !hasControl && !altKey) return () => explorer.move((camera) => camera.setSize(size));
  const cased = /^[a-z]$/i.test(key) ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  const name = `${hasControl ? "Ctrl+" : ""}${shiftKey && key.length > 1 ? "Shift+" : ""}${key === " " ? "Space" : cased}`;
  return Object.values(commands).find(({ keys }) => keys.includes(name))?.run;
}

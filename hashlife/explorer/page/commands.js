// Everything that a key or a button does. The keys are Golly's, wherever it has the same command.

import { ORIGIN } from "./camera.js";
import { capitalised, element, group, paragraph } from "./dom.js";
import { brief, decodeBox } from "./numbers.js";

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
  /** @type {(ask: string, fields?: Fields) => () => unknown} */
  const act = (ask, fields) => () => explorer.pauseAndRun(ask, fields);
  /** A command that opens or closes a panel. @type {(title: string, keys: string, show: () => void) => Command} */
  const panel = (title, keys, show) =>
    command(title, keys, () => (panels.title === title ? panels.close() : show()));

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
    if (settings.follows) panels.say("following the pattern, until you pan or zoom");
    else panels.say("no longer following");
  };
  const nextTool = () => use(TOOLS[(TOOLS.indexOf(settings.tool) + 1) % TOOLS.length])();
  const showAbout = () => {
    const { about, look } = explorer;
    const box = decodeBox(look?.box);
    const size = box
      ? `${brief(box.width)} × ${brief(box.height)} at (${brief(box.x)}, ${brief(box.y)})`
      : "No cells";
    const author = about.author === null ? "" : paragraph(about.author);
    const comments = element("pre", {}, about.comments.join("\n"));
    panels.show(about.name || "This pattern", author, paragraph(size), comments);
  };

  const commands = {
    play: command("Play or pause", "Enter", play),
    next: command("Next generation", "Space", act("step", { power: 0 })),
    step: command("Next step", "Tab", () =>
      explorer.pauseAndRun("step", { power: explorer.power }),
    ),
    back: command("Step back", "b", () => explorer.pauseAndRun("back", { power: explorer.power })),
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
    origin: command("Go to (0, 0)", "m 0", () => explorer.move(() => camera.centre(ORIGIN))),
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
      showAnswer(explorer, panels, await explorer.pauseAndRun("fate")),
    ),
    about: command("Name and comments", "i", showAbout),
    open: panel("Open", "Ctrl+o", () => files.showOpen()),
    save: panel("Save", "Ctrl+s", () => files.showSave()),
    help: panel("Keys", "?", () => panels.show("Keys", keyList(Object.values(commands)))),
  };
  return commands;
}

/** @param {Explorer} explorer @param {Panels} panels @param {Cell} cell */
export async function identify(explorer, panels, cell) {
  const { size, level } = explorer.camera;
  const tolerance = BigInt(Math.ceil(PICK_PIXELS / size)) << BigInt(level);
  const outcome = await explorer.run("identify", { ...cell, tolerance });
  if (outcome?.title) explorer.isPlaying = false;
  showAnswer(explorer, panels, outcome);
}

/** @param {Explorer} explorer @param {Panels} panels @param {Outcome | null} outcome */
async function showAnswer(explorer, panels, outcome) {
  await explorer.nextPicture();
  const words = element("p", { className: "hl-answer" }, capitalised(outcome?.text ?? ""));
  if (outcome?.title) panels.show(outcome.title, words);
  else if (outcome) panels.close();
  explorer.highlight = decodeBox(outcome?.box);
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
  const rows = [...commands, ...others].map(({ title, keys }) => {
    const labels = keys.map((key) => element("kbd", {}, keyLabel(key)));
    return group("key", element("span", {}, title), ...labels);
  });
  return group("keys", ...rows);
}

/** @param {string} key */
export function keyLabel(key) {
  return key.replace(/\b[A-Z]$/, "Shift+$&").replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
}

/** What a key does, if anything. @param {KeyboardEvent} event @param {Explorer} explorer @param {Commands} commands */
export function commandFor(event, explorer, commands) {
  const { key, shiftKey, altKey } = event;
  const hasControl = event.metaKey || (event.ctrlKey && !altKey); // AltGr is Ctrl and Alt.
  const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
    key
  ];
  if (arrow && !hasControl) {
    const [dx, dy] = arrow;
    if (altKey) return () => explorer.pauseAndRun("move", { dx, dy });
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

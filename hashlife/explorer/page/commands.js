// Everything that a key or a button does. The keys are Golly's, wherever it has the same command.

import { ORIGIN } from "./camera.js";
import { element, group } from "./dom.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Files } from "./files.js" */
/** @import { Panels } from "./panels.js" */
/** @import { Questions } from "./questions.js" */
/** @typedef {{ title: string, keys: string[], run: () => unknown }} Command */
/** @typedef {ReturnType<typeof makeCommands>} Commands */

const PAN_SHARE = 8;
/** @type {Tool[]} */
export const TOOLS = ["hand", "draw", "erase", "select"];

/** @type {(title: string, keys: string, run: () => unknown) => Command} */
const command = (title, keys, run) => ({ title, keys: keys.split(" ").filter(Boolean), run });

/** @param {Explorer} explorer @param {Panels} panels @param {Files} files @param {Questions} questions */
export function makeCommands(explorer, panels, files, questions) {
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
    if (explorer.look?.held) explorer.place(explorer.cell);
    else explorer.isPlaying = !explorer.isPlaying;
    explorer.onChange();
  };
  // Escape does only the most harmless of these, so that it never costs a step by accident.
  const stop = () => {
    if (panels.title || panels.hasMessage) {
      panels.dismiss();
      panels.close();
    } else if (explorer.look?.held) explorer.run("drop_held");
    else explorer.cancel();
  };
  const follow = () => {
    explorer.set({ follows: !settings.follows });
    if (settings.follows) panels.say("following the pattern, until you pan or zoom");
    else panels.say("no longer following");
  };
  const nextTool = () => use(TOOLS[(TOOLS.indexOf(settings.tool) + 1) % TOOLS.length])();

  const commands = {
    play: command("Play or pause", "Enter", play),
    next: command("Next generation", "Space", act("step", { power: 0 })),
    step: command("Next step", "Tab", () =>
      explorer.pauseAndRun("step", { power: explorer.power }),
    ),
    back: command("Step back", "b", () => explorer.pauseAndRun("back", { power: explorer.power })),
    reset: command("Reset", "r", () => explorer.jump("reset")),
    restart: command("Make this generation the start", "R", act("restart")),
    faster: command("Faster", "+ =", () => explorer.set({ pace: settings.pace + 1 })),
    slower: command("Slower", "- _", () => explorer.set({ pace: settings.pace - 1 })),
    stop: command("Close, or else stop", "Escape", stop),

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
    unknown: command("Paint cells as unknown", "n", use("unknown")),
    nextTool: command("Next tool", "c", nextTool),
    all: command("Select all", "a Ctrl+a", act("select_all")),
    none: command("Select nothing", "k Ctrl+k", () => explorer.run("select")),
    clear: command("Clear the selection", "Delete Backspace", act("clear")),
    clearOutside: command("Clear outside it", "Shift+Delete", act("clear", { outside: true })),
    turnRight: command("Turn clockwise", ">", act("turn", { way: "right" })),
    turnLeft: command("Turn anticlockwise", "<", act("turn", { way: "left" })),
    flipX: command("Flip left to right", "x", act("turn", { way: "across" })),
    flipY: command("Flip top to bottom", "y", act("turn", { way: "down" })),
    advance: command("Advance only the selection", "Ctrl+Space", act("advance_part")),
    advanceOutside: command(
      "Advance all but it",
      "Shift+Space",
      act("advance_part", { outside: true }),
    ),
    fill: command("Fill it at random", "5", () =>
      explorer.pauseAndRun("fill", { state: settings.state }),
    ),
    undo: command("Undo", "Ctrl+z z", () => explorer.jump("undo")),
    redo: command("Redo", "Ctrl+Z Z Ctrl+y", () => explorer.jump("redo")),
    copy: command("Copy", "Ctrl+c", () => files.copy()),
    cut: command("Cut", "Ctrl+x", () => files.copy(true)),
    copyCell: command("Copy the cell's coordinates", "C", () => files.copyCell()),
    paste: command("Paste, from a box of text", "v", () => files.showPaste()),

    fate: command("Fate of the selection, or of all", "u", () => questions.fate()),
    solve: panel("Solve", "N", () => questions.showSolver()),
    about: command("Name and comments", "i", () => questions.showAbout()),
    open: panel("Open", "Ctrl+o", () => files.showOpen()),
    save: panel("Save", "Ctrl+s", () => files.showSave()),
    help: panel("Keys", "?", () => panels.show("Keys", keyList(Object.values(commands)))),
  };
  return commands;
}

/** @param {Command[]} commands */
function keyList(commands) {
  const others = [
    ["Pan", "Arrows"],
    ["Move the selection", "Alt+Arrows"],
    ["Pixels for each cell", "1 2 4 8 6"],
    ["Zoom eight times as fast", "Alt+Wheel"],
    ["Select, with any tool", "Shift+Drag"],
    ["Paste, and then click", "Ctrl+v"],
    ["Go to the controls", "Shift+Tab"],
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
    if (altKey) return () => explorer.pauseAndRun("move", { dx, dy, isNudge: true });
    return () =>
      explorer.move((camera) =>
        camera.pan((dx * camera.width) / PAN_SHARE, (dy * camera.height) / PAN_SHARE),
      );
  }
  const size = { 1: 1, 2: 2, 4: 4, 8: 8, 6: 16 }[key];
  if (size && !hasControl && !altKey) return () => explorer.move((camera) => camera.setSize(size));
  const cased = /^[a-z]$/i.test(key) ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  const word = key === " " ? "Space" : cased;
  const name = `${hasControl ? "Ctrl+" : ""}${shiftKey && word.length > 1 ? "Shift+" : ""}${word}`;
  return Object.values(commands).find(({ keys }) => keys.includes(name))?.run;
}

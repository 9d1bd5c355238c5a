// Puts the page together, and redraws it at most once a frame.

import { Bars } from "./bars.js";
import { Chart } from "./chart.js";
import { makeCommands } from "./commands.js";
import { group } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Files } from "./files.js";
import { forgetSelectedText, Keyboard } from "./keyboard.js";
import { Panels } from "./panels.js";
import { Pointer } from "./pointer.js";
import { Questions } from "./questions.js";
import { Stage } from "./stage.js";

/** @import { Link } from "./link.js" */

/**
 * Put the explorer in `host`, and return a function that removes it.
 * @param {HTMLElement} host @param {Link} link @param {boolean} isAlone in its tab
 */
export function mount(host, link, isAlone) {
  const root = Object.assign(group("explorer"), { ariaBusy: "true", tabIndex: -1 });
  const mounted = new AbortController();
  root.dataset.lmSuppressShortcuts = "true"; // Else JupyterLab takes the keys.
  root.append(
    group("waiting", "Waiting for Python. If its kernel has restarted, run the cell again."),
  );
  host.append(root);
  link.ask("about").then((about) => {
    if (!mounted.signal.aborted)
      start(root, new Explorer(link, /** @type {About} */ (about)), isAlone, mounted.signal);
  });
  return () => {
    mounted.abort();
    link.close("this view is closed");
    root.remove();
  };
}

/** @param {HTMLElement} root @param {Explorer} explorer @param {boolean} isAlone @param {AbortSignal} signal */
function start(root, explorer, isAlone, signal) {
  const stage = new Stage(explorer);
  const focus = () => stage.canvas.focus({ preventScroll: true });
  const isActive = () => isAlone || root.matches(":focus-within");
  const panels = new Panels(() => {
    explorer.highlight = null;
    explorer.onChange();
    focus();
  });
  const files = new Files(explorer, panels);
  const questions = new Questions(explorer, panels);
  const commands = makeCommands(explorer, panels, files, questions);
  const keyboard = new Keyboard(explorer, commands, panels);
  const pointer = new Pointer(explorer, stage, isActive);
  const bars = new Bars(explorer, commands, focus);
  const chart = new Chart(explorer);
  const floats = [bars.notes, bars.selection, bars.held, bars.busy, panels.root];
  const middle = group("middle", stage.canvas, ...floats);
  root.replaceChildren(bars.top, middle, chart.root, bars.bottom);
  files.offerUnsaved();

  let isDue = false;
  let isDirty = false;
  /** @param {number} now */
  const redraw = (now) => {
    isDue = false;
    if (signal.aborted) return;
    explorer.tick(now);
    if (isDirty) stage.paint();
    isDirty = false;
    bars.update(now);
    panels.update();
    chart.update();
    stage.canvas.style.cursor = pointer.cursor;
    Object.assign(root.dataset, { theme: explorer.theme, pictures: explorer.pictures });
    root.ariaBusy = `${!(explorer.isSettled && chart.isSettled)}`;
    if (isAlone) document.title = `${explorer.about.name || "Untitled"} - hashlife`;
    if (explorer.isPlaying || !explorer.isSettled) schedule();
  };
  const schedule = () => {
    if (!isDue) requestAnimationFrame(redraw);
    isDue = true;
  };
  explorer.onChange = () => {
    isDirty = true;
    if (!explorer.isSettled) root.ariaBusy = "true";
    schedule();
  };
  explorer.onMessage = (words, isError) => panels.say(words, isError);
  explorer.link.onClose = (cause) => explorer.fail(cause);
  pointer.onPick = (cell) => questions.identify(cell);

  // In a tab of its own it has every key, even when nothing has the focus.
  const keys = /** @type {HTMLElement} */ (isAlone ? document.documentElement : root);
  keys.addEventListener("keydown", (event) => keyboard.press(event), { signal });
  stage.canvas.addEventListener("pointermove", () => keyboard.usePointer());
  /** @param {PointerEvent} event */
  const press = ({ target }) => {
    const isIn = (/** @type {string} */ kinds) =>
      target instanceof Element && target.closest(kinds);
    keyboard.usePointer();
    if (!isIn(".hl-message")) panels.dismiss();
    if (!isIn(".hl-message, .hl-panel, input")) forgetSelectedText();
  };
  root.addEventListener("pointerdown", press, { capture: true });
  root.onclick = (event) => {
    const isOnButton = event.target instanceof Element && event.target.closest("button");
    if (event.detail && isOnButton && !root.querySelector("textarea:focus")) focus(); // Keys go on working.
  };
  root.ondragover = (event) => event.preventDefault();
  root.ondrop = (event) => {
    event.preventDefault();
    files.openAll([...(event.dataTransfer?.files ?? [])]);
  };
  /** @param {ClipboardEvent} event */
  const paste = (event) => {
    if (!isActive() || root.querySelector("input:focus, textarea:focus")) return;
    event.preventDefault();
    event.stopPropagation();
    files.paste(event.clipboardData?.getData("text/plain") ?? "");
  };
  document.addEventListener("paste", paste, { signal, capture: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => explorer.refresh(), {
    signal,
  });

  const observer = new ResizeObserver(() =>
    explorer.resize(middle.clientWidth, middle.clientHeight),
  );
  observer.observe(middle);
  signal.onabort = () => observer.disconnect();
  keepOverReloads(explorer, signal);
  root.dataset.theme = explorer.theme;
  chart.root.hidden = !explorer.settings.chart;
  if (isAlone) focus();
}

/** Keep the camera and the settings over a reload. Python keeps the rest. @param {Explorer} explorer @param {AbortSignal} signal */
function keepOverReloads(explorer, signal) {
  const { camera, settings, about } = explorer;
  const key = `hashlife ${about.session}`;
  const keep = () =>
    sessionStorage.setItem(
      key,
      JSON.stringify([settings, `${camera.x}`, `${camera.y}`, camera.zoom]),
    );
  try {
    const kept = sessionStorage.getItem(key);
    addEventListener("pagehide", () => explorer.look && keep(), { signal });
    if (!kept) return;
    const [saved, x, y, zoom] = JSON.parse(kept);
    Object.assign(settings, saved, saved.state < about.states.length ? {} : { state: 1 });
    Object.assign(camera, { x: BigInt(x), y: BigInt(y), zoom });
    explorer.isRestored = true;
  } catch {
    // Some notebooks allow their frames no storage.
  }
}

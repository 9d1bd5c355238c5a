// What a mouse, a pen or fingers do on the canvas.

import { ORIGIN } from "./camera.js";
import { encodeBox, holds, spanning } from "./numbers.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {{ drag: (to: Point, from: Point) => void, end: (isClick: boolean) => unknown }} Gesture */

const CLICK_PIXELS = 4;
const WHEEL_PIXELS = 50; // for each step of zoom
const PINCH_RATIO = 1.4;
const DRAWING_SIZE = 8; // pixels for each cell
const MOST_DRAWN_CELLS = 200_000;

export class Pointer {
  /** @type {(cell: Cell) => void} */
  onPick = () => {};

  /** @type {Map<number, Point>} */
  #down = new Map();
  /** @type {Gesture | null} */
  #gesture = null;
  #travel = 0;
  #wheel = 0;
  #span = 0;
  #explorer;
  #stage;

  /** @param {Explorer} explorer @param {Stage} stage @param {() => boolean} hasWheel */
  constructor(explorer, stage, hasWheel) {
    this.#explorer = explorer;
    this.#stage = stage;
    const { canvas } = stage;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#release(event);
    canvas.onpointerleave = () => {
      explorer.pointer = null;
      if (explorer.look?.held) explorer.refresh();
      explorer.onChange();
    };
    canvas.onkeydown = (event) => {
      if (event.key !== "Escape" || !this.#gesture) return;
      event.stopPropagation();
      this.#gesture = null;
      this.#dropDraft();
    };
    canvas.addEventListener("wheel", (event) => hasWheel() && this.#zoom(event), {
      passive: false,
    });
  }

  get cursor() {
    const { settings, selection, look, cell } = this.#explorer;
    if (look?.held) return "copy";
    if (settings.tool === "select" && holds(selection, cell)) return "move";
    return settings.tool !== "hand" ? "crosshair" : this.#gesture ? "grabbing" : "default";
  }

  /** @param {MouseEvent} event @returns {Point} */
  #pointOf(event) {
    const { left, top } = this.#stage.canvas.getBoundingClientRect();
    return { x: Math.floor(event.clientX - left), y: Math.floor(event.clientY - top) };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button === 2) return;
    this.#explorer.pointer = this.#pointOf(event);
    this.#stage.canvas.setPointerCapture(event.pointerId);
    this.#down.set(event.pointerId, this.#explorer.pointer);
    this.#travel = this.#span = 0;
    this.#dropDraft();
    this.#gesture = this.#gestureFor(event);
    this.#explorer.onChange();
  }

  /** @param {PointerEvent} event @returns {Gesture} */
  #gestureFor({ button, shiftKey }) {
    const explorer = this.#explorer;
    const { settings, selection, look, cell } = explorer;
    if (button || this.#down.size > 1) return this.#panning(() => {});
    if (look?.held) return this.#panning(() => explorer.place(cell));
    if (shiftKey) return this.#selecting(cell);
    if (settings.tool === "hand") return this.#panning(() => this.onPick(cell));
    if (settings.tool === "select")
      return selection && holds(selection, cell)
        ? this.#moving(cell, selection)
        : this.#selecting(cell);
    return explorer.camera.level
      ? this.#panning(() => this.#zoomToDraw(cell))
      : this.#drawing(cell);
  }

  /** From afar a pixel is many cells, so a click with a pencil goes in close. @param {Cell} cell */
  #zoomToDraw(cell) {
    this.#explorer.move((camera) => {
      camera.setSize(DRAWING_SIZE);
      camera.centre({ ...ORIGIN, ...cell });
    });
    this.#explorer.onMessage("zoomed in, so that you can draw here");
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [from, to] = [this.#down.get(event.pointerId), this.#pointOf(event)];
    this.#explorer.pointer = to;
    if (from) {
      this.#down.set(event.pointerId, to);
      this.#travel += Math.hypot(to.x - from.x, to.y - from.y);
      if (this.#down.size > 1) this.#pinch(to, from);
      else this.#gesture?.drag(to, from);
    }
    if (this.#explorer.look?.held) this.#explorer.refresh();
    this.#explorer.onChange();
  }

  /** @param {PointerEvent} event */
  async #release(event) {
    if (!this.#down.delete(event.pointerId) || this.#down.size) return;
    const [gesture, draft] = [this.#gesture, this.#stage.draft];
    this.#gesture = null;
    if (event.type === "pointerup") await gesture?.end(this.#travel < CLICK_PIXELS);
    await this.#explorer.nextPicture();
    if (this.#stage.draft === draft) this.#dropDraft();
  }

  #dropDraft() {
    this.#stage.draft = { cells: [], state: 0, box: null, isMoved: false };
    this.#explorer.onChange();
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? WHEEL_PIXELS : event.ctrlKey ? 4 : 1);
    this.#wheel = (this.#wheel * pixels < 0 ? 0 : this.#wheel) + pixels;
    if (Math.abs(this.#wheel) < WHEEL_PIXELS) return;
    const steps = -Math.sign(this.#wheel) * (event.altKey ? 8 : 1);
    this.#wheel = 0;
    this.#explorer.move((camera) => camera.zoomBy(steps, this.#pointOf(event)));
  }

  /** @param {Point} to @param {Point} from */
  #pinch(to, from) {
    const [a, b] = this.#down.values();
    const span = Math.hypot(a.x - b.x, a.y - b.y) || 1;
    const steps = Math.trunc(Math.log(span / (this.#span || span)) / Math.log(PINCH_RATIO));
    if (steps || !this.#span) this.#span = span;
    this.#explorer.move((camera) => {
      camera.pan((from.x - to.x) / 2, (from.y - to.y) / 2);
      camera.zoomBy(steps, { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
    });
  }

  /** @param {() => unknown} onClick @returns {Gesture} */
  #panning(onClick) {
    return {
      drag: (to, from) => this.#explorer.move((camera) => camera.pan(from.x - to.x, from.y - to.y)),
      end: (isClick) => isClick && onClick(),
    };
  }

  /** As in Golly, a stroke that starts on its own state erases. @param {Cell} first @returns {Gesture} */
  #drawing(first) {
    const [explorer, { draft }] = [this.#explorer, this.#stage];
    const { tool, state } = explorer.settings;
    const erases = tool === "erase" || explorer.stateAt(first) === state;
    explorer.isPlaying = false;
    draft.state = tool === "unknown" ? tool : erases ? 0 : state;
    draft.cells.push(first);
    return {
      drag: (to) => {
        const [last, cell] = [draft.cells[draft.cells.length - 1], explorer.camera.cellAt(to)];
        const [dx, dy] = [Number(cell.x - last.x), Number(cell.y - last.y)];
        const length = Math.max(Math.abs(dx), Math.abs(dy));
        for (let n = 1; n <= length && draft.cells.length + length - n < MOST_DRAWN_CELLS; n++) {
          const [x, y] = [dx, dy].map((whole) => BigInt(Math.round((whole * n) / length)));
          draft.cells.push({ x: last.x + x, y: last.y + y });
        }
      },
      end: () => {
        const cells = draft.cells.flatMap(({ x, y }) => [Number(x - first.x), Number(y - first.y)]);
        const ask = tool === "unknown" ? "draw_unknown" : "draw";
        return explorer.pauseAndRun(ask, { ...first, cells, state: draft.state });
      },
    };
  }

  /** @param {Cell} first @returns {Gesture} */
  #selecting(first) {
    const [explorer, { draft }] = [this.#explorer, this.#stage];
    return {
      drag: (to) => {
        draft.box = spanning(first, explorer.camera.cellAt(to));
      },
      end: (isClick) =>
        explorer.run("select", { box: isClick || !draft.box ? null : encodeBox(draft.box) }),
    };
  }

  /** @param {Cell} first @param {Box} box @returns {Gesture} */
  #moving(first, box) {
    const [explorer, { draft }] = [this.#explorer, this.#stage];
    explorer.isPlaying = false;
    return {
      drag: (to) => {
        const { x, y } = explorer.camera.cellAt(to);
        draft.box = { ...box, x: box.x + x - first.x, y: box.y + y - first.y };
        draft.isMoved = true;
      },
      end: () => {
        const [dx, dy] = [(draft.box ?? box).x - box.x, (draft.box ?? box).y - box.y];
        return (dx || dy) && explorer.pauseAndRun("move", { dx, dy });
      },
    };
  }
}

// The canvas: cells, and what is drawn over them.

import { stateColours, THEMES } from "./colours.js";
import { element } from "./dom.js";
import { brief, decodeBox, floorDivide } from "./numbers.js";

/** @import { Explorer } from "./explorer.js" */
/** @typedef {(typeof THEMES)["light"]} Colours */

const SMALLEST_RULED_CELL = 6; // pixels
const MOST_LABELS = 40;
const EDGE = 8; // A rectangle is cut to this many pixels beyond the screen.

export class Stage {
  canvas = element("canvas", { className: "hl-stage", tabIndex: 0, ariaLabel: "The pattern" });
  /** What a gesture has done so far, which has yet to be sent to Python. */
  draft = {
    /** @type {Cell[]} */ cells: [],
    state: 0,
    /** @type {Box | null} */ box: null,
    isMoved: false,
  };
  #pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { alpha: false }));
  #explorer;

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.#explorer = explorer;
  }

  paint() {
    const { camera, picture, settings, look, highlight, theme } = this.#explorer;
    const [pen, colours] = [this.#pen, THEMES[theme]];
    const [width, height] = [camera.width, camera.height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (this.canvas.width !== width || this.canvas.height !== height)
      Object.assign(this.canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#paper(colours);
    picture.draw(pen, camera);
    this.#draft(colours);
    if (settings.lines && camera.size >= SMALLEST_RULED_CELL) this.#lines(colours);
    if (settings.ships && look) this.#ships(look.ships, colours);
    const selection = this.draft.box ?? this.#explorer.selection;
    if (selection) this.#outline(selection, 0, colours.accent, colours.wash);
    if (highlight) this.#outline(highlight, 4, colours.lane, null);
  }

  /** @param {Box} box @param {number} margin @returns {[number, number, number, number]} */
  #rectangle(box, margin = 0) {
    const { camera } = this.#explorer;
    const { x, y, width, height } = camera.toRectangle(box);
    /** @type {(at: number, side: number) => number} */
    const cut = (at, side) => Math.min(Math.max(at, -EDGE), side + EDGE);
    const [left, top] = [cut(x - margin, camera.width), cut(y - margin, camera.height)];
    const right = cut(x + width + margin, camera.width);
    const bottom = cut(y + height + margin, camera.height);
    return [left, top, right - left, bottom - top];
  }

  /** Fill the background, and shade what is off a bounded grid. @param {Colours} colours */
  #paper(colours) {
    const { camera, about } = this.#explorer;
    const grid = decodeBox(about.grid);
    this.#pen.fillStyle = grid ? colours.beyond : colours.paper;
    this.#pen.fillRect(0, 0, camera.width, camera.height);
    if (!grid) return;
    const [x, y, width, height] = this.#rectangle(grid);
    const [left, across] = grid.width ? [x, width] : [0, camera.width];
    const [top, down] = grid.height ? [y, height] : [0, camera.height];
    this.#pen.fillStyle = colours.paper;
    this.#pen.fillRect(left, top, across, down);
  }

  /** @param {Colours} colours */
  #draft(colours) {
    const { camera, picture, about, theme, selection } = this.#explorer;
    const [pen, { cells, state, box, isMoved }] = [this.#pen, this.draft];
    if (cells.length)
      pen.fillStyle = state ? `rgb(${stateColours(about, theme)[state - 1]})` : colours.paper;
    for (const cell of cells) {
      const { x, y } = camera.toScreen(cell);
      pen.fillRect(x, y, camera.size, camera.size);
    }
    if (!(isMoved && box && selection)) return;
    const [from, to] = [camera.toScreen(selection), camera.toScreen(box)];
    pen.fillStyle = colours.paper;
    pen.fillRect(...this.#rectangle(selection));
    pen.save();
    pen.beginPath();
    pen.rect(...this.#rectangle(box));
    pen.clip();
    pen.translate(to.x - from.x, to.y - from.y);
    picture.draw(pen, camera);
    pen.restore();
  }

  /** Draw the grid lines. Every tenth is stronger. @param {Colours} colours */
  #lines(colours) {
    const { camera } = this.#explorer;
    const first = camera.cellAt({ x: 0, y: 0 });
    const corner = camera.toScreen(first);
    const [column, row] = [first.x, first.y].map((at) => Number(at - floorDivide(at, 10n) * 10n));
    const thickness = Math.max(1, Math.floor(devicePixelRatio)) / devicePixelRatio;
    for (const isTenth of [false, true]) {
      this.#pen.fillStyle = isTenth ? colours.tenth : colours.grid;
      for (let n = 0, x = corner.x; x < camera.width; n++, x += camera.size) {
        if (((column + n) % 10 === 0) === isTenth)
          this.#pen.fillRect(x, 0, thickness, camera.height);
      }
      for (let n = 0, y = corner.y; y < camera.height; n++, y += camera.size) {
        if (((row + n) % 10 === 0) === isTenth) this.#pen.fillRect(0, y, camera.width, thickness);
      }
    }
  }

  /** Outline the ships, and draw each lane once, from its last ship onward. @param {Ship[]} ships @param {Colours} colours */
  #ships(ships, colours) {
    const [pen, { camera }] = [this.#pen, this.#explorer];
    /** @type {Map<string, Point & { dx: number, dy: number, name: string, top: number, right: number }>} */
    const lanes = new Map();
    for (const ship of ships) {
      const box = /** @type {Box} */ (decodeBox(ship.box));
      const [left, top, width, height] = this.#rectangle(box, 2);
      const [x, y] = [left + width / 2, top + height / 2];
      const name = ship.lane === null ? ship.kind : `${ship.kind}, lane ${brief(ship.lane, 9)}`;
      const key = `${ship.kind} ${ship.lane ?? ship.box}`;
      const other = lanes.get(key);
      const isOnScreen =
        left > 0 && top > 0 && left + width < camera.width && top + height < camera.height;
      const [dx, dy] = ship.displacement;
      if (isOnScreen && (!other || (x - other.x) * dx + (y - other.y) * dy < 0))
        lanes.set(key, { x, y, dx, dy, top, right: left + width, name });
      this.#outline(box, 2, colours.lane, null);
    }
    pen.font = "12px system-ui, sans-serif";
    pen.fillStyle = colours.lane;
    pen.strokeStyle = colours.faintLane;
    for (const { x, y, dx, dy, top, right, name } of lanes.values()) {
      const length = (camera.width + camera.height) / (Math.hypot(dx, dy) || 1);
      pen.beginPath();
      pen.moveTo(x, y);
      pen.lineTo(x + dx * length, y + dy * length);
      pen.stroke();
      if (lanes.size <= MOST_LABELS) pen.fillText(name, right + 6, top + 9);
    }
  }

  /** @param {Box} box @param {number} margin @param {string} stroke @param {string | null} fill */
  #outline(box, margin, stroke, fill) {
    const [x, y, width, height] = this.#rectangle(box, margin);
    if (fill) {
      this.#pen.fillStyle = fill;
      this.#pen.fillRect(x, y, width, height);
    }
    this.#pen.strokeStyle = stroke;
    this.#pen.strokeRect(x + 0.5, y + 0.5, width, height);
  }
}

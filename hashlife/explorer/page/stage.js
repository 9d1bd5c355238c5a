// The canvas: cells, and what is drawn over them.

import { canvasColours, stateColours } from "./colours.js";
import { element } from "./dom.js";
import { decodeBox, floorDivide, intersection } from "./numbers.js";
import { drawShips } from "./ships.js";
import { traceCell } from "./tilings.js";

/** @import { Colours } from "./colours.js" */
/** @import { Explorer } from "./explorer.js" */

const SMALLEST_RULED_CELL = 6; // pixels
const EDGE = 200; // A box is cut to this many pixels beyond the screen.

export class Stage {
  canvas = element("canvas", { className: "hl-stage", tabIndex: 0, ariaLabel: "The pattern" });
  /** What a gesture has done so far, which has yet to be sent to Python. */
  draft = {
    /** @type {Cell[]} */ cells: [],
    /** @type {number | "unknown"} */ state: 0,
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
    const { camera, picture, settings, look, highlight, about, theme } = this.#explorer;
    const [pen, colours] = [this.#pen, canvasColours(about, theme)];
    const [width, height] = [camera.width, camera.height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (this.canvas.width !== width || this.canvas.height !== height)
      Object.assign(this.canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#paper(colours);
    picture.draw(pen, camera);
    this.#draft(colours);
    const isRuled = about.tiling === "square" && camera.size >= SMALLEST_RULED_CELL;
    if (settings.lines && camera.showsShapes) this.#borders(colours);
    else if (settings.lines && isRuled) this.#lines(colours);
    if (settings.ships && look) drawShips(pen, camera, look.ships, colours);
    const held = decodeBox(look?.held);
    if (held) this.#outline(held, 2, colours.accent, null);
    const selection = this.draft.box ?? this.#explorer.selection;
    if (selection) this.#outline(selection, 0, colours.accent, colours.wash);
    if (highlight) this.#outline(highlight, 4, colours.lane, null);
  }

  /** The outline of a box, which leans among hexagons. @param {Box} box @param {number} margin in pixels */
  #path(box, margin = 0) {
    const { camera } = this.#explorer;
    const [path, part] = [new Path2D(), intersection(box, camera.box(EDGE))];
    if (!part) return path;
    const { x, y, width, height } = camera.toRectangle(part);
    const lean = (height * camera.tiling.shear) / camera.tiling.rowHeight;
    path.moveTo(x + lean - margin, y - margin);
    path.lineTo(x + width + margin, y - margin);
    path.lineTo(x + width - lean + margin, y + height + margin);
    path.lineTo(x - margin, y + height + margin);
    path.closePath();
    return path;
  }

  /** The cells of a bounded grid that are near the screen. @returns {Box | null} */
  get #grid() {
    const { camera, about } = this.#explorer;
    const [grid, near] = [decodeBox(about.grid), camera.box(EDGE)];
    if (!grid) return null;
    const [across, down] = [grid.width ? grid : near, grid.height ? grid : near];
    return { x: across.x, width: across.width, y: down.y, height: down.height };
  }

  /** Fill the background, and shade what is off a bounded grid. @param {Colours} colours */
  #paper(colours) {
    const [{ camera }, grid] = [this.#explorer, this.#grid];
    this.#pen.fillStyle = grid ? colours.beyond : colours.paper;
    this.#pen.fillRect(0, 0, camera.width, camera.height);
    this.#pen.fillStyle = colours.paper;
    if (grid) this.#pen.fill(this.#path(grid));
  }

  /** Return the outlines of some cells, from the corner of the first. @param {Cell[]} cells */
  #shapes(cells) {
    const { camera } = this.#explorer;
    const [{ size }, down, [{ x, y }]] = [camera, camera.direction(0, 1), cells];
    const shapes = new Path2D();
    for (const cell of cells) {
      const shape = new Path2D();
      traceCell(shape, camera.tiling, Number(cell.x - x), Number(cell.y - y), camera.isOdd(cell));
      shape.closePath();
      shapes.addPath(shape, { a: size, c: size * down.x, d: size * down.y });
    }
    return shapes;
  }

  /** @param {Colours} colours */
  #draft(colours) {
    const { camera, picture, about, theme, selection } = this.#explorer;
    const [pen, { cells, state, box, isMoved }] = [this.#pen, this.draft];
    if (cells.length) {
      const { x, y } = camera.toScreen(cells[0]);
      const colour = state === "unknown" ? colours.unknown : stateColours(about, theme)[state - 1];
      pen.save();
      pen.translate(x, y);
      pen.fillStyle = colour ? `rgb(${colour})` : colours.paper;
      pen.fill(this.#shapes(cells));
      pen.restore();
    }
    if (!(isMoved && box && selection)) return;
    const [from, to] = [camera.toScreen(selection), camera.toScreen(box)];
    pen.fillStyle = colours.paper;
    pen.fill(this.#path(selection));
    pen.save();
    pen.clip(this.#path(box));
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

  /** Draw the lines between hexagons or triangles, which repeat every two rows and columns. @param {Colours} colours */
  #borders(colours) {
    const { camera } = this.#explorer;
    const first = camera.cellAt({ x: 0, y: 0 });
    const [width, height] = [1, camera.tiling.rowHeight].map((side) => 2 * side * camera.size);
    const fineness = Math.ceil(devicePixelRatio);
    const tile = new OffscreenCanvas(fineness * width, fineness * height);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
    const steps = [0n, -1n, 1n, 2n, 3n];
    const cells = steps.flatMap((dx) => steps.map((dy) => ({ x: first.x + dx, y: first.y + dy })));
    pen.scale(fineness, fineness);
    pen.strokeStyle = colours.tenth;
    pen.stroke(this.#shapes(cells));
    const lines = /** @type {CanvasPattern} */ (this.#pen.createPattern(tile, "repeat"));
    const { x, y } = camera.toScreen(first);
    lines.setTransform({ a: 1 / fineness, d: 1 / fineness, e: x, f: y });
    this.#pen.fillStyle = lines;
    this.#pen.fill(this.#path(this.#grid ?? camera.box(EDGE)));
  }

  /** @param {Box} box @param {number} margin @param {string} stroke @param {string | null} fill */
  #outline(box, margin, stroke, fill) {
    const [pen, path] = [this.#pen, this.#path(box, margin)];
    pen.save();
    pen.fillStyle = fill ?? "transparent";
    if (fill) pen.fill(path);
    pen.strokeStyle = stroke;
    pen.translate(0.5, 0.5);
    pen.stroke(path);
    pen.restore();
  }
}

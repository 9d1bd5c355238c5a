// What part of the plane is on the screen. It is exact at any distance.

import { bitLength, clamped, floorDivide } from "./numbers.js";

/** Pixels for each cell, at each zoom from 0. At zoom -n, a pixel is 2^n cells. */
const SIZES = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
/** Places are counted in this many parts of a cell, which every size divides. */
const PARTS = 192n;
const LIMIT_LOG2 = 16384;
const FARTHEST = (PARTS << BigInt(LIMIT_LOG2)) - PARTS;
const LEAST_ZOOM = 8 - LIMIT_LOG2;
const OFF_SCREEN = 10n ** 9n;
const CLOSEST_FIT = SIZES.indexOf(24);
const LOOSEST = 5; // times the size of a pattern that a view may be, and still count as fitted
const MARGIN = 48; // pixels that are fetched beyond each edge, for a pan to move into
const MOST_COLUMNS = 8192;
const MOST_ROWS = 4096;
export const ORIGIN = { x: 0n, y: 0n, width: 1n, height: 1n };

export class Camera {
  x = 0n; // of the middle, in parts
  y = 0n;
  zoom = SIZES.indexOf(16);
  width = 0;
  height = 0;

  get level() {
    return Math.max(0, -this.zoom);
  }

  /** Pixels for each square of that level. */
  get size() {
    return SIZES[Math.max(0, this.zoom)];
  }

  /** Parts in a pixel. */
  get #pixel() {
    return (PARTS / BigInt(this.size)) << BigInt(this.level);
  }

  /** The top-left corner of a cell. @param {Cell} cell @returns {Point} */
  toScreen(cell) {
    const pixel = this.#pixel;
    /** @type {(at: bigint, middle: bigint, side: number) => number} */
    const along = (at, middle, side) =>
      Number(clamped(floorDivide(at * PARTS, pixel) - floorDivide(middle, pixel), OFF_SCREEN)) +
      (side >> 1);
    return { x: along(cell.x, this.x, this.width), y: along(cell.y, this.y, this.height) };
  }

  /** Where a box is on the screen. It is at least a pixel each way. @param {Box} box */
  toRectangle(box) {
    const { x, y } = this.toScreen(box);
    const far = this.toScreen({ x: box.x + box.width, y: box.y + box.height });
    return { x, y, width: Math.max(1, far.x - x), height: Math.max(1, far.y - y) };
  }

  /** @param {Point} point @returns {Cell} */
  cellAt(point) {
    const pixel = this.#pixel;
    /** @type {(at: number, middle: bigint, side: number) => bigint} */
    const along = (at, middle, side) =>
      floorDivide(
        (floorDivide(middle, pixel) + BigInt(Math.floor(at) - (side >> 1))) * pixel,
        PARTS,
      );
    return { x: along(point.x, this.x, this.width), y: along(point.y, this.y, this.height) };
  }

  /** @returns {Point} */
  get middle() {
    return { x: this.width >> 1, y: this.height >> 1 };
  }

  /** The cells on the screen. @returns {Box} */
  get box() {
    const first = this.cellAt({ x: 0, y: 0 });
    const last = this.cellAt({ x: this.width - 1, y: this.height - 1 });
    return { ...first, width: last.x - first.x + 1n, height: last.y - first.y + 1n };
  }

  /** The squares to ask Python for. */
  get window() {
    return {
      ...this.cellAt({ x: -MARGIN, y: -MARGIN }),
      level: this.level,
      columns: Math.min(Math.ceil((this.width + 2 * MARGIN) / this.size) + 1, MOST_COLUMNS),
      rows: Math.min(Math.ceil((this.height + 2 * MARGIN) / this.size) + 1, MOST_ROWS),
    };
  }

  /** Move by some pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.x = clamped(this.x + BigInt(Math.round(dx)) * this.#pixel, FARTHEST);
    this.y = clamped(this.y + BigInt(Math.round(dy)) * this.#pixel, FARTHEST);
  }

  /** Zoom about a point of the screen. @param {number} steps @param {Point} point */
  zoomBy(steps, point = this.middle) {
    const [dx, dy] = [Math.floor(point.x) - this.middle.x, Math.floor(point.y) - this.middle.y];
    this.pan(dx, dy);
    this.zoom = Math.min(Math.max(this.zoom + steps, LEAST_ZOOM), SIZES.length - 1);
    this.pan(-dx, -dy);
  }

  /** @param {number} size pixels for each cell */
  setSize(size) {
    this.zoom = SIZES.indexOf(size);
  }

  /** @param {Box} box */
  centre(box) {
    this.x = box.x * PARTS + (box.width * PARTS) / 2n;
    this.y = box.y * PARTS + (box.height * PARTS) / 2n;
  }

  /** @param {Box} box */
  fit(box) {
    const [across, down] = [this.width, this.height].map((side) =>
      BigInt(Math.max(8, Math.floor(side * 0.94))),
    );
    const cells = [box.width / across, box.height / down].map(bitLength);
    this.centre(box);
    this.zoom = Math.max(...cells) > 1 ? 1 - Math.max(...cells) : CLOSEST_FIT;
    while (box.width * PARTS > across * this.#pixel || box.height * PARTS > down * this.#pixel)
      this.zoom--;
    this.zoom = Math.max(this.zoom, LEAST_ZOOM);
  }

  /** Whether all of a box is on the screen. @param {Box} box */
  showsAll(box) {
    const { x, y, width, height } = this.toRectangle(box);
    return x >= 0 && y >= 0 && x + width <= this.width && y + height <= this.height;
  }

  /** Whether a box is all on the screen, and is not tiny there. @param {Box} box */
  isWellFitted(box) {
    const { width, height } = this.toRectangle(box);
    const isLarge = LOOSEST * width > this.width || LOOSEST * height > this.height;
    return this.showsAll(box) && (isLarge || this.zoom >= CLOSEST_FIT - 4);
  }

  /** Whether more than a speck of a box is on the screen. @param {Box} box */
  showsSome(box) {
    const { x, y, width, height } = this.toRectangle(box);
    const overlaps = x + width > 0 && y + height > 0 && x < this.width && y < this.height;
    return overlaps && (!this.level || Math.max(width, height) > 2);
  }

  /** The scale as Golly writes it, cells:pixels. */
  get scale() {
    if (!this.level) return `1:${this.size}`;
    return this.level > 10 ? `2^${this.level}:1` : `${2 ** this.level}:1`;
  }
}

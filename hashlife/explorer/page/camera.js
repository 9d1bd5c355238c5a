// What part of the plane is on the screen. It is exact at any distance.

import { bitLength, clamped, floorDivide } from "./numbers.js";
import { TILINGS } from "./tilings.js";

/** Pixels for each cell, at each zoom from 0. At zoom -n, a pixel is 2^n cells. */
const SIZES = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
/** Places are counted in this many parts of a cell, which every size divides. */
const PARTS = 192n;
const LIMIT_LOG2 = 16384;
const FARTHEST = (PARTS << BigInt(LIMIT_LOG2)) - PARTS;
const LEAST_ZOOM = 8 - LIMIT_LOG2;
const OFF_SCREEN = 10n ** 9n;
const SMALLEST_SHAPE = 10; // pixels in the height of a row of hexagons or triangles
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
  tiling = TILINGS.square;
  #parity = 0n;
  #shear = 0n; // in parts, as is the next
  #row = PARTS;

  /** Take a rule's shape of cells, and keep the same cell in the middle. @param {About} about */
  setTiling({ tiling, parity }) {
    const [middle, isSame] = [this.cellAt(this.middle), this.tiling === TILINGS[tiling]];
    this.tiling = TILINGS[tiling];
    this.#parity = BigInt(parity);
    this.#shear = BigInt(this.tiling.shear * Number(PARTS));
    this.#row = BigInt(this.tiling.rowHeight * Number(PARTS));
    if (!isSame) this.centre({ ...ORIGIN, ...middle });
  }

  /** Whether cells are hexagons or triangles, and are large enough to be drawn so. */
  get showsShapes() {
    return this.tiling !== TILINGS.square && this.size * this.tiling.rowHeight >= SMALLEST_SHAPE;
  }

  /** @param {Cell} cell */
  isOdd({ x, y }) {
    return Boolean((x + y + this.#parity) & 1n);
  }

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

  /** Where the top-left corner of a cell is, in parts. @param {Cell} cell */
  #toParts({ x, y }) {
    return { x: x * PARTS - y * this.#shear, y: y * this.#row };
  }

  /** The rectangle that holds a box, in parts. @param {Box} box @returns {Box} */
  #extent({ x, y, width, height }) {
    const corner = { x: this.#toParts({ x, y: y + height }).x, y: y * this.#row };
    return { ...corner, width: width * PARTS + height * this.#shear, height: height * this.#row };
  }

  /** @param {Cell} place in parts @returns {Point} */
  #toPixels(place) {
    const pixel = this.#pixel;
    /** @type {(at: bigint, middle: bigint, side: number) => number} */
    const along = (at, middle, side) =>
      Number(clamped(floorDivide(at, pixel) - floorDivide(middle, pixel), OFF_SCREEN)) +
      (side >> 1);
    return { x: along(place.x, this.x, this.width), y: along(place.y, this.y, this.height) };
  }

  /** The top-left corner of a cell. @param {Cell} cell */
  toScreen(cell) {
    return this.#toPixels(this.#toParts(cell));
  }

  /** Which way a displacement goes on the screen. @param {number} dx @param {number} dy @returns {Point} */
  direction(dx, dy) {
    return { x: dx - dy * this.tiling.shear, y: dy * this.tiling.rowHeight };
  }

  /** The rectangle that holds a box on the screen. It is at least a pixel each way. @param {Box} box */
  toRectangle(box) {
    const extent = this.#extent(box);
    const { x, y } = this.#toPixels(extent);
    const far = this.#toPixels({ x: extent.x + extent.width, y: extent.y + extent.height });
    return { x, y, width: Math.max(1, far.x - x), height: Math.max(1, far.y - y) };
  }

  /** @param {Point} point @returns {Cell} */
  cellAt(point) {
    const pixel = this.#pixel;
    /** @type {(at: number, middle: bigint, side: number) => bigint} */
    const along = (at, middle, side) =>
      (floorDivide(middle, pixel) + BigInt(Math.floor(at) - (side >> 1))) * pixel;
    const place = { x: along(point.x, this.x, this.width), y: along(point.y, this.y, this.height) };
    const y = floorDivide(place.y, this.#row);
    const x = floorDivide(place.x + y * this.#shear, PARTS);
    const corner = this.#toParts({ x, y });
    const [dx, dy] = this.tiling.cellAt(
      Number(place.x - corner.x) / Number(PARTS),
      Number(place.y - corner.y) / Number(this.#row),
      this.isOdd({ x, y }),
    );
    return { x: x + BigInt(dx), y: y + BigInt(dy) };
  }

  /** @returns {Point} */
  get middle() {
    return { x: this.width >> 1, y: this.height >> 1 };
  }

  /** A box of the cells on the screen, and within a margin of pixels around it. @returns {Box} */
  box(margin = 0) {
    const first = this.cellAt({ x: -margin, y: -margin });
    const last = this.cellAt({ x: this.width - 1 + margin, y: this.height - 1 + margin });
    return { ...first, width: last.x - first.x + 1n, height: last.y - first.y + 1n };
  }

  /** The squares to ask Python for. */
  get window() {
    const { x, y, width, height } = this.box(this.showsShapes ? MARGIN + 2 * this.size : MARGIN);
    const [columns, rows] = [width, height].map((side) => Number(side >> BigInt(this.level)) + 2);
    const most = { columns: Math.min(columns, MOST_COLUMNS), rows: Math.min(rows, MOST_ROWS) };
    return { x, y, level: this.level, ...most };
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
    const { x, y, width, height } = this.#extent(box);
    this.x = x + width / 2n;
    this.y = y + height / 2n;
  }

  /** @param {Box} box */
  fit(box) {
    const [across, down] = [this.width, this.height].map((side) =>
      BigInt(Math.max(8, Math.floor(side * 0.94))),
    );
    const { width, height } = this.#extent(box);
    const cells = [width / PARTS / across, height / PARTS / down].map(bitLength);
    this.centre(box);
    this.zoom = Math.max(...cells) > 1 ? 1 - Math.max(...cells) : CLOSEST_FIT;
    while (width > across * this.#pixel || height > down * this.#pixel) this.zoom--;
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

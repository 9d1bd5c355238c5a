// The shapes of cells, and where they lie. Lengths are in the distance between cells of a row.
// A triangle whose x + y is odd, counting a grid's `parity`, points up.

/**
 * @typedef {object} Tiling
 * @property {number} shear how far left each row lies from the row above
 * @property {number} rowHeight
 * @property {(isOdd: boolean) => number[][]} corners from the centre, in cells across and rows down
 * @property {(across: number, down: number, isOdd: boolean) => number[]} cellAt takes a point from
 *   a cell's corner, and gives the step from that cell to the one that is really there
 */

const STEPS = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => [dx, dy]));
const HEXAGON = [0, 1, 1, 0, -1, -1].map((x, n) => [x / 2, [-2, -1, 1, 2, 1, -1][n] / 3]);
const SQUARE = [-1, 1, 1, -1].map((x, n) => [x / 2, n < 2 ? -0.5 : 0.5]);
const TRIANGLES = [0.5, -0.5].map((tip) => [0, 1, -1].map((x) => [x, x ? -tip : tip]));

/** @type {Record<About["tiling"], Tiling>} */
export const TILINGS = {
  square: { shear: 0, rowHeight: 1, corners: () => SQUARE, cellAt: () => [0, 0] },
  hexagonal: {
    shear: 1 / 2,
    rowHeight: 7 / 8,
    corners: () => HEXAGON,
    cellAt(across, down) {
      const distance = (/** @type {number[]} */ [dx, dy]) =>
        (dx + 0.25 - dy / 2 - across) ** 2 + 0.75 * (dy + 0.5 - down) ** 2;
      return STEPS.reduce((best, step) => (distance(step) < distance(best) ? step : best));
    },
  },
  triangular: {
    shear: 0,
    rowHeight: 7 / 4,
    corners: (isOdd) => TRIANGLES[Number(isOdd)],
    cellAt(across, down, isOdd) {
      const isBeside = Math.abs(across - 0.5) > (isOdd ? down : 1 - down);
      return [isBeside ? Math.sign(across - 0.5) : 0, 0];
    },
  },
};

/**
 * Draw a cell's outline on a new path, whose units are columns and rows.
 * @param {CanvasPath} path @param {Tiling} tiling @param {number} column @param {number} row @param {boolean} isOdd
 */
export function traceCell(path, tiling, column, row, isOdd) {
  for (const [across, down] of tiling.corners(isOdd))
    path.lineTo(column + 0.5 + across + down * tiling.shear, row + 0.5 + down);
}

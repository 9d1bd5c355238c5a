// One frame from Python. It is drawn wherever the camera has got to, until the next one comes.

import { floorDivide } from "./numbers.js";
import { traceCell } from "./tilings.js";

/** @import { Camera } from "./camera.js" */

const FEW_BYTES = 4000; // of a frame whose specks would be lost, if they were not drawn bolder
const FARTHEST_RESCALING = 12; // levels
const MOST_SHAPES = 1_000_000;

export class Picture {
  #canvas = document.createElement("canvas");
  /** @type {ImageData | null} */
  #image = null;
  #bytes = new Uint8Array(0); // of the cells
  #spare = new Uint8Array(0); // for any other layer
  #frame = { x: 0n, y: 0n, level: 0, columns: 0, rows: 0, isEmpty: true };

  /** Decode a frame, each layer over the last. @param {Frame} frame @param {Bytes} data @param {Record<Layer, Uint32Array>} palettes */
  load(frame, data, palettes) {
    const { columns, rows, layers, sizes } = frame;
    this.#frame = { ...frame, x: BigInt(frame.x), y: BigInt(frame.y), isEmpty: !sizes.length };
    if (!sizes.length) return;
    if (this.#image?.width !== columns || this.#image.height !== rows) {
      this.#image = new ImageData(columns, rows);
      this.#bytes = new Uint8Array(columns * rows);
      this.#spare = new Uint8Array(columns * rows);
      Object.assign(this.#canvas, { width: columns, height: rows });
    }
    const pixels = new Uint32Array(this.#image.data.buffer).fill(0);
    let rest = data;
    for (const [n, layer] of layers.entries()) {
      const bytes = (layer === "cells" ? this.#bytes : this.#spare).fill(0);
      unpack(rest, palettes[layer], pixels, bytes);
      const isFew = sizes[n] - pixels.length / 64 < FEW_BYTES;
      if (frame.level && isFew && layer !== "envelope") thicken(pixels, bytes, columns);
      rest = rest.subarray(sizes[n]);
    }
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Camera} camera */
  draw(pen, camera) {
    const { level, isEmpty } = this.#frame;
    if (isEmpty || Math.abs(level - camera.level) > FARTHEST_RESCALING) return;
    const { x, y } = camera.toScreen(this.#frame);
    const [size, down] = [camera.size * 2 ** (level - camera.level), camera.direction(0, 1)];
    pen.save();
    pen.transform(size, 0, size * down.x, size * down.y, x, y);
    pen.imageSmoothingEnabled = size * down.y < 1;
    if (camera.showsShapes && !level) this.#drawShapes(pen, camera);
    else pen.drawImage(this.#canvas, 0, 0);
    pen.restore();
  }

  /** Draw hexagons or triangles, with a pen that counts in cells. @param {CanvasRenderingContext2D} pen @param {Camera} camera */
  #drawShapes(pen, camera) {
    const { columns, rows } = this.#frame;
    if (!this.#image || columns * rows > MOST_SHAPES) return; // A closer frame is on its way.
    const pixels = new Uint32Array(this.#image.data.buffer);
    const isFirstOdd = Number(camera.isOdd(this.#frame));
    let last = 0;
    const { a: size, c: lean, d: height, e: left, f: top } = pen.getTransform();
    const { canvas } = pen;
    for (let at = 0; at < pixels.length; at++) {
      const column = at % columns;
      const row = (at - column) / columns;
      const [x, y] = [left + column * size + row * lean, top + row * height];
      const isSeen =
        x > -2 * size && x < canvas.width + size && y > -2 * height && y < canvas.height + height;
      if (!(pixels[at] && isSeen)) continue;
      if (pixels[at] !== last)
        pen.fillStyle = `rgb(${this.#image.data.subarray(4 * at, 4 * at + 3)})`;
      last = pixels[at];
      pen.beginPath();
      traceCell(pen, camera.tiling, column, row, (column + row + isFirstOdd) % 2 === 1);
      pen.fill();
    }
  }

  /** The byte of the square that has a cell. @param {Cell} cell */
  at(cell) {
    const { x, y, level, columns, rows, isEmpty } = this.#frame;
    const [column, row] = [cell.x - x, cell.y - y].map((offset) =>
      floorDivide(offset, 1n << BigInt(level)),
    );
    const isInside = !isEmpty && column >= 0n && row >= 0n && column < columns && row < rows;
    return isInside ? this.#bytes[Number(row) * columns + Number(column)] : 0;
  }
}

/**
 * Decode one image, which has a bit for each run of 8 bytes, and then those runs that are not all 0.
 * @param {Bytes} data @param {Uint32Array} palette @param {Uint32Array} pixels @param {Bytes} bytes
 */
function unpack(data, palette, pixels, bytes) {
  const flags = Math.ceil(pixels.length / 64);
  for (let flag = 0, next = flags; flag < flags; flag++) {
    for (let bits = data[flag], first = 64 * flag; bits; bits >>= 1, first += 8) {
      for (let at = first; bits & 1 && at < first + 8; at++) {
        bytes[at] = data[next++];
        if (bytes[at]) pixels[at] = palette[bytes[at]];
      }
    }
  }
}

/** Draw each pixel as 2x2. @param {Uint32Array} pixels @param {Bytes} bytes @param {number} columns */
function thicken(pixels, bytes, columns) {
  const runs = new Uint32Array(bytes.buffer);
  for (let run = 0; run < runs.length; run++) {
    for (let at = 4 * run; runs[run] && at < 4 * run + 4; at++) {
      const right = (at + 1) % columns ? 1 : 0;
      for (const other of bytes[at] ? [at + right, at + columns, at + columns + right] : []) {
        if (!bytes[other]) pixels[other] = pixels[at];
      }
    }
  }
}

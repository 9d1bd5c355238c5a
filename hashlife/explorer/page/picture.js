// One frame from Python. It is drawn wherever the camera has got to, until the next one comes.

import { floorDivide } from "./numbers.js";

/** @import { Camera } from "./camera.js" */

const FARTHEST_RESCALING = 12; // levels

export class Picture {
  #canvas = document.createElement("canvas");
  /** @type {ImageData | null} */
  #image = null;
  #bytes = new Uint8Array(0);
  #frame = { x: 0n, y: 0n, level: 0, columns: 0, rows: 0, layers: 0 };

  /** @param {Bytes} deflated */
  static async inflate(deflated) {
    const stream = new DecompressionStream("deflate");
    const writer = stream.writable.getWriter();
    const [buffer] = await Promise.all([
      new Response(stream.readable).arrayBuffer(),
      writer.write(deflated),
      writer.close(),
    ]);
    return new Uint8Array(buffer);
  }

  /** @param {Frame} frame @param {Bytes} bytes @param {Uint32Array[]} palettes */
  take(frame, bytes, [cells, trail]) {
    const { columns, rows, layers } = frame;
    this.#frame = { ...frame, x: BigInt(frame.x), y: BigInt(frame.y) };
    this.#bytes = bytes;
    if (!layers) return;
    if (this.#image?.width !== columns || this.#image.height !== rows) {
      this.#image = new ImageData(columns, rows);
      Object.assign(this.#canvas, { width: columns, height: rows });
    }
    const pixels = new Uint32Array(this.#image.data.buffer);
    const count = pixels.length;
    for (let at = 0; at < count; at++) pixels[at] = cells[bytes[at]];
    for (let at = 0; layers > 1 && at < count; at++)
      if (!bytes[at]) pixels[at] = trail[bytes[count + at]];
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Camera} camera */
  draw(pen, camera) {
    const { level, columns, rows, layers } = this.#frame;
    if (!layers || Math.abs(level - camera.level) > FARTHEST_RESCALING) return;
    const { x, y } = camera.toScreen(this.#frame);
    const size = camera.size * 2 ** (level - camera.level);
    pen.imageSmoothingEnabled = size < 1;
    pen.drawImage(this.#canvas, x, y, columns * size, rows * size);
  }

  /** The byte of the square that has a cell. @param {Cell} cell */
  at(cell) {
    const { x, y, level, columns, rows, layers } = this.#frame;
    const [column, row] = [cell.x - x, cell.y - y].map((offset) =>
      floorDivide(offset, 1n << BigInt(level)),
    );
    const isInside = layers && column >= 0n && row >= 0n && column < columns && row < rows;
    return isInside ? this.#bytes[Number(row) * columns + Number(column)] : 0;
  }
}

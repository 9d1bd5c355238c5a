// The overlay that outlines ships, draws their lanes, and labels them.

import { brief, decodeBox } from "./numbers.js";

/** @import { Camera } from "./camera.js" */
/** @import { Colours } from "./colours.js" */
/** @typedef {Point & { width: number, height: number }} Rectangle */

const LABEL_HEIGHT = 14;
const GAP = 8;

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Ship[]} ships @param {Colours} colours */
export function drawShips(pen, camera, ships, colours) {
  /** The last ship on each lane. @type {Map<string, { place: Rectangle, way: Point, name: string }>} */
  const lanes = new Map();
  const outlines = new Path2D();
  for (const ship of ships) {
    const box = /** @type {Box} */ (decodeBox(ship.box));
    const [place, way] = [camera.toRectangle(box), camera.direction(...ship.displacement)];
    const name = ship.lane === null ? ship.kind : `${ship.kind}, lane ${brief(ship.lane, 9)}`;
    const key = `${ship.kind} ${ship.lane ?? ship.box}`;
    const other = lanes.get(key)?.place;
    const isLast = !other || (place.x - other.x) * way.x + (place.y - other.y) * way.y < 0;
    if (isLast && camera.showsAll(box)) lanes.set(key, { place, way, name });
    outlines.rect(place.x - 1.5, place.y - 1.5, place.width + 4, place.height + 4);
  }
  Object.assign(pen, { font: "12px system-ui, sans-serif", textBaseline: "top" });
  pen.fillStyle = pen.strokeStyle = colours.lane;
  pen.stroke(outlines);
  pen.strokeStyle = colours.faintLane;
  /** @type {Rectangle[]} */
  const labels = [];
  for (const { place, way, name } of lanes.values()) {
    const [x, y] = [place.x + place.width / 2, place.y + place.height / 2];
    const length = (camera.width + camera.height) / (Math.hypot(way.x, way.y) || 1);
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(x + way.x * length, y + way.y * length);
    pen.stroke();
    const label = placesBeside(place, pen.measureText(name).width).find(
      (each) => isOnScreen(each, camera) && !labels.some((other) => overlap(each, other)),
    );
    if (!label) continue; // A click on the ship still tells its lane.
    labels.push(label);
    pen.fillText(name, label.x, label.y);
  }
}

/** The places for a label, from the best. @param {Rectangle} ship @param {number} width */
function placesBeside(ship, width) {
  const ys = [ship.y, ship.y - LABEL_HEIGHT, ship.y + ship.height];
  const xs = [ship.x + ship.width + GAP, ship.x - GAP - width];
  return ys.flatMap((y) => xs.map((x) => ({ x, y, width, height: LABEL_HEIGHT })));
}

/** @param {Rectangle} place @param {Camera} camera */
function isOnScreen({ x, y, width, height }, camera) {
  return x >= 0 && y >= 0 && x + width <= camera.width && y + height <= camera.height;
}

/** @param {Rectangle} a @param {Rectangle} b */
function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

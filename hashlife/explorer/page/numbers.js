// Whole numbers of any size. Only what is measured in pixels ever becomes a float.

/** @param {bigint} a @param {bigint} b which is positive */
export function floorDivide(a, b) {
  return (a < 0n ? a - b + 1n : a) / b;
}

/** @param {bigint} value @param {bigint} bound */
export function clamped(value, bound) {
  return value > bound ? bound : value < -bound ? -bound : value;
}

/** The share that `part` is of `whole`, to a millionth. @param {bigint} part @param {bigint} whole */
export function share(part, whole) {
  return whole ? Number(clamped((part * 1_000_000n) / whole, 10n ** 12n)) / 1e6 : 0;
}

/** @param {bigint} value which is positive */
export function bitLength(value) {
  return value.toString(2).length;
}

/** Every digit, with commas. @param {bigint | Digits} value */
export function grouped(value) {
  return BigInt(value).toLocaleString("en-US");
}

/** A number in full if it is short, and otherwise its first digits. @param {bigint | Digits} value */
export function brief(value, mostDigits = 21) {
  const digits = `${value}`.replace("-", "");
  const sign = `${value}`.startsWith("-") ? "-" : "";
  if (digits.length <= mostDigits) return grouped(value);
  return `${sign}${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
}

/** As `brief`, with the last digits too, which tell a cell from the next. @param {bigint} value */
export function briefWithEnd(value) {
  return brief(value, 12).replace(/\d(?=e)/, `…${`${value}`.slice(-4)}`);
}

/** @param {EncodedBox | null | undefined} encoded @returns {Box | null} */
export function decodeBox(encoded) {
  if (!encoded) return null;
  const [x, y, width, height] = encoded.map(BigInt);
  return { x, y, width, height };
}

/** @param {Box} box */
export function encodeBox({ x, y, width, height }) {
  return [x, y, width, height];
}

/** The box that has two cells at opposite corners. @param {Cell} a @param {Cell} b @returns {Box} */
export function spanning(a, b) {
  const [x, right] = a.x < b.x ? [a.x, b.x] : [b.x, a.x];
  const [y, bottom] = a.y < b.y ? [a.y, b.y] : [b.y, a.y];
  return { x, y, width: right - x + 1n, height: bottom - y + 1n };
}

/** @param {Box} a @param {Box} b @returns {Box | null} */
export function intersection(a, b) {
  const [x, y] = [a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y];
  const least = (/** @type {bigint[]} */ ...[p, q]) => (p < q ? p : q);
  const width = least(a.x + a.width, b.x + b.width) - x;
  const height = least(a.y + a.height, b.y + b.height) - y;
  return width > 0n && height > 0n ? { x, y, width, height } : null;
}

/** @param {Box | null} box @param {Cell} cell */
export function holds(box, { x, y }) {
  return Boolean(
    box && x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height,
  );
}

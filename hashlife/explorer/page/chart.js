// The live cells against time. A click goes to that generation, and a drag zooms in on a span.

import { THEMES } from "./colours.js";
import { element, group, iconButton, setText } from "./dom.js";
import { bitLength, brief, share } from "./numbers.js";

/** @import { Explorer } from "./explorer.js" */
/** @typedef {{ generation: bigint, population: bigint }} Reading */

const LEAST_POWER = 8;
const INTERVALS = 2 ** LEAST_POWER;
const GREATEST_POWER = 16384;
const POLL_MILLISECONDS = 100;
const PADDING = 6;
const SHORTEST_DRAG = 3; // intervals

/** @type {(pair: [Digits, Digits]) => Reading} */
const reading = ([generation, count]) => ({
  generation: BigInt(generation),
  population: BigInt(count),
});

export class Chart {
  #canvas = element("canvas", { ariaLabel: "Population against time" });
  #caption = element("span");
  #explorer;
  /** The chart spans 2^power generations, from so many after the first. */
  #start = 0n;
  #power = LEAST_POWER;
  #moment = "";
  /** @type {Reading[]} */
  #points = [];
  /** Of every generation in the span, if they have all been looked at. @type {Reading | null} */
  #peak = null;
  #error = "";
  #asked = "";
  #isAsking = false;
  /** @type {number | null} */
  #hovered = null;
  /** Where a drag began. @type {number | null} */
  #pressed = null;

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.#explorer = explorer;
    const shorter = iconButton("Chart half the time", "zoomIn", () => this.#stretch(-1));
    const longer = iconButton("Chart twice the time", "zoomOut", () => this.#stretch(1));
    const head = group("row", this.#caption, group("gap"), longer, shorter);
    this.root = group("chart", head, this.#canvas);
    this.#canvas.onpointermove = (event) => this.#hover(this.#indexAt(event));
    this.#canvas.onpointerleave = () => this.#hover(null);
    this.#canvas.onpointerdown = (event) => {
      if (event.button) return;
      this.#canvas.setPointerCapture(event.pointerId);
      this.#pressed = this.#indexAt(event);
    };
    this.#canvas.onpointerup = (event) => this.#release(this.#indexAt(event));
  }

  get isSettled() {
    return !this.#isAsking;
  }

  get #span() {
    return 1n << BigInt(this.#power);
  }

  get #elapsed() {
    const { look } = this.#explorer;
    return look ? BigInt(look.generation) - BigInt(look.first) : 0n;
  }

  /** @param {MouseEvent} event */
  #indexAt(event) {
    const across = (event.offsetX - PADDING) / (this.#canvas.clientWidth - 2 * PADDING);
    return Math.round(Math.min(Math.max(across, 0), 1) * INTERVALS);
  }

  /** @param {number | null} index */
  #hover(index) {
    this.#hovered = index;
    this.#explorer.onChange();
  }

  /** @param {number} index */
  #release(index) {
    if (this.#pressed === null) return;
    const [first, last] = [this.#pressed, index].sort((a, b) => a - b);
    const interval = this.#span / BigInt(INTERVALS);
    const middle = this.#start + (BigInt(first + last) * interval) / 2n;
    this.#pressed = null;
    if (last - first >= SHORTEST_DRAG)
      this.#show(middle, bitLength(BigInt(last - first) * interval - 1n));
    else if (this.#points[index])
      this.#explorer.jump("go", { generation: this.#points[index].generation });
  }

  /** Zoom about the present generation, or if that is out of view, the middle. @param {number} steps */
  #stretch(steps) {
    const middle = this.#showsPresent ? this.#elapsed : this.#start + this.#span / 2n;
    this.#show(middle, this.#power + steps);
  }

  get #showsPresent() {
    return this.#start <= this.#elapsed && this.#elapsed <= this.#start + this.#span;
  }

  /** @param {bigint} middle @param {number} power */
  #show(middle, power) {
    this.#power = Math.min(Math.max(power, LEAST_POWER), GREATEST_POWER);
    const start = middle - this.#span / 2n;
    this.#start = start > 0n ? start - (start % (this.#span / BigInt(INTERVALS))) : 0n;
    this.#explorer.onChange();
  }

  /** Keep the present in view. A chart from the start grows, and one of a late span moves. */
  #follow() {
    if (!this.#elapsed) this.#show(0n, LEAST_POWER);
    else if (this.#showsPresent) return;
    else if (this.#start) this.#show(this.#elapsed, this.#power);
    else this.#show(0n, bitLength(this.#elapsed - 1n));
  }

  update() {
    const { look, settings } = this.#explorer;
    this.root.hidden = !settings.chart;
    if (!settings.chart || !look) return;
    const moment = `${look.generation} ${look.openCount} ${look.setCount}`;
    if (moment !== this.#moment) this.#follow();
    this.#moment = moment;
    this.#ask(look);
    this.#paint();
    setText(this.#caption, this.#words(look));
  }

  /** @param {Look} look */
  async #ask(look) {
    const [explorer, power, start] = [
      this.#explorer,
      this.#power,
      BigInt(look.first) + this.#start,
    ];
    const key = `${look.originsRevision} ${start} ${power}`;
    if (this.#isAsking || this.#asked === key) return;
    this.#isAsking = true;
    this.#asked = key;
    try {
      /** @type {Series} */
      const series = await explorer.link.ask("chart", { start, power });
      if (series.points.length || !series.pending) this.#points = series.points.map(reading);
      this.#peak = series.peak && reading(series.peak);
      this.#error = series.chartError ?? "";
      if (series.pending) {
        this.#asked = "";
        explorer.onChange();
        await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      }
    } catch (error) {
      explorer.fail(error);
    }
    this.#isAsking = false;
    explorer.onChange();
  }

  get #highest() {
    const counts = [this.#peak ?? [], this.#points].flat().map((each) => each.population);
    return counts.reduce((most, count) => (count > most ? count : most), 0n);
  }

  #paint() {
    const [canvas, points, colours] = [this.#canvas, this.#points, THEMES[this.#explorer.theme]];
    const { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    const highest = this.#highest;
    /** @type {(along: number) => number} */
    const xOf = (along) => PADDING + along * (width - 2 * PADDING);
    for (const [n, { population }] of points.entries())
      pen.lineTo(xOf(n / INTERVALS), height - 1 - share(population, highest) * (height - PADDING));
    Object.assign(pen, { strokeStyle: colours.accent, fillStyle: colours.wash });
    Object.assign(pen, { lineWidth: 1.25, lineJoin: "round" });
    pen.stroke();
    pen.lineTo(xOf((points.length - 1) / INTERVALS), height);
    pen.lineTo(xOf(0), height);
    pen.fill();
    if (this.#hovered !== null) {
      const [from, to] = [this.#pressed ?? this.#hovered, this.#hovered].map((n) =>
        xOf(n / INTERVALS),
      );
      pen.fillRect(from, 0, to - from, height);
      pen.fillStyle = colours.accent;
      pen.fillRect(to, 0, 1, height);
    }
    pen.fillStyle = colours.lane;
    pen.fillRect(xOf(share(this.#elapsed - this.#start, this.#span)) - 1, 0, 2, height);
  }

  /** @param {Look} look */
  #words(look) {
    const what = look.live === null ? "Population" : "Live cells";
    const [point, peak] = [this.#points[this.#hovered ?? -1], this.#peak];
    if (point)
      return `${what} in generation ${brief(point.generation)}: ${brief(point.population)}`;
    if (this.#error) return this.#error;
    const from = BigInt(look.first) + this.#start;
    const span = `${what} for ${brief(this.#span, 12)} generations from ${brief(from)}`;
    const done = Math.floor((100 * this.#points.length) / INTERVALS);
    if (done < 100) return `${span}: ${done}% done`;
    if (peak) return `${span}: a peak of ${brief(peak.population)} at ${brief(peak.generation)}`;
    const every = brief(this.#span / BigInt(INTERVALS), 12);
    return `${span}, sampled every ${every}: the highest sample is ${brief(this.#highest, 12)}`;
  }
}

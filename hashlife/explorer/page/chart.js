// The population against time. A click goes to that generation.

import { THEMES } from "./colours.js";
import { element, group, iconButton, setText } from "./dom.js";
import { bitLength, brief, share } from "./numbers.js";

/** @import { Explorer } from "./explorer.js" */

const LEAST_POWER = 8;
const INTERVALS = 2 ** LEAST_POWER;
const GREATEST_POWER = 16384;
const POLL_MILLISECONDS = 100;
const PADDING = 6;

export class Chart {
  #canvas = element("canvas", { ariaLabel: "Population against time" });
  #caption = element("span");
  #explorer;
  /** The chart spans 2^power generations. That grows to hold the present one. */
  #power = LEAST_POWER;
  #moment = "";
  /** @type {{ generation: bigint, population: bigint }[]} */
  #points = [];
  #error = "";
  #asked = "";
  #isAsking = false;
  /** @type {number | null} */
  #hovered = null;

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.#explorer = explorer;
    const shorter = iconButton("Chart half the time", "minus", () => this.#stretch(-1));
    const longer = iconButton("Chart twice the time", "plus", () => this.#stretch(1));
    const head = group("row", this.#caption, group("gap"), shorter, longer);
    this.root = group("chart", head, this.#canvas);
    this.#canvas.onpointermove = (event) => this.#hover(this.#indexAt(event));
    this.#canvas.onpointerleave = () => this.#hover(null);
    this.#canvas.onclick = (event) => {
      const point = this.#points[this.#indexAt(event)];
      if (point) explorer.pauseAndRun("go", { generation: point.generation });
    };
  }

  get isSettled() {
    return !this.#isAsking;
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

  /** @param {number} steps */
  #stretch(steps) {
    this.#power = Math.min(Math.max(this.#power + steps, LEAST_POWER), GREATEST_POWER);
    this.#explorer.onChange();
  }

  update() {
    const { look, settings } = this.#explorer;
    this.root.hidden = !settings.chart;
    if (!settings.chart || !look) return;
    const elapsed = BigInt(look.generation) - BigInt(look.first);
    const moment = `${look.generation} ${look.openCount} ${look.setCount}`;
    if (moment !== this.#moment) {
      this.#power = elapsed ? Math.max(this.#power, bitLength(elapsed - 1n)) : LEAST_POWER;
    }
    this.#moment = moment;
    this.#ask();
    this.#paint(share(elapsed, 1n << BigInt(this.#power)));
  }

  async #ask() {
    const [explorer, power] = [this.#explorer, this.#power];
    const key = `${explorer.look?.originsRevision} ${power}`;
    if (this.#isAsking || this.#asked === key) return;
    this.#isAsking = true;
    this.#asked = key;
    try {
      /** @type {Series} */
      const { points, pending, chartError } = await explorer.link.ask("chart", { power });
      if (points.length || !pending) {
        this.#points = points.map(([generation, count]) => ({
          generation: BigInt(generation),
          population: BigInt(count),
        }));
      }
      this.#error = chartError ?? "";
      if (pending) {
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

  /** @param {number} present how far along the present generation is */
  #paint(present) {
    const [canvas, points, colours] = [this.#canvas, this.#points, THEMES[this.#explorer.theme]];
    const { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    let peak = 0n;
    for (const { population } of points) if (population > peak) peak = population;
    /** @type {(along: number) => number} */
    const xOf = (along) => PADDING + along * (width - 2 * PADDING);
    for (const [n, { population }] of points.entries())
      pen.lineTo(xOf(n / INTERVALS), height - 1 - share(population, peak) * (height - PADDING));
    Object.assign(pen, { strokeStyle: colours.accent, fillStyle: colours.wash });
    Object.assign(pen, { lineWidth: 1.25, lineJoin: "round" });
    pen.stroke();
    pen.lineTo(xOf((points.length - 1) / INTERVALS), height);
    pen.lineTo(xOf(0), height);
    pen.fill();
    pen.fillStyle = colours.lane;
    pen.fillRect(xOf(present) - 1, 0, 2, height);

    const point = this.#hovered === null ? null : points[this.#hovered];
    pen.fillStyle = colours.accent;
    if (point) pen.fillRect(xOf((this.#hovered ?? 0) / INTERVALS), 0, 1, height);
    const done = Math.floor((100 * points.length) / INTERVALS);
    const extent = done < 100 ? `${done}% done` : `up to ${brief(peak, 12)}`;
    const span = `Population over ${brief(1n << BigInt(this.#power), 12)} generations, ${extent}`;
    const reading =
      point && `Generation ${brief(point.generation)}: population ${brief(point.population)}`;
    setText(this.#caption, reading || this.#error || span);
  }
}

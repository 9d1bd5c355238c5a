// The page's model: its settings, and the latest state from Python. It has no elements.

import { Camera, ORIGIN } from "./camera.js";
import { palettes, surroundingTheme } from "./colours.js";
import { decodeBox } from "./numbers.js";
import { Picture } from "./picture.js";

/** @import { Link } from "./link.js" */

const POLL_MILLISECONDS = 80;
const SLOWEST_PACE = -5; // Each pace below 0 halves the rate, from 60 generations a second.
const FASTEST_PACE = 16383; // Each pace above 0 doubles the step.

export class Explorer {
  camera = new Camera();
  picture = new Picture();
  /** What a reload keeps, with the camera. */
  settings = {
    pace: 0,
    /** @type {Tool} */ tool: "hand",
    state: 1,
    /** @type {Theme | null} */ theme: null,
    envelope: false,
    ships: false,
    chart: false,
    lines: true,
    follows: false,
  };
  /** @type {Look | null} */
  look = null;
  isPlaying = false;
  /** @type {Box | null} */
  highlight = null;
  /** The pointer's position, while it is over the canvas. @type {Point | null} */
  pointer = null;
  /** Whether the camera is where a reload left it. */
  isRestored = false;
  /** How many frames have arrived. */
  pictures = 0;
  /** When the oldest request that is still out was made. */
  waitingSince = Infinity;

  /** Called when something that is shown has changed. */
  onChange = () => {};
  /** @type {(words: string, isError?: boolean) => void} */
  onMessage = () => {};

  #isStale = false;
  #isLooking = false;
  #jobs = 0;
  #lastStep = 0;
  #poll = 0;
  #errors = "";
  /** @type {((_: null) => void)[]} */
  #awaiting = [];

  /** @param {Link} link @param {About} about */
  constructor(link, about) {
    this.link = link;
    this.about = about;
    this.camera.setTiling(about);
    link.onRemoteChange = () => this.refresh();
  }

  get theme() {
    return this.settings.theme ?? surroundingTheme();
  }

  get selection() {
    return decodeBox(this.look?.selection);
  }

  /** The cell under the pointer, or else in the middle. */
  get cell() {
    return this.camera.cellAt(this.pointer ?? this.camera.middle);
  }

  get isSettled() {
    return (
      Boolean(this.look) &&
      !(this.#isLooking || this.#jobs || this.look?.pending || this.look?.busy)
    );
  }

  /** @param {Partial<Explorer["settings"]>} changes */
  set(changes) {
    Object.assign(this.settings, changes);
    this.settings.pace = Math.min(Math.max(this.settings.pace, SLOWEST_PACE), FASTEST_PACE);
    this.refresh();
  }

  /** @param {(camera: Camera) => void} change */
  move(change) {
    this.settings.follows = false;
    change(this.camera);
    this.refresh();
  }

  /** Fit a box in view: by default a small grid, or else all the cells. */
  fit(box = this.#whole) {
    if (box) this.camera.fit(box);
    else this.camera.centre(ORIGIN);
    this.refresh();
  }

  get #whole() {
    const grid = decodeBox(this.about.grid);
    return grid?.width && grid.height && grid.width * grid.height < 1e7
      ? grid
      : decodeBox(this.look?.box);
  }

  /** Request a new frame. Only one request is out at a time, and each has the latest camera. */
  async refresh() {
    this.#isStale = true;
    this.onChange();
    if (this.#isLooking || !this.camera.width) return;
    this.#isLooking = true;
    try {
      while (this.#isStale) {
        this.#isStale = false;
        const awaiting = this.#awaiting.splice(0);
        await this.#fetchFrame().finally(() => {
          for (const resolve of awaiting) resolve(null);
        });
      }
    } catch (error) {
      this.fail(error);
    }
    this.#isLooking = false;
    this.waitingSince = Infinity;
    this.onChange();
    clearTimeout(this.#poll);
    if (this.look?.busy || this.look?.pending)
      this.#poll = setTimeout(() => this.refresh(), POLL_MILLISECONDS);
  }

  async #fetchFrame() {
    const { envelope, ships } = this.settings;
    const { x: pointerX, y: pointerY } = this.cell;
    const asked = { ...this.camera.window, envelope, ships, pointerX, pointerY };
    this.waitingSince = performance.now();
    /** @type {Look} */
    const look = await this.link.ask("look", asked);
    if (look.aboutRevision !== this.about.aboutRevision) {
      const { tiling } = this.about;
      this.about = await this.link.ask("about");
      this.camera.setTiling(this.about);
      this.#isStale ||= tiling !== this.about.tiling;
      if (this.settings.state >= this.about.states.length) this.settings.state = 1;
    }
    const before = this.look;
    this.look = look;
    if (this.#refit(before, look)) return;
    this.picture.load(look.frame, look.data, palettes(this.about, this.theme));
    this.pictures++;
    if (before?.revision !== look.revision) this.highlight = null;
    const errors = look.errors.join("; ");
    if (errors && errors !== this.#errors) this.onMessage(errors);
    this.#errors = errors;
    this.onChange();
  }

  /**
   * Fit the pattern if it is new or is followed. Return whether that moved the camera.
   * @param {Look | null} before @param {Look} look
   */
  #refit(before, look) {
    const [box, { camera, settings }] = [this.#whole, this];
    const isOpened = before ? before.openCount !== look.openCount : !this.isRestored;
    const isWatched = settings.follows || (before && before.setCount !== look.setCount);
    if (isOpened) settings.pace = 0;
    if (!(isOpened || (isWatched && box && !camera.isWellFitted(box)))) return false;
    const { x, y, zoom } = camera;
    this.fit();
    return x !== camera.x || y !== camera.y || zoom !== camera.zoom;
  }

  /** Resize the view. A pattern that was all in view stays so. @param {number} width @param {number} height */
  resize(width, height) {
    const [box, { camera }] = [this.#whole, this];
    const wasShown = box && camera.width && camera.showsAll(box);
    Object.assign(camera, { width, height });
    if (wasShown && width && !camera.showsAll(box)) camera.fit(box);
    this.refresh();
  }

  /** As `pauseAndRun`, for a jump after which the pattern must still be in view. @param {string} ask @param {Fields} [fields] */
  async jump(ask, fields) {
    const [wasSeen, wasWhole] = [this.#isInView, this.#isAllInView];
    await this.pauseAndRun(ask, fields);
    await this.nextPicture();
    if ((wasSeen && !this.#isInView) || (wasWhole && !this.#isAllInView)) this.fit();
  }

  get #isAllInView() {
    const box = this.#whole;
    return !box || this.camera.showsAll(box);
  }

  get #isInView() {
    const box = this.#whole;
    return !box || this.camera.showsSome(box);
  }

  /** Wait for a frame that was requested after this call. */
  nextPicture() {
    return new Promise((resolve) => {
      this.#awaiting.push(resolve);
      this.refresh();
    });
  }

  /** A cell's state in the last frame, if a pixel is no more than a cell. @param {Cell} cell */
  stateAt(cell) {
    return Math.min(this.picture.at(cell), this.about.states.length - 1);
  }

  /**
   * Run an action in Python. If it fails, show the error and return null.
   * @param {string} ask @param {Fields} [fields] @param {Blob} [file]
   */
  async run(ask, fields = {}, file = undefined) {
    let isSeen = !file;
    const pending = this.link.run(ask, fields, file, (isLong) => {
      isSeen = false;
      if (isLong) this.refresh();
    });
    this.#jobs++;
    this.refresh(); // Python answers in order, so this sees any job that is quick.
    try {
      const outcome = await pending;
      if (outcome.warnings?.length) this.onMessage(outcome.warnings.join("\n"));
      return outcome.cancelled ? null : outcome;
    } catch (error) {
      this.fail(error);
      return null;
    } finally {
      this.#jobs--;
      if (isSeen) this.onChange();
      else this.refresh();
    }
  }

  /** @param {unknown} error */
  fail(error) {
    this.isPlaying = false;
    const words = error instanceof Error ? error.message : `${error}`;
    const advice = "Drop its .rule file on the page, with or before the pattern";
    this.onMessage(words.replace(/Put it beside the pattern.*/, advice), true);
  }

  /** As `run`, but pause first. @type {Explorer["run"]} */
  pauseAndRun(ask, fields, file) {
    this.isPlaying = false;
    return this.run(ask, fields, file);
  }

  /** Put down the paste that is held, and select it. @param {Cell} cell */
  async place(cell) {
    if (await this.pauseAndRun("place", cell)) this.set({ tool: "select" });
  }

  /** Stop playing, and give up whatever is being worked out. */
  async cancel() {
    this.isPlaying = false;
    await this.link.ask("cancel").catch((error) => this.fail(error));
    this.refresh();
  }

  get power() {
    return Math.max(0, this.settings.pace);
  }

  /** Take a step, if it is playing and one is due. @param {number} now */
  async tick(now) {
    const interval = this.settings.pace < 0 ? (2 ** -this.settings.pace * 1000) / 60 - 2 : 0;
    if (!this.isPlaying || this.#jobs || this.#isLooking || now < this.#lastStep + interval) return;
    this.#lastStep = now;
    if (!(await this.run("step", { power: this.power }))) this.isPlaying = false;
  }
}

// What one page knows, and how it keeps up with Python. It has no elements.

import { Camera } from "./camera.js";
import { palettes, surroundingTheme } from "./colours.js";
import { boxOf } from "./numbers.js";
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
  /** Whether the camera is where a reload left it. */
  isRestored = false;
  /** Pictures that have come. */
  pictures = 0;
  /** When the oldest request that is still out was made. */
  waitingSince = Infinity;

  /** Something that is shown has changed. */
  onChange = () => {};
  /** @type {(words: string, isError: boolean) => void} */
  onMessage = () => {};

  #isStale = false;
  #isLooking = false;
  #jobs = 0;
  #lastStep = 0;
  #poll = 0;
  #faults = "";
  /** @type {((_: null) => void)[]} */
  #awaiting = [];

  /** @param {Link} link @param {About} about */
  constructor(link, about) {
    this.link = link;
    this.about = about;
    link.onNews = () => this.refresh();
  }

  get theme() {
    return this.settings.theme ?? surroundingTheme();
  }

  get selection() {
    return boxOf(this.look?.selection);
  }

  get isSettled() {
    return (
      Boolean(this.look) && !(this.#isLooking || this.#jobs || this.look?.waits || this.look?.busy)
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

  /** By default, a small grid or else the cells. */
  fit(box = this.#whole) {
    if (box) this.camera.fit(box);
    else this.camera.centre({ x: 0n, y: 0n, width: 1n, height: 1n });
    this.refresh();
  }

  get #whole() {
    const grid = boxOf(this.about.grid);
    return grid?.width && grid.height && grid.width * grid.height < 1e7
      ? grid
      : boxOf(this.look?.box);
  }

  /** Ask for a new picture. One request is out at a time, and the next has the camera of its time. */
  async refresh() {
    this.#isStale = true;
    this.onChange();
    if (this.#isLooking || !this.camera.width) return;
    this.#isLooking = true;
    try {
      while (this.#isStale) {
        this.#isStale = false;
        const awaiting = this.#awaiting.splice(0);
        await this.#takeLook().finally(() => {
          for (const resolve of awaiting) resolve(null);
        });
      }
    } catch (fault) {
      this.fail(fault);
    }
    this.#isLooking = false;
    this.waitingSince = Infinity;
    this.onChange();
    clearTimeout(this.#poll);
    if (this.look?.busy || this.look?.waits)
      this.#poll = setTimeout(() => this.refresh(), POLL_MILLISECONDS);
  }

  async #takeLook() {
    const { envelope, ships } = this.settings;
    this.waitingSince = performance.now();
    /** @type {Look} */
    const look = await this.link.ask("look", { ...this.camera.window, envelope, ships });
    if (look.edition !== this.about.edition) {
      this.about = await this.link.ask("about");
      if (this.settings.state >= this.about.states.length) this.settings.state = 1;
    }
    const before = this.look;
    this.look = look;
    if (this.#reframes(before, look)) return;
    this.picture.take(look.frame, look.data, palettes(this.about, this.theme));
    this.pictures++;
    if (before?.revision !== look.revision) this.highlight = null;
    const faults = look.faults.join("; ");
    if (faults && faults !== this.#faults) this.onMessage(faults, false);
    this.#faults = faults;
    this.onChange();
  }

  /**
   * Whether the camera has had to move, so that this picture is no use.
   * @param {Look | null} before @param {Look} look
   */
  #reframes(before, look) {
    const [box, { camera, settings }] = [this.#whole, this];
    const isOpened = before ? before.opening !== look.opening : !this.isRestored;
    const isWatched = settings.follows || (before && before.setting !== look.setting);
    if (isOpened) settings.pace = 0;
    if (!(isOpened || (isWatched && box && !camera.suits(box)))) return false;
    const { x, y, zoom } = camera;
    this.fit();
    return x !== camera.x || y !== camera.y || zoom !== camera.zoom;
  }

  /** What was all in view stays so. @param {number} width @param {number} height */
  resize(width, height) {
    const [box, { camera }] = [this.#whole, this];
    const wasShown = box && camera.width && camera.shows(box);
    Object.assign(camera, { width, height });
    if (wasShown && width && !camera.shows(box)) camera.fit(box);
    this.refresh();
  }

  /** As `pauseAnd`, for a jump that may leave nothing in view. @param {string} ask */
  async jump(ask) {
    const wasSeen = this.#isInView;
    await this.pauseAnd(ask);
    await this.nextPicture();
    if (wasSeen && !this.#isInView) this.fit();
  }

  get #isInView() {
    const box = this.#whole;
    return !box || this.camera.sees(box);
  }

  /** It is over when a picture has come that was asked for after this call. */
  async nextPicture() {
    await new Promise((resolve) => {
      this.#awaiting.push(resolve);
      this.refresh();
    });
  }

  /** It is right when a pixel is no more than a cell. @param {Cell} cell */
  stateAt(cell) {
    return Math.min(this.picture.at(cell), this.about.states.length - 1);
  }

  /**
   * Have something done. If it fails the user is told, and there is no outcome.
   * @param {string} ask @param {Facts} [facts] @param {Blob} [file]
   */
  async run(ask, facts = {}, file = undefined) {
    let isSeen = !file;
    const pending = this.link.run(ask, facts, file, (isLong) => {
      isSeen = false;
      if (isLong) this.refresh();
    });
    this.#jobs++;
    this.refresh(); // Python answers in order, so this sees any job that is quick.
    try {
      const outcome = await pending;
      if (outcome.notes?.length) this.onMessage(outcome.notes.join("\n"), false);
      return outcome.cancelled ? null : outcome;
    } catch (fault) {
      this.fail(fault);
      return null;
    } finally {
      this.#jobs--;
      if (isSeen) this.onChange();
      else this.refresh();
    }
  }

  /** @param {unknown} fault */
  fail(fault) {
    this.isPlaying = false;
    const words = fault instanceof Error ? fault.message : `${fault}`;
    const advice = "Drop its .rule file on the page, with or before the pattern";
    this.onMessage(words.replace(/Put it beside the pattern.*/, advice), true);
  }

  /** As `run`, for what makes no sense while it plays. @type {Explorer["run"]} */
  pauseAnd(ask, facts, file) {
    this.isPlaying = false;
    return this.run(ask, facts, file);
  }

  /** Stop playing, and give up whatever is being worked out. */
  async cancel() {
    this.isPlaying = false;
    await this.link.ask("cancel").catch((fault) => this.fail(fault));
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

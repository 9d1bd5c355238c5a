// The colours of the canvas. Those of the controls are in style.css.

/** @typedef {(typeof THEMES)["light"]} Colours */

export const THEMES = {
  light: {
    paper: "#ffffff",
    beyond: "#e9edf3",
    grid: "#eef1f5",
    tenth: "#dde2ea",
    accent: "#2563c9",
    wash: "#2563c91f",
    lane: "#c2571a",
    faintLane: "#c2571a55",
    ink: /** @type {Rgb} */ ([20, 33, 61]),
    envelope: /** @type {Rgb} */ ([207, 226, 248]),
    unknown: /** @type {Rgb} */ ([222, 196, 245]),
    held: /** @type {Rgb} */ ([37, 99, 201]),
  },
  dark: {
    paper: "#11151c",
    beyond: "#252b36",
    grid: "#1a202a",
    tenth: "#272f3c",
    accent: "#6ea8ff",
    wash: "#6ea8ff26",
    lane: "#f2a65e",
    faintLane: "#f2a65e55",
    ink: /** @type {Rgb} */ ([232, 238, 247]),
    envelope: /** @type {Rgb} */ ([32, 56, 92]),
    unknown: /** @type {Rgb} */ ([98, 66, 138]),
    held: /** @type {Rgb} */ ([110, 168, 255]),
  },
};

/** How opaque a square is, by the number of its quarters that have cells, from 1. */
const SHADES = [185, 215, 240, 255];
const DIMMEST = 60; // Golly's darkest colours would be lost on our dark background.

/** A theme's colours, or those that suit a rule file's own background. @param {About} about @param {Theme} theme @returns {Colours} */
export function canvasColours({ paper }, theme) {
  if (!paper) return THEMES[theme];
  const isDark = paper[0] + paper[1] + paper[2] < 3 * 128;
  /** @type {(ink: number) => string} */
  const inked = (ink) => `rgb(${paper.map((each) => each + ((isDark ? 255 : 0) - each) * ink)})`;
  const own = { paper: inked(0), grid: inked(0.06), tenth: inked(0.12), beyond: inked(0.15) };
  return { ...THEMES[isDark ? "dark" : "light"], ...own };
}

/** The colour of each state from 1. @param {About} about @param {Theme} theme @returns {Rgb[]} */
export function stateColours(about, theme) {
  if (about.paper) return about.colours.dark;
  if (about.states.length === 2) return [THEMES[theme].ink];
  return about.colours[theme].map(([red, green, blue]) => {
    const lift =
      theme === "dark" ? Math.max(0, DIMMEST - (0.2 * red + 0.7 * green + 0.1 * blue)) : 0;
    return /** @type {Rgb} */ (
      [red, green, blue].map((channel) => Math.min(255, Math.round(channel + lift)))
    );
  });
}

/** For each layer, a table from a frame's bytes to pixels. @param {About} about @param {Theme} theme @returns {Record<Layer, Uint32Array>} */
export function palettes(about, theme) {
  const { envelope, unknown, held } = canvasColours(about, theme);
  const states = stateColours(about, theme);
  /** @type {(colours: number[][]) => Uint32Array} */
  const table = (colours) => {
    const bytes = new Uint8Array(4 * 256);
    bytes.set(colours.flat(), 4);
    return new Uint32Array(bytes.buffer);
  };
  const solid = (/** @type {Rgb} */ colour) => table(SHADES.map(() => [...colour, 255]));
  const cells =
    about.states.length === 2
      ? SHADES.map((opacity) => [...states[0], opacity])
      : states.map((colour) => [...colour, 255]);
  return {
    envelope: solid(envelope),
    cells: table(cells),
    unknown: solid(unknown),
    held: solid(held),
  };
}

/** The theme of the notebook, if it has one, or else of the system. @returns {Theme} */
export function surroundingTheme() {
  const { classList, dataset } = document.body;
  if (dataset.jpThemeLight) return dataset.jpThemeLight === "true" ? "light" : "dark";
  if (classList.contains("vscode-dark") || classList.contains("dark")) return "dark";
  if (classList.contains("vscode-light") || classList.contains("light")) return "light";
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

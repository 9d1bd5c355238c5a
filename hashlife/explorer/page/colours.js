// The colours of the canvas. Those of the controls are in style.css.

/** @typedef {[number, number, number]} Rgb */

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
  },
};

/** How opaque a square is, by the number of its quarters that have cells. */
const SHADES = [0, 185, 215, 240, 255];
const DIMMEST = 60; // Golly's darkest colours would be lost on our dark background.

/** The colour of each state from 1. @param {About} about @param {Theme} theme @returns {Rgb[]} */
export function stateColours(about, theme) {
  if (about.states.length === 2) return [THEMES[theme].ink];
  return about.colours[theme].map(([red, green, blue]) => {
    const lift =
      theme === "dark" ? Math.max(0, DIMMEST - (0.2 * red + 0.7 * green + 0.1 * blue)) : 0;
    return /** @type {Rgb} */ (
      [red, green, blue].map((channel) => Math.min(255, Math.round(channel + lift)))
    );
  });
}

/** Two tables from a frame's bytes to pixels: the pattern's and the envelope's. @param {About} about @param {Theme} theme */
export function palettes(about, theme) {
  const { ink, envelope } = THEMES[theme];
  const states = stateColours(about, theme).map((colour) => [...colour, 255]);
  const cells =
    about.states.length === 2
      ? SHADES.map((opacity) => [...ink, opacity])
      : [[0, 0, 0, 0], ...states];
  return [cells, SHADES.map((opacity) => [...envelope, opacity && 255])].map((colours) => {
    const bytes = new Uint8Array(4 * 256);
    bytes.set(colours.flat());
    return new Uint32Array(bytes.buffer);
  });
}

/** The theme of the notebook, if it has one, or else of the system. @returns {Theme} */
export function surroundingTheme() {
  const { classList, dataset } = document.body;
  if (dataset.jpThemeLight) return dataset.jpThemeLight === "true" ? "light" : "dark";
  if (classList.contains("vscode-dark") || classList.contains("dark")) return "dark";
  if (classList.contains("vscode-light") || classList.contains("light")) return "light";
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

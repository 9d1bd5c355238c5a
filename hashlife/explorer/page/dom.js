// Helpers that make elements. Text is never parsed as HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties @param {...(Node | string)} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string} name @param {...(Node | string)} children */
export function group(name, ...children) {
  return element("div", { className: `hl-${name}` }, ...children);
}

/** @param {string} text */
export const paragraph = (text) => element("p", {}, text);

/** @param {string} words @param {() => unknown} onclick */
export function textButton(words, onclick) {
  return element("button", { type: "button", className: "hl-words", onclick }, words);
}

/** @param {string} title @param {string} name of its icon @param {() => unknown} onclick */
export function iconButton(title, name, onclick) {
  return element("button", { type: "button", title, ariaLabel: title, onclick }, icon(name));
}

/** Capitalise a sentence, unless it starts with a name such as a file's. @param {string} words */
export function capitalised(words) {
  return words.replace(/^[a-z](?=[a-z]*,? )/, (letter) => letter.toUpperCase());
}

/** Set a node's text only if it differs, which saves a layout. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** @type {Record<string, string>} */
const ICONS = {
  advance: "M3 3h14v14H3zM8.5 7l3 3-3 3",
  advanceOutside: "M3 7h6v6H3zM13 5l4 5-4 5",
  back: "M13 5 7 10l6 5",
  close: "M5 5l10 10M15 5 5 15",
  copy: "M7 7h9v10H7zM4 13V3h9",
  cut: "M6 3l6.5 10M14 3 7.5 13M8 15a2 2 0 1 0-4 0 2 2 0 0 0 4 0M16 15a2 2 0 1 0-4 0 2 2 0 0 0 4 0",
  delete: "M4 6h12M8 6V3h4v3M5.5 6l1 11h7l1-11",
  draw: "M3 17l1-4L14 3l3 3L7 16zM12 5l3 3",
  erase: "M8 17 3 12l9-9 5 5-9 9h9M7 8l5 5",
  fit: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  flag: "M5 17V3h10l-2.5 3.5L15 10H5",
  flipX: "M10 2v16M7 5v10H2zM13 5v10h5z",
  flipY: "M2 10h16M5 7h10V2zM5 13h10v5z",
  hand: "M5 3v13l3.5-3.5 2.5 5 2-1-2.5-5H15z",
  help: "M7 7a3 3 0 1 1 4.5 2.6C10.5 10.2 10 11 10 12.5M10 16v.1",
  minus: "M5 10h10",
  open: "M2.5 16V4h5l2 2h8v10z",
  pause: "M7 4v12M13 4v12",
  play: "M6 4l10 6-10 6z",
  plus: "M5 10h10M10 5v10",
  random: "M3 3h14v14H3zM7 7v.1M13 7v.1M10 10v.1M7 13v.1M13 13v.1",
  redo: "M13 4l4 4-4 4M17 8H8a4 4 0 0 0 0 8h2",
  reset: "M5 4v12M15 4l-7 6 7 6z",
  save: "M10 3v10M6 9l4 4 4-4M3 14v3h14v-3",
  select: "M3 6V3h3M8.5 3h3M14 3h3v3M17 8.5v3M17 14v3h-3M11.5 17h-3M6 17H3v-3M3 11.5v-3",
  step: "M7 5l6 5-6 5",
  theme: "M16.5 12A7 7 0 1 1 8 3.5a6.5 6.5 0 0 0 8.5 8.5z",
  turnLeft: "M4 3v4h4M4 7a6.5 6.5 0 1 1-.5 4",
  turnRight: "M16 3v4h-4M16 7a6.5 6.5 0 1 0 .5 4",
  undo: "M7 4 3 8l4 4M3 8h9a4 4 0 0 1 0 8h-2",
  zoomIn: "M14 8.5a5.5 5.5 0 1 0-11 0 5.5 5.5 0 0 0 11 0M12.5 12.5 17 17M6 8.5h5M8.5 6v5",
  zoomOut: "M14 8.5a5.5 5.5 0 1 0-11 0 5.5 5.5 0 0 0 11 0M12.5 12.5 17 17M6 8.5h5",
};

// Making elements. A string only ever becomes a text node, so nothing in a model can become markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} tag @param {string} classes @param {Child[]} children */
function html(tag, classes, ...children) {
  return filled(document.createElement(tag), classes ? { class: classes } : {}, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return filled(/** @type {SVGGraphicsElement} */ (element), attributes, children);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** Replaces the children of the element with this id. @param {string} id @param {Child[]} children */
function put(id, children) {
  byId(id).replaceChildren();
  filled(byId(id), {}, children);
}

const RULER = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const FAMILY = getComputedStyle(document.body).fontFamily;

/** The width of a line in a drawing. @param {string} text */
function widthOf(text, isBold = false) {
  RULER.font = `${isBold ? 600 : 400} 12px ${FAMILY}`;
  return RULER.measureText(text).width;
}

/** @param {string} text @param {number} length */
function abridged(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** `1 step` or `2,000 steps`. @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
}


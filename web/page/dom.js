// Making elements. Text only ever goes in as text, so no name can become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
export function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  if (text) element.textContent = text;
  if (className) element.className = className;
  return element;
}

/**
 * The element with this id, which must be of this kind.
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new TypeError(`the page lacks #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);
/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);

/**
 * Leaves the element alone if it says that already, so that a screen reader does not repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * A paragraph for each sentence. Without any, the element is hidden.
 * @param {HTMLElement} element
 * @param {string[]} sentences
 */
export function writeAll(element, sentences) {
  element.hidden = sentences.length === 0;
  if (element.textContent === sentences.join("")) return;
  element.replaceChildren();
  for (const sentence of sentences) add(element, "p", sentence);
}

/** Whether a key press belongs to the control that has the focus. @param {KeyboardEvent} event */
export function isTyping({ target, ctrlKey, metaKey, altKey }) {
  const isField = target instanceof Element && target.matches("select, textarea, input:not([type=checkbox])");
  return isField || ctrlKey || metaKey || altKey;
}

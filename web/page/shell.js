// What the views share: the notice at the top, saving files, and waiting.
import { part, write } from "./dom.js";

/** @param {string} text */
export function announce(text, isTrouble = false) {
  const notice = part("notice");
  write(notice.children[0], text);
  notice.classList.toggle("trouble", isTrouble);
  notice.hidden = false;
}

export function dismiss() {
  part("notice").hidden = true;
}

/** The message of an error, as a sentence. @param {unknown} error */
export function inWords(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^(the|these|this|there|cannot|a|it|only) /, (word) => word[0].toUpperCase() + word.slice(1));
}

/** @param {unknown} error */
export const complain = (error) => announce(inWords(error), true);

/**
 * @param {string} name
 * @param {string} text
 */
export function save(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** It never comes while the tab is hidden. */
export const nextFrame = () => new Promise(requestAnimationFrame);

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const plain = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** Three digits: 0.0312, 15,300 or 31.4M. @param {number} value */
export function brief(value) {
  const size = Math.abs(value);
  const isExtreme = size >= 1e15 || (size > 0 && size < 1e-4);
  return (isExtreme ? value.toExponential(1) : (size >= 1e5 ? compact : plain).format(value || 0)).replace("-", "−");
}

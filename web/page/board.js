// Boards and the pieces beside them, for the lab and for reports. This knows no rule of the game.
import { add } from "./dom.js";

export class Board {
  /**
   * @param {Element} parent
   * @param {Pick<Layout, "size" | "sky">} layout
   */
  constructor(parent, { size: [width, height], sky }, className = "") {
    this.width = width;
    this.element = add(parent, "div", "", `board ${className}`);
    this.element.style.setProperty("--width", String(width));
    this.element.style.setProperty("--rows", String(height + sky));
    const rows = Array.from({ length: height + sky }, () => Array.from({ length: width }, () => add(this.element, "i")));
    for (const cell of rows.slice(0, sky).flat()) cell.dataset.sky = "";
    this.cells = rows.reverse().flat();
    /** What each cell shows, since most stay the same from one frame to the next. */
    this.shown = this.cells.map(() => "");
  }

  /**
   * @param {string} letters One for each cell, from the floor up. A small one is where a piece will land.
   * @param {{ waiting?: number, played?: number[], piece?: string }} more The rows of garbage that
   *   wait, and the places of a piece that is about to be played.
   */
  draw(letters, { waiting = 0, played = [], piece = "." } = {}) {
    this.cells.forEach((cell, place) => {
      const isPlayed = played.includes(place);
      const letter = isPlayed ? piece : (letters[place] ?? ".");
      const mark = isPlayed ? "played" : letter >= "a" ? "landing" : "";
      const isThreatened = place % this.width === 0 && place / this.width < waiting;
      const look = isThreatened ? `${letter}${mark}!` : letter + mark;
      if (look === this.shown[place]) return;
      this.shown[place] = look;
      cell.dataset.cell = letter;
      if (mark) cell.dataset.mark = mark;
      else delete cell.dataset.mark;
      cell.toggleAttribute("data-threatened", isThreatened);
    });
  }
}

/** Labelled places for pieces, each of two rows of four cells. */
export class Tray {
  /**
   * @param {Element} parent
   * @param {TrayRoom} room
   */
  constructor(parent, { hold, previews, shapes }, hasHand = false) {
    const tray = add(parent, "div", "", "tray");
    /** @type {(label: string, count: number) => HTMLElement[]} */
    const slots = (label, count) => {
      if (count > 0) add(tray, "span", label);
      return Array.from({ length: count }, () => {
        const slot = add(tray, "div", "", "slot");
        slot.setAttribute("role", "img");
        for (let cell = 0; cell < 8; cell++) add(slot, "i");
        return slot;
      });
    };
    this.shapes = shapes;
    this.slots = [slots("Piece", Number(hasHand)), slots("Hold", Number(hold)), slots("Next", previews)];
  }

  /** @param {{ hand?: string, hold: string, next: string }} pieces */
  draw({ hand = "", hold, next }) {
    [hand, hold, next].forEach((letters, group) =>
      this.slots[group].forEach((slot, index) => {
        const letter = letters[index] ?? "empty";
        const places = (this.shapes[letter] ?? []).map(([x, y]) => 4 * (1 - y) + x);
        slot.setAttribute("aria-label", letter);
        [...slot.children].forEach((cell, place) => cell.setAttribute("data-cell", places.includes(place) ? letter : "."));
      }),
    );
  }
}

/**
 * Fills a list with the figures of a game.
 * @param {Element} list
 * @param {[label: string, figure: string][]} tally
 */
export function drawTally(list, tally) {
  list.replaceChildren();
  for (const [label, figure] of tally) {
    add(list, "dt", label);
    add(list, "dd", figure);
  }
}

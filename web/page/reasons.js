// Why a move beat its runners-up, for the lab and for reports. Each runner-up has a board of its own.
import { Board } from "./board.js";
import { add } from "./dom.js";

const RUNNERS_UP = ["Second", "Third"];

export const REASONS_KEY =
  "Beside each runner-up are its features, against those of the move that is played. A bar to the left counts against the runner-up, and one to the right for it.";

/** A cell of the engine's table, such as `3 (-1.2)`, as its figures and their effect. @param {string} cell */
function readCell(cell) {
  const [, figures, effect] = /^(.*?) ?\((.+)\)$/.exec(cell) ?? [cell, cell, "0"];
  return { figures, effect: Number(effect), text: effect.replace("-", "−") };
}

export class Reasons {
  /**
   * @param {Element} parent
   * @param {Pick<Layout, "size" | "sky">} layout
   */
  constructor(parent, layout) {
    this.rivals = RUNNERS_UP.map(() => {
      const card = add(parent, "div", "", "rival absent");
      const heading = add(card, "p");
      const [name, gap] = [add(heading, "strong"), add(heading, "span", "", "faint")];
      return { card, name, gap, board: new Board(card, layout, "small stack"), rows: add(card, "div") };
    });
  }

  /** @param {Frame} frame */
  draw([letters, , , placements, [values = [], ...reasons]]) {
    const effects = reasons.flatMap((row) => row.slice(2).map((cell) => Math.abs(readCell(cell).effect)));
    const largest = Math.max(...effects, Number.MIN_VALUE);
    this.rivals.forEach(({ card, name, gap, board, rows }, index) => {
      const placement = placements[index + 1];
      card.classList.toggle("absent", !placement);
      if (!placement) return;
      const [played, words] = placement;
      const value = readCell(values[index + 2]);
      name.textContent = name.title = `${RUNNERS_UP[index]}: ${words}`;
      // In the place of a value there may be a word, such as "fatal".
      const verdict = Number.isNaN(Number(value.figures)) ? value.figures : `value ${value.figures} vs ${values[1]}`;
      gap.textContent = `${verdict} (${value.text})`.replaceAll("-", "−");
      // Under rules with a hold it may be of another piece, so it is drawn in no piece's colour.
      board.draw(letters, { played, piece: "F" });
      rows.replaceChildren();
      for (const [feature, own, ...others] of reasons) {
        const { figures, effect, text } = readCell(others[index]);
        if (effect === 0) continue;
        const row = add(rows, "div", "", "reason");
        const label = add(row, "span", feature.replaceAll("_", " "));
        if (figures) add(label, "span", ` ${figures} vs ${own}`, "faint");
        row.title = `${label.textContent} (${text})`;
        const bar = add(row, "div", "", effect < 0 ? "effect against" : "effect");
        bar.style.setProperty("--share", String(Math.abs(effect) / largest));
        add(row, "span", `(${text})`, "figure");
      }
      if (!rows.hasChildNodes()) add(rows, "span", "No feature tells them apart.", "faint");
    });
  }
}

// A large board with its tray, its figures and the word for how it ended.
import { Board, Tray, drawTally } from "./board.js";
import { add, write } from "./dom.js";

export class Field {
  /**
   * Takes the place of whatever `parent` holds.
   * @param {Element} parent
   * @param {Layout} layout
   * @param {string} name
   */
  constructor(parent, layout, name) {
    parent.replaceChildren();
    const field = add(parent, "div", "", "field");
    this.board = new Board(field, layout);
    this.board.element.setAttribute("role", "img");
    this.board.element.setAttribute("aria-label", name);
    this.tray = new Tray(field, layout.tray);
    this.stamp = add(field, "span", "", "stamp");
    this.tally = add(parent, "dl", "", "tally");
    this.outcome = add(parent, "p", "", "outcome");
    this.pieces = -1;
    this.board.draw("");
  }

  /** @param {Snapshot} snapshot */
  draw(snapshot) {
    this.board.draw(snapshot.board, snapshot);
    this.tray.draw(snapshot);
    if (this.pieces !== snapshot.pieces) drawTally(this.tally, snapshot.tally);
    this.pieces = snapshot.pieces;
    write(this.stamp, snapshot.end?.label ?? "");
    write(this.outcome, snapshot.end?.words ?? snapshot.clear ?? "");
  }
}

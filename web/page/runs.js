// The view of the server's folder: its runs and studies, to sort, open, overlay and continue.
import { askWorkshop } from "./carrier.js";
import { add, find, part } from "./dom.js";
import { History } from "./history.js";
import { brief, complain, sleep } from "./shell.js";
import { Standings } from "./standings.js";

const REFRESH_MILLISECONDS = 2000;
const MORE_GENERATIONS = 10;

/** @type {{ heading: string, text: (row: Listed) => string, order?: (row: Listed) => number | null }[]} */
const COLUMNS = [
  { heading: "Name", text: (row) => row.name ?? row.folder },
  { heading: "Differs by", text: (row) => row.label },
  { heading: "Seed", text: (row) => row.seed ?? "" },
  { heading: "State", text: (row) => (row.is_live ? "under way" : (row.problem ?? row.state)) },
  { heading: "Done", text: progress, order: (row) => row.done },
  { heading: "Result", text: (row) => (row.result === null ? "" : `${row.is_bound ? "at least " : ""}${brief(row.result)} ${row.metric}`), order: (row) => row.result },
];

/** @param {Listed} row */
function progress({ done, planned, kind }) {
  return done === null ? "" : `${done}${planned ? ` of ${planned}` : ""} ${kind === "run" ? "generations" : "runs"}`;
}

export class Runs {
  /** @type {Listed[]} */
  #rows = [];
  #sort = { column: 0, direction: 1 };
  /** The curves of the rows that are ticked, by folder. @type {Map<string, History>} */
  #overlaid = new Map();
  #table = find("listing", HTMLTableElement);
  #standings = new Standings(part("overlay"));
  #join;

  /** @param {(kind: Listed["kind"], ticket: Ticket) => void} join Shows a job in the view for its kind. */
  constructor(join) {
    this.#join = join;
    const top = this.#table.rows[0];
    COLUMNS.forEach(({ heading }, column) => {
      add(add(top, "th"), "button", heading, "quiet").onclick = () => {
        this.#sort = { column, direction: this.#sort.column === column ? -this.#sort.direction : 1 };
        this.#draw();
      };
    });
    add(add(top, "th"), "span", "Actions", "unseen");
    this.#keepFresh();
  }

  async appear() {
    const rows = await askWorkshop("runs", {});
    part("no-runs").hidden = rows.length > 0;
    if (JSON.stringify(rows) === JSON.stringify(this.#rows)) return;
    this.#rows = rows;
    this.#draw();
  }

  async #keepFresh() {
    for (; ; await sleep(REFRESH_MILLISECONDS)) {
      if (!part("runs").hidden && !document.hidden) await this.appear().catch(complain);
    }
  }

  #draw() {
    const { column, direction } = this.#sort;
    const { text, order } = COLUMNS[column];
    /** @type {(a: Listed, b: Listed) => number} */
    const compare = (a, b) => (order ? (order(a) ?? -Infinity) - (order(b) ?? -Infinity) || 0 : text(a).localeCompare(text(b), "en", { numeric: true }));
    [...this.#table.rows[0].cells].forEach((cell, index) => (cell.ariaSort = index !== column ? null : direction > 0 ? "ascending" : "descending"));
    const body = this.#table.tBodies[0];
    const focused = [...body.querySelectorAll("input, button")].findIndex((control) => control === document.activeElement);
    body.replaceChildren();
    for (const row of this.#rows.toSorted((a, b) => direction * compare(a, b))) this.#drawRow(add(body, "tr"), row);
    /** @type {HTMLElement | undefined} */ (body.querySelectorAll("input, button")[focused])?.focus({ preventScroll: true });
  }

  /**
   * @param {HTMLElement} line
   * @param {Listed} row
   */
  #drawRow(line, row) {
    const { folder, kind, state } = row;
    const label = add(add(line, "td"), "label", "", "check");
    const tick = Object.assign(add(label, "input"), { type: "checkbox", checked: this.#overlaid.has(folder), disabled: state === "damaged" });
    tick.onchange = () => this.#overlay(row, tick.checked).catch(complain);
    label.append(COLUMNS[0].text(row));
    label.title = folder;
    for (const { heading, text } of COLUMNS.slice(1)) add(line, "td", text(row)).dataset.label = heading;
    const actions = add(line, "td", "", "actions");
    if (state === "damaged") return;
    /** @type {(text: string, ask: () => Promise<Ticket>) => void} */
    const offer = (text, ask) => (add(actions, "button", text).onclick = () => ask().then((ticket) => this.#join(kind, ticket), complain));
    offer("Open", () => askWorkshop("open", { folder }));
    // More generations would not help a run that its budget or its target has ended.
    if (row.is_live || (state === "finished" && (kind === "study" || row.done !== row.planned))) return;
    offer(state === "finished" ? `Continue for ${MORE_GENERATIONS}` : "Continue", () => askWorkshop("continue", { folder, more: MORE_GENERATIONS }));
  }

  /**
   * @param {Listed} row
   * @param {boolean} isWanted
   */
  async #overlay({ folder }, isWanted) {
    const history = new History();
    if (isWanted) this.#overlaid.set(folder, history);
    else this.#overlaid.delete(folder);
    if (isWanted) for (const news of await askWorkshop("curves", { folder })) history.hear(news);
    part("overlay").hidden = this.#overlaid.size === 0;
    this.#standings.draw([...this.#overlaid.values()]);
  }
}

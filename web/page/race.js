// The view in which two settings race, over one seed or many. A race is a study, with its verdict.
import { recall, remember } from "./address.js";
import { askWorkshop } from "./carrier.js";
import { add, button, input, part, write, writeAll } from "./dom.js";
import { Job } from "./job.js";
import { Knobs } from "./knobs.js";
import { complain, dismiss } from "./shell.js";
import { Standings } from "./standings.js";

export class RaceView {
  /** @type {Job | null} */
  #job = null;
  #standings = new Standings(part("race-result"));
  #verdict = add(part("race-result"), "div", "", "verdict");
  #table = add(add(part("race-result"), "div", "", "table"), "table");
  #warnings = add(part("race-result"), "div", "", "warning");
  #sides;

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    const { sides, seeds } = catalogue.race;
    this.#sides = ["a", "b"].map((name, index) => new Knobs(part(`side-${name}`), name, catalogue, sides[index], () => this.#update()));
    input("race-seeds").value = recall("seeds") ?? String(seeds);
    input("race-seeds").onchange = () => remember({ seeds: input("race-seeds").value });
    button("race-start").onclick = () => this.#start().catch(complain);
    button("race-stop").onclick = () => this.#job?.stop().catch(complain);
    this.#update();
  }

  /** Goes back to the study that the address names. That starts no work. */
  async restore() {
    const folder = recall("study");
    if (!folder) return;
    remember({ study: null });
    this.join(await askWorkshop("open", { folder }));
  }

  /** @param {Ticket} ticket */
  join(ticket) {
    this.#job?.leave();
    const job = (this.#job = new Job(ticket, () => {
      if (job.history.end?.error) complain(job.history.end.error);
      this.#update();
    }));
    remember({ study: ticket.folder });
    this.#update();
  }

  get #canStart() {
    return this.#sides.every((side) => side.canRun);
  }

  async #start() {
    await Promise.all(this.#sides.map((side) => side.checked));
    if (!this.#canStart) return;
    dismiss();
    const seeds = input("race-seeds").valueAsNumber;
    if (!Number.isSafeInteger(seeds) || seeds < 0) throw new Error("The number of seeds must be a whole number.");
    for (const side of this.#sides) side.remember();
    remember({ seeds: String(seeds) });
    await this.#job?.stop();
    this.join(await askWorkshop("start", { order: { race: { sides: this.#sides.map((side) => side.recipe), seeds } }, until: null }));
  }

  #update() {
    button("race-start").disabled = !this.#canStart;
    button("race-stop").disabled = !this.#job?.isLive;
    const history = this.#job?.history;
    this.#standings.draw(history ? [history] : []);
    writeAll(this.#verdict, history?.verdict?.sentences ?? []);
    writeAll(this.#warnings, history?.warnings ?? []);
    const [headings = [], ...rows] = history?.verdict?.table ?? [];
    this.#table.replaceChildren();
    const top = add(this.#table, "tr");
    for (const heading of headings) add(top, "th", heading);
    for (const row of rows) {
      const line = add(this.#table, "tr");
      row.forEach((cell, column) => (add(line, "td", cell).dataset.label = headings[column]));
    }
    if (!history) return;
    const { race, laps, doing, end, verdict } = history;
    write(part("race-title"), race?.title ?? "The race");
    const progress = `${doing || "Starting"}: run ${Math.max(laps.size, 1)} of ${race?.runs ?? "…"}.`;
    write(part("race-status"), !end ? progress : verdict ? "The verdict is under the chart." : "Stopped before the verdict.");
  }
}

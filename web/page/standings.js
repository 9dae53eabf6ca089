// Several methods on one chart: a thin line for each run, and a thick one for each method's median.
import { Chart, spotsOf } from "./chart.js";
import { add } from "./dom.js";

/** @typedef {import("./history.js").History} History */
/** @typedef {import("./chart.js").Spot} Spot */

export class Standings {
  /** @type {History[]} */
  #histories = [];

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.chart = new Chart(parent, "The leaders' results of each method", undefined, 320);
    const label = add(parent, "label", "", "check");
    this.byPieces = Object.assign(add(label, "input"), { type: "checkbox", onchange: () => this.draw(this.#histories) });
    label.append(" Compare by training pieces");
    this.note = add(parent, "p", "", "help");
  }

  /** @param {History[]} histories */
  draw(histories) {
    this.#histories = histories;
    const axis = this.byPieces.checked ? "pieces" : "generation";
    const metrics = [...new Set(histories.flatMap(({ race }) => race?.metric ?? []))];
    const arms = histories.flatMap(({ race, laps }) =>
      (race?.arms ?? []).map((name, index) => ({
        name: metrics.length > 1 ? `${name} (${race?.metric})` : name,
        runs: [...laps.values()].filter(({ arm }) => arm === index).map(({ points }) => spotsOf(points, axis)),
      })),
    );
    const thin = arms.flatMap(({ runs }, colour) => (runs.length > 1 ? runs.map((spots) => ({ colour, spots, isThin: true })) : []));
    const thick = arms.map(({ name, runs }, colour) => ({ name, colour, spots: medians(runs), hasDots: true }));
    const yLabel = `The leader's ${metrics.length === 1 ? metrics[0] : "result"}`;
    this.chart.draw({ lines: [...thin, ...thick], xLabel: axis === "pieces" ? "Training pieces" : "Generation", yLabel, isLog: true });
    const key = thin.length > 0 ? "A thin line is one seed, and a thick one the median of the seeds. " : "";
    this.note.textContent = `${key}A triangle is a lower bound.${metrics.length > 1 ? " These are measured in different ways, so their heights do not compare." : ""}`;
  }
}

/** The middle of the runs' first spots, then of their second ones, and so on. @type {(runs: Spot[][]) => Spot[]} */
function medians(runs) {
  const middle = (/** @type {number[]} */ sorted) => (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  return Array.from({ length: Math.max(0, ...runs.map((run) => run.length)) }, (_, index) => {
    const spots = runs.flatMap((run) => run[index] ?? []).sort((a, b) => a.y - b.y);
    const isBound = spots.slice(0, (spots.length >> 1) + 1).some((spot) => spot.isBound);
    return { x: middle(spots.map(({ x }) => x).sort((a, b) => a - b)), y: middle(spots.map(({ y }) => y)), isBound };
  });
}

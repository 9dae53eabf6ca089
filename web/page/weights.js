// The leader's weights by generation: lines if they are few, and otherwise a row of colours for each.
import { Chart, addShape, thinned } from "./chart.js";
import { write } from "./dom.js";
import { brief } from "./shell.js";

const MOST_LINES = 8;
const MOST_COLUMNS = 40;
const MOST_LABELS = 40;
const ROW_HEIGHT = 13;

export class Weights {
  /**
   * @param {HTMLElement} parent
   * @param {HTMLElement} help
   * @param {(generation: number) => void} onPick
   */
  constructor(parent, help, onPick) {
    this.chart = new Chart(parent, "The leader's weights in each generation", onPick);
    this.help = help;
    this.onPick = onPick;
  }

  /**
   * @param {import("./history.js").History} history
   * @param {number} shown
   */
  draw({ run, generations }, shown) {
    const names = (run?.weight_names ?? []).map((name) => name.replaceAll("_", " "));
    const known = generations.filter(({ weights }) => weights.length === names.length);
    const isDrawn = !run || names.length > 0;
    this.chart.picture.frame.hidden = !isDrawn;
    if (names.length > MOST_LINES) return this.#drawRows(names, thinned(known, MOST_COLUMNS), shown);
    const lines = names.map((name, index) => ({ name, colour: index, spots: known.map(({ point, weights }) => ({ x: point.generation, y: weights[index] })) }));
    this.chart.draw({ lines, xLabel: "Generation", yLabel: "Weight", lastX: run?.generations, cursor: shown });
    write(this.help, isDrawn ? "A player seeks what has a weight above zero, and avoids what has one below." : "This player's weights are too many to draw, or change in number.");
  }

  /**
   * @param {string[]} names
   * @param {Generation[]} columns
   * @param {number} shown
   */
  #drawRows(names, columns, shown) {
    const hasLabels = names.length <= MOST_LABELS;
    const row = hasLabels ? ROW_HEIGHT : (ROW_HEIGHT * MOST_LABELS) / names.length;
    const largest = Math.max(...columns.flatMap(({ weights }) => weights.map(Math.abs)), 1e-9);
    const bottom = row * names.length;
    this.chart.key.replaceChildren();
    write(this.help, `A row for each weight. Blue is above zero and orange below, and the strongest colour is ±${brief(largest)}. A column that repeats is a leader that stayed.`);
    this.chart.picture.show(bottom + 38, (svg, width) => {
      const left = hasLabels ? Math.min(6.6 * Math.max(...names.map((name) => name.length)), width / 2) : 0;
      const cell = (width - left) / Math.max(columns.length, 10);
      names.forEach((name, index) => hasLabels && addShape(svg, "text", { x: left - 6, y: row * index + 10, "text-anchor": "end" }, name));
      columns.forEach(({ point: { generation }, weights }, column) => {
        const x = left + cell * column;
        weights.forEach((weight, index) => {
          const fill = weight < 0 ? "var(--down)" : "var(--up)";
          const box = addShape(svg, "rect", { x, y: row * index, width: cell - 1, height: row - Number(hasLabels), fill, opacity: Math.sqrt(Math.abs(weight) / largest) });
          addShape(box, "title", {}, `${names[index]}: ${brief(weight)} in generation ${generation}`);
        });
        if (generation === shown) addShape(svg, "rect", { x, y: 0, width: cell - 1, height: bottom, class: "cursor" });
        if (column % Math.ceil(26 / cell) === 0) addShape(svg, "text", { x: x + cell / 2, y: bottom + 16, "text-anchor": "middle" }, String(generation));
      });
      addShape(svg, "text", { x: (left + width) / 2, y: bottom + 34, "text-anchor": "middle" }, "Generation");
      svg.onclick = (event) => {
        const picked = columns[Math.floor((this.chart.picture.place(event)[0] - left) / cell)];
        if (picked) this.onPick(picked.point.generation);
      };
    });
  }
}

// A scorer at work on one move: its inputs, its units, and what flows along its links.
import { Picture, addShape } from "./chart.js";
import { brief } from "./shell.js";

const [TOP, LEAST_HEIGHT, LABEL_HEIGHT] = [22, 290, 13];
const MOST_LABELS = 36;

export class NetworkView {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.picture = new Picture(parent, "The player's network, with its activations for this move");
    parent.prepend(this.picture.frame);
    this.picture.show(LEAST_HEIGHT, () => {});
  }

  /** @param {Network} network */
  draw({ names, features, activations, links }) {
    const hasLabels = names.length <= MOST_LABELS;
    const height = Math.max(LEAST_HEIGHT, hasLabels ? TOP + LABEL_HEIGHT * names.length : 0);
    this.picture.show(height, (svg, width) => {
      const gap = (/** @type {number} */ layer) => (height - TOP) / activations[layer].length;
      const labels = names.map((name) => name.replaceAll("_", " "));
      const left = hasLabels ? Math.min(6.4 * Math.max(...labels.map((it) => it.length)) + 46, 0.68 * width) : 28;
      const last = activations.length - 1;
      const across = (/** @type {number} */ layer) => left + ((width - left - 24) * layer) / last;
      /** @type {(layer: number, unit: number) => number} */
      const down = (layer, unit) => TOP + gap(layer) * (unit + 0.5);
      const colour = (/** @type {number} */ value) => (value < 0 ? "var(--down)" : "var(--up)");

      const strongest = Math.max(...links.map((link) => Math.abs(link[4])), 1e-9);
      for (const [fromLayer, from, toLayer, to, flow] of links.toReversed()) {
        const share = Math.sqrt(Math.abs(flow) / strongest);
        const ends = { x1: across(fromLayer), y1: down(fromLayer, from), x2: across(toLayer), y2: down(toLayer, to) };
        addShape(svg, "line", { ...ends, stroke: flow ? colour(flow) : "var(--faint)", "stroke-width": 0.5 + 3 * share, opacity: 0.15 + 0.7 * share });
      }
      activations.forEach((values, layer) => {
        const [largest, r] = [Math.max(...values.map(Math.abs), 1e-9), Math.max(Math.min(gap(layer) / 2 - 1, 9), 1)];
        values.forEach((value, unit) => {
          const centre = { cx: across(layer), cy: down(layer, unit), r };
          if (r > 2) addShape(svg, "circle", { ...centre, class: "unit" });
          addShape(svg, "circle", { ...centre, fill: colour(value), opacity: Math.abs(value) / largest });
        });
        const title = layer === 0 ? `${values.length} inputs` : layer === last ? "score" : `${values.length} units`;
        if (layer === 0 || layer === last || across(1) - across(0) > 48) {
          addShape(svg, "text", { x: across(layer) + (layer === 0 && hasLabels ? 10 : 0), y: 12, "text-anchor": layer === 0 && hasLabels ? "end" : "middle" }, title);
        }
      });
      labels.forEach((label, unit) => {
        if (!hasLabels) return;
        const text = addShape(svg, "text", { x: left - 14, y: down(0, unit) + 4, "text-anchor": "end" }, `${label} `);
        addShape(text, "tspan", { class: "strong" }, brief(features[unit]));
      });
      addShape(svg, "text", { x: width, y: down(last, 0) + 26, "text-anchor": "end", class: "strong halo" }, brief(activations[last][0]));
    });
  }
}

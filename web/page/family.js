// The family tree: a column for each generation, with the fittest member at the top.
import { Picture, addShape } from "./chart.js";
import { write } from "./dom.js";

const HEIGHT = 250;
const [TOP, BOTTOM, LEFT] = [10, HEIGHT - 38, 54];
const COLUMN_WIDTH = 40;
const MOST_DOTS = 200;

export class Family {
  /** The member whose ancestors are drawn, where that is not the fittest. @type {{ generation: number, rank: number } | null} */
  #picked = null;

  /**
   * @param {HTMLElement} parent
   * @param {HTMLElement} help
   */
  constructor(parent, help) {
    this.picture = new Picture(parent, "The ancestors of a member, generation by generation");
    this.picture.frame.classList.add("pickable");
    this.help = help;
  }

  /**
   * @param {Map<number, Relative[]>} families
   * @param {number} shown The generation on the boards.
   */
  draw(families, shown) {
    if (this.#picked && !families.has(this.#picked.generation)) this.#picked = null;
    const root = this.#picked ?? { generation: families.has(shown) ? shown : shown - 1, rank: 0 };
    this.picture.show(HEIGHT, (svg, width) => {
      const columns = Math.max(2, Math.floor((width - LEFT) / COLUMN_WIDTH));
      const first = Math.max(1, root.generation - columns + 1);
      const generations = Array.from({ length: columns }, (_, index) => first + index).filter((it) => families.has(it));
      const last = Math.max(generations.at(-1) ?? 0, first + 4);
      const across = (/** @type {number} */ generation) => LEFT + 6 + ((width - LEFT - 20) * (generation - first)) / (last - first);
      /** @type {(generation: number, rank: number) => number} */
      const down = (generation, rank) => TOP + ((BOTTOM - TOP) * rank) / Math.max((families.get(generation)?.length ?? 0) - 1, 1);
      addShape(svg, "text", { x: LEFT - 6, y: TOP + 4, "text-anchor": "end" }, "fittest");
      addShape(svg, "text", { x: LEFT - 6, y: BOTTOM + 4, "text-anchor": "end" }, "least fit");
      addShape(svg, "text", { x: (width + LEFT) / 2, y: HEIGHT - 4, "text-anchor": "middle" }, "Generation");

      for (const generation of generations) {
        const size = families.get(generation)?.length ?? 0;
        const ranks = Array.from({ length: Math.min(size, MOST_DOTS) }, (_, index) => Math.floor((index * size) / Math.min(size, MOST_DOTS)));
        addShape(svg, "path", { d: ranks.map((rank) => `M${across(generation)},${down(generation, rank)}h0`).join(""), class: "members" });
        addShape(svg, "text", { x: across(generation), y: BOTTOM + 18, "text-anchor": "middle" }, String(generation));
      }

      let [ancestors, lines, dots] = [new Set([root.rank]), "", ""];
      let reached = root.generation;
      for (let generation = reached; generation >= first && families.has(generation) && ancestors.size > 0; generation--) {
        const [x, before, parents] = [across(generation), across(generation - 1), new Set()];
        for (const rank of ancestors) {
          const y = down(generation, rank);
          dots += `M${x},${y}h0`;
          for (const parent of generation > first && families.has(generation - 1) ? (families.get(generation)?.[rank]?.parents ?? []) : []) {
            const [middle, from] = [(x + before) / 2, down(generation - 1, parent)];
            lines += `M${x},${y}C${middle},${y} ${middle},${from} ${before},${from}`;
            parents.add(parent);
          }
        }
        reached = generation;
        if (parents.size === 0) break;
        ancestors = parents;
      }
      addShape(svg, "path", { d: lines, class: "descent" });
      addShape(svg, "path", { d: dots, class: "ancestors" });
      write(this.help, describe(families, root, reached, ancestors.size));

      svg.onclick = (event) => {
        const [x, y] = this.picture.place(event);
        const [generation] = generations.toSorted((a, b) => Math.abs(across(a) - x) - Math.abs(across(b) - x));
        const lastRank = (families.get(generation)?.length ?? 1) - 1;
        this.#picked = { generation, rank: Math.round(lastRank * Math.min(Math.max((y - TOP) / (BOTTOM - TOP), 0), 1)) };
        this.draw(families, shown);
      };
    });
  }

  /** Goes back to the fittest member of the generation that is shown. */
  reset() {
    this.#picked = null;
  }
}

/**
 * @param {Map<number, Relative[]>} families
 * @param {{ generation: number, rank: number }} root
 * @param {number} reached
 * @param {number} ancestors
 */
function describe(families, { generation, rank }, reached, ancestors) {
  const key = "Each dot is a member, and lines lead to its parents.";
  if (!families.has(generation)) return `${key} There is no record of this generation's parents.`;
  const who = rank === 0 ? "The fittest" : `Number ${rank + 1}`;
  if (reached === generation) return `${key} ${who} of generation ${generation} has none: it was drawn at random.`;
  const share = `${ancestors} of the ${families.get(reached)?.length}`;
  return `${key} ${who} of generation ${generation} descends from ${share} members of generation ${reached}. Choose any dot to trace it.`;
}

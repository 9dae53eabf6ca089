// Pictures that are drawn at the size that they have on the screen, so their text is never scaled.
import { add } from "./dom.js";
import { brief } from "./shell.js";

/** @typedef {{ x: number, y: number, isBound?: boolean }} Spot */
/** @typedef {{ colour: number, spots: Spot[], name?: string, lower?: Spot[], isThin?: boolean, hasDots?: boolean }} Line */
/** @typedef {{ lines: Line[], xLabel: string, yLabel: string, lastX?: number | null, isLog?: boolean, cursor?: number }} Plot */

const MARGIN = { left: 54, right: 14, top: 24, bottom: 38 };
const MOST_SPOTS = 400;
const MOST_DOTS = 60;

/** @param {number} index */
export const seriesColour = (index) => `var(--series-${index % 8})`;

/**
 * @param {Element} parent
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 */
export function addShape(parent, tag, attributes, text = "") {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  if (text) shape.textContent = text;
  return shape;
}

/** An SVG that is drawn again when its room changes. */
export class Picture {
  /** @type {(svg: SVGElement, width: number) => void} */
  #paint = () => {};
  #width = 0;

  /**
   * @param {HTMLElement} parent
   * @param {string} description
   */
  constructor(parent, description) {
    this.frame = add(parent, "div", "", "picture");
    this.svg = addShape(this.frame, "svg", { role: "img", "aria-label": description });
    new ResizeObserver(() => this.frame.clientWidth !== this.#width && requestAnimationFrame(() => this.#redraw())).observe(this.frame);
  }

  /**
   * @param {number} height
   * @param {(svg: SVGElement, width: number) => void} paint
   */
  show(height, paint) {
    this.#paint = paint;
    this.svg.setAttribute("height", String(height));
    this.#redraw();
  }

  #redraw() {
    this.#width = this.frame.clientWidth;
    this.svg.replaceChildren();
    if (this.#width > 0) this.#paint(this.svg, this.#width);
  }

  /** Where a pointer is, in the picture. @param {MouseEvent} event */
  place({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }
}

/** Round numbers that cover `low` to `high`. @type {(low: number, high: number, most: number, least?: number) => number[]} */
function evenTicks(low, high, most, least = 0) {
  const rough = Math.max((high - low) / most, least) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, index) => (first + index) * step);
}

/** The ticks of the upright axis, and a value's share of its height. @type {(values: number[], isLog: boolean) => { ticks: number[], share: (y: number) => number }} */
function scale(values, isLog) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (isLog && low >= 0 && high > 30 * Math.max(low, 1)) {
    // Anything under 1 lies on the floor.
    const power = (/** @type {number} */ y) => Math.log10(Math.max(y, 1));
    const powers = evenTicks(power(low), power(high), 7, 1);
    const [first, last] = [powers[0], powers[powers.length - 1]];
    return { ticks: powers.map((it) => 10 ** it), share: (y) => (power(y) - first) / (last - first) };
  }
  const ticks = values.length > 0 ? evenTicks(Math.min(low, 0), Math.max(high, 0), 5) : [0, 1];
  return { ticks, share: (y) => (y - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]) };
}

/** At most so many items, evenly spread and with the last. @type {<Item>(items: Item[], most: number) => Item[]} */
export function thinned(items, most) {
  const stride = Math.ceil(items.length / most);
  return items.filter((_, index) => (items.length - 1 - index) % stride === 0);
}

/** Lines and bands, with a key and the figures under the pointer. */
export class Chart {
  /**
   * @param {HTMLElement} parent
   * @param {string} description
   * @param {(x: number) => void} [onPick]
   */
  constructor(parent, description, onPick, height = 230) {
    this.height = height;
    this.onPick = onPick;
    this.picture = new Picture(parent, description);
    this.picture.frame.classList.toggle("pickable", Boolean(onPick));
    this.key = add(parent, "ul", "", "key");
  }

  /** @param {Plot} plot */
  draw(plot) {
    const lines = plot.lines.map((line) => ({ ...line, spots: thinned(line.spots, MOST_SPOTS), lower: line.lower && thinned(line.lower, MOST_SPOTS) }));
    this.key.replaceChildren();
    for (const { name, colour, lower } of lines.filter((line) => line.name)) {
      add(this.key, "li", name, lower ? "band" : "").style.setProperty("--colour", seriesColour(colour));
    }
    this.picture.show(this.height, (svg, width) => this.#paint(svg, width, { ...plot, lines }));
  }

  /**
   * @param {SVGElement} svg
   * @param {number} width
   * @param {Plot} plot
   */
  #paint(svg, width, { lines, xLabel, yLabel, lastX, isLog = false, cursor }) {
    const all = lines.flatMap((line) => [...line.spots, ...(line.lower ?? [])]);
    const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, this.height - MARGIN.bottom];
    const end = all.reduce((most, spot) => Math.max(most, spot.x), Math.max(lastX ?? 0, 2));
    const extremes = all.length > 0 ? [Math.min, Math.max].map((pick) => all.reduce((y, spot) => pick(y, spot.y), all[0].y)) : [];
    const { ticks, share } = scale(extremes, isLog);
    const across = (/** @type {number} */ x) => left + 6 + ((right - left - 6) * (x - 1)) / (end - 1);
    const up = (/** @type {number} */ y) => bottom - (bottom - top) * share(y);
    const path = (/** @type {Spot[]} */ spots) => spots.map(({ x, y }) => `${across(x).toFixed(1)},${up(y).toFixed(1)}`).join(" ");

    for (const tick of ticks) {
      addShape(svg, "line", { x1: left, x2: right, y1: up(tick), y2: up(tick), class: "grid" });
      if (all.length > 0) addShape(svg, "text", { x: left - 6, y: up(tick) + 4, "text-anchor": "end" }, brief(tick));
    }
    for (const tick of evenTicks(0, end, width / 50, 1).filter((x) => x >= 1 && x <= end && all.length > 0)) {
      addShape(svg, "text", { x: across(tick), y: bottom + 16, "text-anchor": "middle" }, brief(tick));
    }
    addShape(svg, "text", { x: (left + right) / 2, y: this.height - 4, "text-anchor": "middle" }, xLabel);
    const title = addShape(svg, "text", { x: 0, y: 12, class: "strong" }, yLabel);
    if (cursor) addShape(svg, "line", { x1: across(cursor), x2: across(cursor), y1: top, y2: bottom, class: "cursor" });

    for (const { spots, lower, colour: index, isThin, hasDots } of lines) {
      const colour = seriesColour(index);
      if (lower) addShape(svg, "polygon", { points: path([...spots, ...lower.toReversed()]), fill: colour, opacity: isThin ? 0.12 : 0.28 });
      else addShape(svg, "polyline", { points: path(spots), stroke: colour, class: isThin ? "line thin" : "line" });
      for (const { x, y, isBound } of hasDots && spots.length <= MOST_DOTS ? spots : []) {
        if (isBound) addShape(svg, "path", { d: `M${across(x)},${up(y) - 6}l5.5,10h-11z`, stroke: colour, class: "bound" });
        else addShape(svg, "circle", { cx: across(x), cy: up(y), r: 3.5, fill: colour });
      }
    }

    const nearest = (/** @type {MouseEvent} */ event) => {
      const [x, y] = this.picture.place(event);
      const distance = (/** @type {Spot} */ spot) => 1000 * Math.abs(across(spot.x) - x) + Math.abs(up(spot.y) - y);
      return all.reduce((best, spot) => (distance(spot) < distance(best) ? spot : best), all[0]);
    };
    svg.onclick = (event) => all.length > 0 && this.onPick?.(nearest(event).x);
    svg.onpointerleave = () => (title.textContent = yLabel);
    svg.onpointermove = (event) => {
      const spot = nearest(event);
      if (spot) title.textContent = `${yLabel}: ${spot.isBound ? "at least " : ""}${brief(spot.y)} at ${brief(spot.x)}`;
    };
  }
}

/**
 * The generations that have a result, as spots.
 * @param {Point[]} points
 * @param {"generation" | "pieces"} axis
 * @returns {Spot[]}
 */
export function spotsOf(points, axis = "generation") {
  return points.flatMap(({ result, ...point }) => (result ? [{ x: point[axis], y: result.value, isBound: result.is_bound }] : []));
}

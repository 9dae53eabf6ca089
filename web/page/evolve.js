// The view in which one population evolves.
import { recall, remember } from "./address.js";
import { askWorkshop } from "./carrier.js";
import { Chart, spotsOf } from "./chart.js";
import { button, find, input, part, write, writeAll } from "./dom.js";
import { Family } from "./family.js";
import { History } from "./history.js";
import { Job } from "./job.js";
import { Knobs } from "./knobs.js";
import { complain, dismiss, inWords, save } from "./shell.js";
import { Show } from "./show.js";
import { Weights } from "./weights.js";

const CHART_MILLISECONDS = 300;

export class Evolve {
  /** @type {Job | null} */
  #job = null;
  #history = new History();
  /** Whether the knobs still say what the job was started with. */
  #isCurrent = false;
  #isPaused = false;
  /** Whether the pace is this tab's to set, and not another's. */
  #setsPace = false;
  #chartTimer = 0;
  #show = new Show(() => {
    this.#family.reset();
    this.#update();
  });
  #watch = (/** @type {number} */ generation) => this.#show.watch(generation);
  #curve = new Chart(part("curve"), "The leader's result in each generation", this.#watch, 190);
  #spread = new Chart(part("spread"), "The members' fitness in each generation", this.#watch);
  #family = new Family(part("family"), part("family-help"));
  #weights = new Weights(part("weights"), part("weights-help"), this.#watch);
  #knobs;

  /**
   * @param {Catalogue} catalogue
   * @param {(model: string) => Promise<void>} challenge Lets the user play beside a model.
   */
  constructor(catalogue, challenge) {
    this.#knobs = new Knobs(part("settings"), "e", catalogue, catalogue.recipe, (byUser) => {
      if (byUser) this.#isCurrent = false;
      if (this.#knobs.settings) this.#show.setUp(this.#knobs.settings.layout, catalogue.crowd);
      this.#update();
    });
    button("start").onclick = () => this.#start(false).catch(complain);
    button("again").onclick = () => this.#knobs.set({ text: this.#history.run?.text, knobs: {} }).then(() => this.#start(false)).catch(complain);
    button("step").onclick = () => this.#step().catch(complain);
    button("stop").onclick = () => this.#job?.stop().catch(complain);
    button("pause").onclick = () => this.#setPace(!this.#isPaused);
    input("slow").onchange = () => this.#setPace(this.#isPaused);
    button("challenge").onclick = () => challenge(this.#history.champion?.model ?? "").catch(complain);
    button("save-experiment").onclick = () => save("experiment.toml", (this.#isCurrent && this.#history.run?.text) || (this.#knobs.settings?.text ?? ""));
    button("save-champion").onclick = () => save("champion.json", this.#history.champion?.model ?? "");
    button("save-csv").onclick = () => save("generations.csv", this.#history.csv());
  }

  /** Goes back to the run that the address names. That starts no work. */
  async restore() {
    await this.#knobs.checked;
    const folder = recall("run");
    if (!folder) return;
    remember({ run: null });
    this.#follow(await askWorkshop("open", { folder }), (text) => (this.#isCurrent = text === this.#knobs.settings?.text));
  }

  /** Follows a job that was not started with the knobs, which then take its settings. @param {Ticket} ticket */
  join(ticket) {
    [this.#isPaused, this.#setsPace] = [false, false];
    this.#follow(ticket, (text) => text === this.#knobs.settings?.text || this.#knobs.set({ text, knobs: {} }));
  }

  /**
   * @param {Ticket} ticket
   * @param {(text: string) => unknown} [onSettings] Is given the job's experiment, once that is known.
   */
  #follow(ticket, onSettings) {
    this.#job?.leave();
    const job = (this.#job = new Job(ticket, () => {
      const { run, end } = job.history;
      if (run) {
        onSettings?.(run.text);
        onSettings = undefined;
      }
      if (end?.error) complain(end.error);
      this.#update();
    }));
    [this.#history, this.#isCurrent] = [job.history, true];
    remember({ run: ticket.folder });
    this.#show.follow(job.history);
    this.#update();
  }

  /** @param {boolean} isPaused */
  async #start(isPaused) {
    await this.#knobs.checked;
    // A press can come before the verdict on what was typed, and must not end a run for nothing.
    if (!this.#knobs.canRun) return;
    dismiss();
    this.#knobs.remember();
    await this.#job?.stop();
    const until = isPaused || input("slow").checked ? 1 : null;
    const ticket = await askWorkshop("start", { order: { run: this.#knobs.recipe }, until });
    [this.#isPaused, this.#setsPace] = [isPaused, true];
    this.#follow(ticket);
    if (this.#job) this.#job.until = until;
  }

  async #step() {
    if (!this.#job?.isLive) return this.#start(true);
    [this.#isPaused, this.#setsPace] = [true, true];
    const next = Math.max(this.#job.until ?? 0, this.#history.generations.length) + 1;
    await this.#job.pace(next);
    this.#update();
  }

  /** @param {boolean} isPaused */
  #setPace(isPaused) {
    [this.#isPaused, this.#setsPace] = [isPaused, true];
    this.#job?.pace(isPaused ? Math.max(this.#history.newest, 1) : this.#showsPace()).catch(complain);
    this.#update();
  }

  /** How far training may go while it is not paused. */
  #showsPace() {
    return input("slow").checked ? Math.max(this.#show.generation + Number(this.#show.isSpent), 1) : null;
  }

  #update() {
    const [job, history, settings] = [this.#job, this.#history, this.#knobs.settings];
    const isLive = Boolean(job?.isLive);
    const isSlowed = this.#setsPace && input("slow").checked;
    if (isSlowed && !this.#isPaused) job?.pace(this.#showsPace()).catch(complain);
    if (job && !isSlowed) this.#isPaused = job.until !== null;

    const canStart = this.#knobs.canRun;
    button("start").disabled = !canStart;
    write(button("start"), job ? "Start again" : "Start");
    button("start").classList.toggle("primary", !isLive || !this.#isCurrent);
    button("pause").disabled = button("stop").disabled = !isLive;
    write(button("pause"), isLive && this.#isPaused ? "Go on" : "Pause");
    button("step").disabled = !isLive && !canStart;
    write(part("status"), this.#status());

    find("transport", HTMLFieldSetElement).disabled = this.#show.generation === 0;
    input("generation").max = String(Math.max(history.newest, 1));
    if (input("follow").checked || document.activeElement !== input("generation")) input("generation").valueAsNumber = this.#show.generation;
    part("champion").hidden = !history.champion;
    write(part("champion").children[0], history.champion?.words ?? "");
    writeAll(part("warnings"), history.warnings);
    button("save-experiment").disabled = !settings;
    button("save-champion").disabled = !history.champion;
    button("save-csv").disabled = history.generations.length === 0;
    write(part("kept"), job?.folder ? `All of it is also in the folder ${job.folder}.` : "The command evomino run experiment.toml gives the same results.");
    this.#chartTimer ||= setTimeout(() => this.#drawCharts(), CHART_MILLISECONDS);
  }

  #status() {
    const [job, { run, generations, champion, doing, end, newest }] = [this.#job, this.#history];
    if (!this.#knobs.canRun) return "These settings cannot be run here. The reason is beside them.";
    if (!job) return "Press Start, and watch a population learn to play.";
    const of = run?.generations ? ` of ${run.generations}` : "";
    const changed = this.#isCurrent ? "" : " The settings have changed: start again to try them.";
    if (end?.error) return inWords(end.error);
    if (end && generations.length === 0) return "Stopped in the first generation.";
    if (end) return `${champion ? "Finished" : "Stopped"} after generation ${generations.length}${champion ? "" : of}.${changed}`;
    if (job.until === null || job.until > generations.length) return `${doing || `Training generation ${Math.max(newest, 1)}${of}`}…${changed}`;
    return `${this.#isPaused ? "Paused" : "Waiting for the show"} after generation ${generations.length}${of}.${changed}`;
  }

  #drawCharts() {
    this.#chartTimer = 0;
    const { run, generations, families } = this.#history;
    const cursor = this.#show.generation;
    const frame = { xLabel: "Generation", lastX: run?.generations, cursor, isLog: true };
    const spots = spotsOf(generations.map(({ point }) => point));
    this.#curve.draw({ ...frame, yLabel: `The leader's ${run?.metric ?? "result"}`, lines: [{ colour: 2, spots, hasDots: true }] });

    // Stages may measure fitness in different ways, which one axis cannot show.
    const objective = (generations[cursor - 1] ?? generations.at(-1))?.objective;
    const alike = generations.filter((generation) => generation.objective === objective);
    /** @type {(read: (generation: Generation) => number | null) => import("./chart.js").Spot[]} */
    const column = (read) => alike.flatMap((it) => [read(it)].flatMap((y) => (y === null ? [] : [{ x: it.point.generation, y }])));
    const [lowest, lower, median, upper, best] = [0, 1, 2, 3, 4].map((index) => column(({ spread }) => spread[index]));
    if (generations.length > 0 && best.length === 0) {
      this.#spread.draw({ ...frame, isLog: false, yLabel: "Loss", lines: [{ colour: 0, spots: column(({ loss }) => loss) }] });
      write(part("spread-help"), "One player learns by gradient, so there is no spread. Its loss need not fall, since its targets move with it.");
    } else {
      const lines = [
        { name: "all members", colour: 0, spots: best, lower: lowest, isThin: true },
        { name: "the middle half", colour: 0, spots: upper, lower },
        { name: "median", colour: 0, spots: median, hasDots: generations.length === 1 },
        { name: "best", colour: 1, spots: best, hasDots: generations.length === 1 },
      ];
      this.#spread.draw({ ...frame, yLabel: objective ? `Fitness: ${objective}` : "Fitness", lines });
      write(part("spread-help"), "Each generation plays new games, which may also be longer. So fitness compares members, and not generations.");
    }
    this.#family.draw(families, cursor);
    this.#weights.draw(this.#history, cursor);
  }
}

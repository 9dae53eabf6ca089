// The boards of a run: some members of one generation in their first game, and one player large.
import { Board } from "./board.js";
import { askStudio, slot } from "./carrier.js";
import { add, button, find, input, part, write } from "./dom.js";
import { Field } from "./field.js";
import { History } from "./history.js";
import { NetworkView } from "./network.js";
import { REASONS_KEY, Reasons } from "./reasons.js";
import { complain, nextFrame, sleep } from "./shell.js";

/** Pieces a second on the small boards. The large one acts its moves out in beats, or else skips. */
const SPEEDS = [
  { name: "Slow", crowd: 3, beats: 5, pieces: 0 },
  { name: "Normal", crowd: 12, beats: 22, pieces: 0 },
  { name: "Fast", crowd: 50, beats: 80, pieces: 0 },
  { name: "Very fast", crowd: 300, beats: 0, pieces: 100 },
];
const TICK_MILLISECONDS = 60;
/** A generation makes way for a newer one after so many pieces, or a last look at its ended games. */
const PIECES_A_TURN = 90;
const LAST_LOOK_SECONDS = 1.2;
/** With more generations waiting than this, some are skipped. */
const LONGEST_QUEUE = 10;

export class Show {
  history = new History();
  /** The generation on the boards, or 0. */
  generation = 0;
  /** Whether that has had its time. */
  isSpent = false;
  /** What the boards should show next. @type {{ generation?: number, member?: number | null }} */
  #wish = {};
  /** The place among the small boards of the member on the large one. Null is the leader. @type {number | null} */
  #member = null;
  #starModel = "";
  /** @type {{ seat: HTMLElement, board: Board, caption: HTMLElement }[]} */
  #seats = [];
  /** @type {Field | null} */
  #field = null;
  /** @type {Reasons | null} */
  #reasons = null;
  #network = new NetworkView(part("network"));
  #speed = find("speed", HTMLSelectElement);
  #owed = { crowd: 0, beats: 0, pieces: 0 };
  #isFrozen = false;
  #piecesAsked = 0;
  #isOver = { crowd: true, star: true };
  #pieces = 0;
  #idleSeconds = 0;
  #layout = "";
  #onChange;

  /** @param {() => void} onChange Told when another generation is shown, or this one has had its time. */
  constructor(onChange) {
    this.#onChange = onChange;
    for (const { name } of SPEEDS) this.#speed.add(new Option(name, name, name === "Normal", name === "Normal"));
    button("freeze").onclick = () => this.#freeze(!this.#isFrozen);
    button("piece").onclick = () => {
      this.#freeze(true);
      this.#piecesAsked++;
    };
    button("to-leader").onclick = () => (this.#wish.member = null);
    input("generation").oninput = () => this.watch(input("generation").valueAsNumber);
    input("follow").onchange = onChange;
    this.#run();
  }

  /** Starts over with another run. @param {History} history */
  follow(history) {
    this.history = history;
    [this.generation, this.isSpent, this.#wish, this.#member] = [0, false, {}, null];
    input("follow").checked = true;
    this.#freeze(false);
  }

  /** Shows this generation from its first piece, and stays with it. @param {number} generation */
  watch(generation) {
    input("follow").checked = false;
    this.#wish = { generation: this.history.watchable(Math.min(generation, this.history.newest)), member: null };
  }

  /** Empty boards, before there is anyone to play on them. @type {(layout: Layout, count: number) => void} */
  setUp(layout, count) {
    if (this.generation > 0) return;
    this.#build(layout, count);
    write(part("crowd-note"), "Press Start. Players with random weights will play the same game, and the fittest will have children.");
  }

  /** @param {boolean} isFrozen */
  #freeze(isFrozen) {
    this.#isFrozen = isFrozen;
    write(button("freeze"), isFrozen ? "Unfreeze" : "Freeze");
  }

  /** @type {(layout: Layout, count: number) => void} */
  #build(layout, count) {
    const key = JSON.stringify([layout, count]);
    if (key === this.#layout) return;
    this.#layout = key;
    part("crowd").replaceChildren();
    this.#seats = Array.from({ length: count }, (_, place) => {
      const seat = add(part("crowd"), "button", "", "seat");
      seat.onclick = () => (this.#wish.member = place);
      seat.disabled = true;
      const board = new Board(seat, layout, "small");
      board.draw("");
      return { seat, board, caption: add(seat, "span") };
    });
    this.#buildStar(layout);
  }

  /** @param {Layout} layout */
  #buildStar(layout) {
    this.#field = new Field(part("star"), layout, "The large board");
    part("reasons").replaceChildren();
    this.#reasons = new Reasons(part("reasons"), layout);
  }

  async #run() {
    for (let before = performance.now(); ; ) {
      await nextFrame();
      const now = performance.now();
      const seconds = Math.min((now - before) / 1000, 0.25);
      before = now;
      try {
        if (!part("evolve").hidden) await this.#tick(seconds);
      } catch (error) {
        complain(error);
        this.#freeze(true);
      }
      await sleep(TICK_MILLISECONDS - (performance.now() - now));
    }
  }

  /** @param {number} seconds */
  async #tick(seconds) {
    const { history } = this;
    const { generation = this.#next(), member } = this.#wish;
    this.#wish = {};
    if (member !== undefined) this.#member = member;
    if (generation) await this.#open(generation);
    if (this.generation === 0 || history !== this.history) return;
    const isNewStar = await this.#castStar(Boolean(generation));

    const speed = SPEEDS[this.#speed.selectedIndex];
    const due = (/** @type {"crowd" | "beats" | "pieces"} */ kind) => {
      const owed = this.#owed[kind] + (this.#isFrozen ? 0 : speed[kind] * seconds);
      this.#owed[kind] = owed % 1;
      return Math.floor(owed) + (kind === "beats" ? 0 : Math.min(this.#piecesAsked, 10));
    };
    const [crowd, beats, pieces] = [due("crowd"), due("beats"), due("pieces")];
    this.#piecesAsked = 0;
    await Promise.all([
      !this.#isOver.crowd && (crowd > 0 || generation) && this.#advanceCrowd(crowd),
      !this.#isOver.star && (beats + pieces > 0 || isNewStar) && this.#advanceStar(beats, pieces),
    ]);

    const hasCrowd = this.#seats.length > 0;
    if (!this.#isFrozen && (hasCrowd ? this.#isOver.crowd : true)) this.#idleSeconds += seconds;
    const isSpent = hasCrowd ? this.#pieces >= PIECES_A_TURN || this.#idleSeconds > LAST_LOOK_SECONDS : this.#idleSeconds > 5 * LAST_LOOK_SECONDS;
    if (isSpent && !this.isSpent && history === this.history) {
      this.isSpent = true;
      this.#onChange();
    }
  }

  /** The generation whose turn has come, or 0. */
  #next() {
    const { history, generation } = this;
    if (generation === 0) {
      // A run that comes from a folder has no members at first, and is shown from where it stands.
      const first = [...history.casts.values()].find(({ members }) => members.length > 0);
      return first?.generation ?? (history.end ? history.watchable(history.newest) : 0);
    }
    if (!this.isSpent || this.#isFrozen || !input("follow").checked) return 0;
    for (let next = generation + Math.ceil((history.newest - generation) / LONGEST_QUEUE); next <= history.newest; next++) {
      if (history.watchable(next) > generation) return history.watchable(next);
    }
    return 0;
  }

  /** @param {number} generation */
  async #open(generation) {
    const { history } = this;
    const cast = history.casts.get(generation);
    if (!cast) return;
    const { members, population, seed, cap } = cast;
    const models = members.map(({ model }) => model);
    const layout = models.length > 0 && (await askStudio("crowd", { slot: slot("crowd"), models, seed, cap }));
    if (history !== this.history) return;
    if (layout) this.#build(layout, models.length);
    else [this.#seats, this.#layout] = [[], ""];
    if (!layout) part("crowd").replaceChildren();
    if (generation !== this.generation) this.#member = null;
    [this.generation, this.isSpent, this.#pieces, this.#idleSeconds] = [generation, false, 0, 0];
    this.#isOver.crowd = !layout;
    write(part("crowd-title"), `Generation ${generation}`);
    write(part("alive"), "");
    const who = members.length < population ? `${members.length} of its ${population} members` : `Its ${population} members`;
    const note = population > 1 ? `${who} in their first real game, all on the same pieces. Choose one to see it large.` : "This method trains one player, and has no population.";
    write(part("crowd-note"), layout ? note : "");
    part("members-lost").hidden = Boolean(layout);
    this.#onChange();
  }

  /** Puts the right player on the large board, and says whether that is a new game. @param {boolean} restarts */
  async #castStar(restarts) {
    const { history, generation } = this;
    const cast = history.casts.get(generation);
    const leader = history.generations[generation - 1]?.leader;
    const place = this.#member ?? (leader ? null : 0);
    const member = place === null ? null : cast?.members[place];
    const model = member?.model ?? leader;
    if (!cast || !model) return false;
    const rank = (history.families.get(generation)?.findIndex(({ number }) => number === member?.number) ?? -1) + 1;
    const name = cast.population > 1 ? `Member ${member?.number}${rank ? `, ranked ${rank} of ${cast.population}` : ""}` : "The player before this generation";
    write(part("star-title"), member ? name : `The leader of generation ${generation}`);
    part("to-leader").hidden = !member || !leader;
    this.#seats.forEach(({ seat }, index) => seat.setAttribute("aria-pressed", String(index === place)));
    if (model === this.#starModel && !restarts) return false;
    this.#starModel = model;
    const layout = await askStudio("star", { slot: slot("star"), model, seed: cast.seed, cap: cast.cap }).catch(complain);
    // An earlier player's game must not stand in for one that the engine refuses.
    part("leader").hidden = this.#isOver.star = !layout;
    if (layout) this.#buildStar(layout);
    return true;
  }

  /** @param {number} pieces */
  async #advanceCrowd(pieces) {
    const snapshots = await askStudio("advance", { slot: slot("crowd"), beats: 0, pieces });
    // Other tabs have taken its place on the server.
    if (!Array.isArray(snapshots)) return void (this.#wish.generation = this.generation);
    const members = this.history.casts.get(this.generation)?.members ?? [];
    this.#seats.forEach(({ seat, board, caption }, place) => {
      const { board: letters, lines, end, waiting } = snapshots[place];
      board.draw(letters, { waiting });
      seat.toggleAttribute("disabled", false);
      seat.classList.toggle("dead", Boolean(end?.is_defeat));
      seat.ariaLabel = `Member ${members[place]?.number}${end ? `, ${end.words}` : ""}`;
      write(caption, `${lines.toLocaleString("en")} ${lines === 1 ? "line" : "lines"}`);
    });
    this.#pieces = Math.max(...snapshots.map((snapshot) => snapshot.pieces));
    this.#isOver.crowd = snapshots.every(({ end }) => end);
    const alive = snapshots.filter(({ end }) => !end?.is_defeat).length;
    write(part("alive"), `${alive} of ${snapshots.length} alive at piece ${this.#pieces.toLocaleString("en")}`);
  }

  /** @type {(beats: number, pieces: number) => Promise<void>} */
  async #advanceStar(beats, pieces) {
    const moment = await askStudio("advance", { slot: slot("star"), beats, pieces });
    if (!moment || Array.isArray(moment)) return void (this.#starModel = "");
    const { snapshot, explanation } = moment;
    this.#field?.draw(snapshot);
    this.#isOver.star = Boolean(snapshot.end);
    if (!explanation) return;
    this.#network.draw(explanation.network);
    this.#reasons?.draw(explanation.frame);
    write(part("legend"), `${REASONS_KEY} ${explanation.legend}`);
  }
}

// The view in which a person plays beside a model, or against it. The engine makes every ruling.
import { recall, remember } from "./address.js";
import { askStudio, slot } from "./carrier.js";
import { button, find, input, isTyping, part, write } from "./dom.js";
import { Field } from "./field.js";
import { complain, dismiss, nextFrame, sleep } from "./shell.js";

/** @type {Record<string, string>} */
const KEYS = { ArrowLeft: "left", ArrowRight: "right", ArrowDown: "down", ArrowUp: "turn_right", x: "turn_right", z: "turn_left", " ": "drop", c: "hold" };
const REPEATING = ["left", "right", "down"];
const [REPEAT_AFTER_MILLISECONDS, REPEAT_MILLISECONDS, IDLE_MILLISECONDS] = [170, 45, 50];
const MOST_PRESSES = 20;
const OWN_MODEL = "";

export class Play {
  /** @type {Rival | null} */
  #rival = null;
  /** @type {Rival | null} */
  #own = null;
  /** @type {Field[]} */
  #fields = [];
  /** @type {"ready" | "playing" | "paused" | "over"} */
  #state = "ready";
  /** @type {string[]} */
  #presses = [];
  /** The press that is held down, and the timer that repeats it. */
  #held = { press: "", timer: 0 };
  #models = find("rival", HTMLSelectElement);
  #mode = find("mode", HTMLSelectElement);
  #catalogue;

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.#catalogue = catalogue;
    for (const name of catalogue.models) this.#models.add(new Option(name));
    this.#models.value = catalogue.models.find((name) => name === recall("rival")) ?? catalogue.rival;
    this.#mode.value = recall("game") === "match" ? "match" : "beside";
    input("play-seed").value = recall("pieces") ?? input("play-seed").value;
    this.#models.onchange = input("play-seed").onchange = () => this.#deal().catch(complain);
    this.#mode.onchange = () => {
      if (this.#mode.value === "match" && !this.#rival?.has_matches) this.#models.value = catalogue.opponent;
      this.#deal().catch(complain);
    };
    input("file").onchange = () => {
      this.takeFile(input("file").files?.[0]).catch(complain);
      // Or else the same file, once it is edited, could not be chosen again.
      input("file").value = "";
    };
    input("hint").onchange = () => this.#exchange(0).catch(complain);
    button("play-start").disabled = false;
    button("play-start").onclick = () => this.#deal().then(() => this.#enter("playing"), complain);
    button("play-pause").onclick = () => this.#togglePause();
    this.#listen();
    this.#run();
  }

  /** Sets the boards up when the view is first seen, so that no model is fetched before. */
  async appear() {
    if (!this.#rival) await this.#deal();
  }

  /** @param {File | undefined} file */
  async takeFile(file) {
    if (!file) return;
    // Its text grows a little on its way to the engine.
    if (file.size > this.#catalogue.max_bytes / 2) throw new Error(`The file is too large: the lab takes models of up to ${this.#catalogue.max_bytes >> 21} MB.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    // PowerShell saves what a command prints as UTF-16.
    await this.takeModel(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes), file.name);
  }

  /** @type {(model: string, fallbackName: string) => Promise<void>} */
  async takeModel(model, fallbackName) {
    const rival = await askStudio("read", { model });
    if (!this.#own) this.#models.add(new Option("", OWN_MODEL), 0);
    this.#own = { ...rival, name: rival.name || fallbackName };
    this.#models.options[0].text = `${this.#own.name} (yours)`;
    this.#models.value = OWN_MODEL;
    await this.#deal();
  }

  /** Sets up a new game, which waits for its start. */
  async #deal() {
    dismiss();
    this.#enter("ready");
    const name = this.#models.value;
    write(part("rival-help"), "Loading…");
    const rival = name === OWN_MODEL && this.#own ? this.#own : await askStudio("builtin", { name });
    if (name !== this.#models.value) return;
    this.#rival = rival;
    if (!rival.has_matches) this.#mode.value = "beside";
    write(part("rival-help"), `${rival.description.replace(/[^.]$/, "$&.")} Rules: ${rival.rules}.`);
    write(part("rival-name"), name || rival.name);
    const [seed, game] = [input("play-seed").value, this.#mode.value];
    const layout = await askStudio("bout", { slot: slot("bout"), model: rival.model, seed, is_match: game === "match" });
    remember({ rival: name || null, game, pieces: seed });
    this.#fields = [new Field(part("own"), layout, "Your board"), new Field(part("other"), layout, "The model's board")];
    part("pad").classList.toggle("has-hold", layout.tray.hold);
    await this.#exchange(0);
  }

  /** @param {"ready" | "playing" | "paused" | "over"} state */
  #enter(state) {
    this.#state = state;
    this.#presses = [];
    this.#release();
    button("play-pause").disabled = state !== "playing" && state !== "paused";
    write(button("play-pause"), state === "paused" ? "Go on" : "Pause");
    const hint = "The dashed outline is where the model would put your piece.";
    write(part("play-status"), { ready: "Press New game, or make a move.", playing: hint, paused: "Paused.", over: "The game is over." }[state]);
    if (state !== "playing") return;
    part("table").focus({ preventScroll: true });
    part("table").scrollIntoView({ block: "nearest" });
  }

  #togglePause() {
    if (!button("play-pause").disabled) this.#enter(this.#state === "paused" ? "playing" : "paused");
  }

  #listen() {
    const pressOf = (/** @type {KeyboardEvent} */ { key }) => KEYS[key] ?? KEYS[key.toLowerCase()];
    addEventListener("keydown", (event) => {
      const isOwn = event.key === " " && event.target instanceof Element && event.target.matches("button, input");
      if (part("play").hidden || isTyping(event) || isOwn) return;
      const letter = event.repeat ? "" : event.key.toLowerCase();
      if (letter === "p") this.#togglePause();
      if (letter === "h") input("hint").click();
      if (!pressOf(event)) return;
      event.preventDefault();
      if (!event.repeat) this.#hold(pressOf(event));
    });
    addEventListener("keyup", (event) => pressOf(event) === this.#held.press && this.#release());
    addEventListener("blur", () => this.#state === "playing" && this.#enter("paused"));
    for (const key of part("pad").querySelectorAll("button")) {
      const press = key.dataset.press ?? "";
      key.onpointerdown = (event) => {
        event.preventDefault();
        this.#hold(press);
      };
      key.onpointerup = key.onpointerleave = key.onpointercancel = () => this.#release();
      // A click without a pointer comes from the keyboard.
      key.onclick = ({ detail }) => detail === 0 && this.#press(press);
      key.oncontextmenu = () => false;
    }
  }

  /** @param {string} press */
  #press(press) {
    if (this.#state === "ready" && this.#fields.length > 0) this.#enter("playing");
    if (this.#state === "playing") this.#presses.push(press);
  }

  /** @param {string} press */
  #hold(press) {
    this.#press(press);
    if (!REPEATING.includes(press)) return;
    this.#release();
    const repeat = () => {
      this.#press(press);
      this.#held.timer = setTimeout(repeat, REPEAT_MILLISECONDS);
    };
    this.#held = { press, timer: setTimeout(repeat, REPEAT_AFTER_MILLISECONDS) };
  }

  #release() {
    clearTimeout(this.#held.timer);
    this.#held.press = "";
  }

  async #run() {
    for (let before = performance.now(); ; await nextFrame()) {
      if (this.#state === "playing" && part("play").hidden) this.#enter("paused");
      if (this.#state !== "playing") {
        await sleep(IDLE_MILLISECONDS);
        before = performance.now();
        continue;
      }
      const elapsed = Math.floor(performance.now() - before);
      if (this.#presses.length === 0 && elapsed < IDLE_MILLISECONDS) continue;
      before += elapsed;
      await this.#exchange(elapsed).catch((error) => {
        complain(error);
        this.#enter("paused");
      });
    }
  }

  /** Tells the engine of the presses and the time that has passed, and draws what comes of them. @param {number} milliseconds */
  async #exchange(milliseconds) {
    const [presses, fields] = [this.#presses.splice(0, MOST_PRESSES), this.#fields];
    const snapshots = await askStudio("play", { slot: slot("bout"), presses, milliseconds, hint: input("hint").checked });
    if (fields !== this.#fields) return;
    snapshots?.forEach((snapshot, side) => fields[side].draw(snapshot));
    if (this.#state === "playing" && (!snapshots || snapshots[0].end)) this.#enter("over");
  }
}

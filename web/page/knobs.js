// A recipe as knobs and as text. The engine says which knobs there are, and where each stands.
import { recallRecipe, rememberRecipe } from "./address.js";
import { askStudio } from "./carrier.js";
import { add, write, writeAll } from "./dom.js";
import { inWords } from "./shell.js";

const TYPING_PAUSE_MILLISECONDS = 400;
const OWN_TEXT = "";

export class Knobs {
  /** What the recipe comes to, unless it is wrong. @type {Settings | null} */
  settings = null;
  /** Settles once the engine has answered about the last change. */
  checked = Promise.resolve();
  /** @type {Map<string, (knob: Knob) => void>} */
  #controls = new Map();
  #name;
  #catalogue;
  #onChange;

  /**
   * @param {HTMLElement} parent
   * @param {string} name Its name in the address.
   * @param {Catalogue} catalogue
   * @param {Recipe} usual
   * @param {(byUser: boolean) => void} onChange
   */
  constructor(parent, name, catalogue, usual, onChange) {
    this.#name = name;
    this.#catalogue = catalogue;
    this.#onChange = onChange;
    this.recipe = usual;
    this.summary = add(parent, "p", "", "summary");
    this.problem = add(parent, "div", "", "warning problem");
    this.problem.role = "alert";
    this.problem.hidden = true;
    this.grid = add(parent, "div", "", "knobs");

    const { control, help } = this.#addKnob("preset", "Preset", "select", "wide");
    for (const label of new Set(catalogue.presets.map(({ group }) => group))) {
      const options = catalogue.presets.filter(({ group }) => group === label).map((preset) => new Option(preset.name));
      Object.assign(add(control, "optgroup"), { label }).append(...options);
    }
    control.add(Object.assign(new Option("your own text", OWN_TEXT), { hidden: true }));
    control.onchange = () => this.#change({ preset: control.value, knobs: {} });
    this.preset = { control, help };

    const details = add(parent, "details");
    add(details, "summary", "Every setting, as text");
    this.editor = add(details, "textarea");
    Object.assign(this.editor, { rows: 18, spellcheck: false, wrap: "off", ariaLabel: "The experiment's text" });
    this.textProblem = add(details, "div", "", "warning problem");
    this.textProblem.hidden = true;
    whenTyped(this.editor, () => this.#change({ text: this.editor.value, knobs: {} }));

    const linked = recallRecipe(name);
    // A link may be wrong, and the knobs are needed to mend it.
    this.checked = this.#check(false).then(() => (linked ? this.set(linked) : undefined));
  }

  /** Whether the engine would train these settings. */
  get canRun() {
    return Boolean(this.settings && !this.settings.refusal);
  }

  /** Takes a recipe that the user did not type. @param {Recipe} recipe */
  set(recipe) {
    this.recipe = recipe;
    this.remember();
    return (this.checked = this.#check(false));
  }

  remember() {
    rememberRecipe(this.#name, this.recipe);
  }

  /** @param {Recipe} recipe */
  #change(recipe) {
    this.recipe = recipe;
    this.remember();
    this.checked = this.#check(true);
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  #turn(name, value) {
    this.#change({ ...this.recipe, knobs: { ...this.recipe.knobs, [name]: value } });
  }

  /** @param {boolean} byUser */
  async #check(byUser) {
    const { recipe } = this;
    const answer = await askStudio("settings", { recipe }).catch(inWords);
    if (recipe !== this.recipe) return;
    const settings = (this.settings = typeof answer === "string" ? null : answer);
    const problems = typeof answer === "string" ? [answer] : answer.refusal ? [inWords(answer.refusal)] : answer.warnings;
    const isEditing = document.activeElement === this.editor;
    writeAll(this.problem, isEditing ? [] : problems);
    writeAll(this.textProblem, isEditing ? problems : []);

    const isText = typeof recipe.text === "string";
    const preset = isText ? undefined : this.#catalogue.presets.find(({ name }) => name === (recipe.preset ?? this.#catalogue.recipe.preset));
    this.preset.control.value = preset?.name ?? OWN_TEXT;
    write(this.preset.help, preset?.description ?? "The settings are those of the text below.");
    if (!isEditing) this.editor.value = settings?.text ?? recipe.text ?? this.editor.value;
    if (settings) write(this.summary, settings.summary);
    for (const knob of settings?.knobs ?? []) {
      if (!this.#controls.has(knob.name)) this.#controls.set(knob.name, knob.kind === "features" ? this.#addFeatures(knob) : this.#addField(knob));
      this.#controls.get(knob.name)?.(knob);
    }
    this.#onChange(byUser);
  }

  /**
   * @template {"select" | "input"} Tag
   * @param {string} name
   * @param {string} label
   * @param {Tag} tag
   */
  #addKnob(name, label, tag, className = "") {
    const knob = add(this.grid, "div", "", `knob ${className}`);
    const id = `${this.#name}-${name}`;
    add(knob, "label", label).htmlFor = id;
    const [control, help] = [add(knob, tag), add(knob, "p", "", "help")];
    [control.id, help.id] = [id, `${id}-help`];
    control.setAttribute("aria-describedby", help.id);
    return { control, help };
  }

  /** @param {Knob} knob */
  #addField({ name, label, kind }) {
    const { control, help } = this.#addKnob(name, label, "input");
    Object.assign(control, { inputMode: kind === "number" ? "decimal" : "text", autocomplete: "off" });
    whenTyped(control, () => this.#turn(name, control.value));
    return (/** @type {Knob} */ { key, value, help: words }) => {
      if (document.activeElement !== control) control.value = value ?? "";
      control.disabled = key === null;
      control.title = key ?? "";
      write(help, key === null ? "This method has no use for it." : words);
    };
  }

  /** @param {Knob} knob */
  #addFeatures({ name, label, help }) {
    const { control, help: line } = this.#addKnob(name, label, "select", "wide");
    const chips = add(this.grid, "div", "", "chips");
    control.before(chips);
    write(line, help);
    return (/** @type {Knob} */ { value }) => {
      const chosen = value?.split(", ") ?? [];
      const describe = (/** @type {string} */ feature) => this.#catalogue.features.find((it) => it.name === feature)?.description ?? "";
      chips.replaceChildren();
      for (const feature of chosen) {
        const chip = add(chips, "button", `${feature.replaceAll("_", " ")} ×`);
        Object.assign(chip, { type: "button", title: describe(feature), ariaLabel: `Remove ${feature}`, disabled: chosen.length === 1 });
        chip.onclick = () => {
          control.focus();
          this.#turn(name, chosen.filter((other) => other !== feature).join(","));
        };
      }
      const others = this.#catalogue.features.filter((feature) => !chosen.includes(feature.name));
      const options = others.map((it) => new Option(`${it.name.replaceAll("_", " ")}: ${it.description}`, it.name));
      control.replaceChildren(new Option("Add a feature…", ""), ...options);
      control.onchange = () => this.#turn(name, [...chosen, control.value].join(","));
    };
  }
}

/**
 * Acts once typing pauses, or at once when the field is left.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {() => void} act
 */
function whenTyped(field, act) {
  let timer = 0;
  const settle = () => {
    if (!timer) return;
    clearTimeout(timer);
    timer = 0;
    act();
  };
  field.onchange = settle;
  field.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(settle, TYPING_PAUSE_MILLISECONDS);
  };
}

// The page's state lives after the # of its address, so a link is an experiment. It never starts work.

/** The address holds no secret, so it can be passed on: the server's token moves to a cookie. */
if (location.search) history.replaceState(null, "", location.pathname + location.hash);

/** Keys that mean something only to this server's folder. */
const LOCAL = ["run", "study"];

const read = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} key */
export const recall = (key) => read().get(key);

/** Sets some keys, and removes those whose value is null. @param {Record<string, string | null | undefined>} values */
export function remember(values) {
  const state = read();
  for (const [key, value] of Object.entries(values)) {
    if (value === null || value === undefined) state.delete(key);
    else state.set(key, value);
  }
  history.replaceState(null, "", `#${state}`);
}

/** The recipe under `name`, whose keys are such as `a.preset` and `a.population`. @param {string} name */
export function recallRecipe(name) {
  const own = [...read()].filter(([key]) => key.startsWith(`${name}.`));
  const { preset, text, ...knobs } = Object.fromEntries(own.map(([key, value]) => [key.slice(name.length + 1), value]));
  return own.length > 0 ? { preset, text, knobs } : null;
}

/**
 * @param {string} name
 * @param {Recipe} recipe
 */
export function rememberRecipe(name, { preset, text, knobs }) {
  const old = [...read().keys()].filter((key) => key.startsWith(`${name}.`)).map((key) => [key, null]);
  const own = Object.entries({ preset, ...knobs, text }).map(([key, value]) => [`${name}.${key}`, value]);
  remember(Object.fromEntries([...old, ...own]));
}

export function link() {
  const state = read();
  for (const key of LOCAL) state.delete(key);
  return `${location.origin}${location.pathname}#${state}`;
}

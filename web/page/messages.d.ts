// What passes between the page and the engine. The other side is in src/lab and src/replay.

type Recipe = { preset?: string | null; text?: string | null; knobs: Record<string, string> };
type Race = { sides: Recipe[]; seeds: number };
type Order = { run: Recipe } | { race: Race };
type Described = { name: string; description: string };

type Catalogue = {
  version: string;
  presets: (Described & { group: string })[];
  features: Described[];
  models: string[];
  recipe: Recipe;
  race: Race;
  rival: string;
  opponent: string;
  crowd: number;
  max_bytes: number;
};
type Knob = { name: string; label: string; help: string; kind: "number" | "layers" | "features"; key: string | null; value: string | null };
type Settings = { name: string; summary: string; text: string; knobs: Knob[]; layout: Layout; warnings: string[]; refusal: string | null };
type Rival = Described & { rules: string; has_matches: boolean; model: string };

type TrayRoom = { hold: boolean; previews: number; shapes: Record<string, [number, number][]> };
type Layout = { size: [number, number]; sky: number; tray: TrayRoom };
type Snapshot = {
  board: string;
  hold: string;
  next: string;
  waiting: number;
  pieces: number;
  lines: number;
  tally: [string, string][];
  clear: string | null;
  end: { label: string; words: string; is_defeat: boolean } | null;
};
type Surroundings = { hand: string; hold: string; next: string; waiting: number; clear: string };
type Frame = [board: string, pieces: string, tally: string[], placements: [number[], string][], reasons: string[][], around?: Surroundings];
type RecordedGame = Omit<Layout, "tray"> & { name: string; tray: TrayRoom | null; labels: string[]; outcome: string; skipped: number; frames: Frame[] };
type Network = {
  shape: string;
  names: string[];
  features: number[];
  activations: number[][];
  links: [fromLayer: number, from: number, toLayer: number, to: number, flow: number][];
};
type StarMoment = { snapshot: Snapshot; explanation: { frame: Frame; network: Network; legend: string } | null };

type Point = { generation: number; pieces: number; result: { value: number; is_bound: boolean } | null };
type Relative = { number: number; fitness: number; parents: number[] };
type RunNews = { kind: "run"; title: string; rules: string; text: string; metric: string; generations: number | null; weight_names: string[] };
type Playing = { kind: "playing"; generation: number; seed: string; cap: number; population: number; members: { number: number; model: string }[] };
type Generation = { kind: "generation"; point: Point; objective: string; spread: (number | null)[]; loss: number | null; csv: string; leader: string | null; weights: number[] };
type Champion = { kind: "champion"; model: string; words: string };
type RaceNews = { kind: "race"; title: string; arms: string[]; runs: number; metric: string };
type Verdict = { kind: "verdict"; sentences: string[]; table: string[][] };
type News =
  | RunNews
  | Playing
  | Generation
  | Champion
  | RaceNews
  | Verdict
  | { kind: "family"; generation: number; members: Relative[] }
  | { kind: "laps"; arm: number; seed: string; points: Point[] }
  | { kind: "doing"; words: string }
  | { kind: "warning"; text: string }
  | { kind: "ended"; error: string | null };

type Ticket = { job: number; folder: string | null };
type Listed = {
  folder: string;
  kind: "run" | "study";
  name: string | null;
  label: string;
  state: "finished" | "unfinished" | "damaged";
  is_live: boolean;
  seed: string | null;
  done: number | null;
  planned: number | null;
  metric: string | null;
  result: number | null;
  is_bound: boolean;
  problem: string | null;
};

/** Each question, with what it takes and what it gives. */
type StudioAsks = {
  catalogue: [{}, Catalogue];
  settings: [{ recipe: Recipe }, Settings];
  builtin: [{ name: string }, Rival];
  read: [{ model: string }, Rival];
  crowd: [{ slot: string; models: string[]; seed: string; cap: number }, Layout];
  star: [{ slot: string; model: string; seed: string; cap: number }, Layout];
  advance: [{ slot: string; beats: number; pieces: number }, Snapshot[] | StarMoment | null];
  bout: [{ slot: string; model: string; seed: string; is_match: boolean }, Layout];
  play: [{ slot: string; presses: string[]; milliseconds: number; hint: boolean }, Snapshot[] | null];
};
type WorkshopAsks = {
  start: [{ order: Order; until: number | null }, Ticket];
  pace: [{ job: number; until: number | null }, null];
  stop: [{ job: number }, null];
  news: [{ job: number; since: number }, { news: News[]; until: number | null }];
  runs: [{}, Listed[]];
  open: [{ folder: string }, Ticket];
  continue: [{ folder: string; more: number }, Ticket];
  curves: [{ folder: string }, News[]];
};
type Message = { to: "studio" | "workshop"; ask: string; [field: string]: any };
type Reply = { answer?: any; error?: string };

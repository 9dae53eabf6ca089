// The static site's carrier. One worker answers at once, and each job trains in a worker of its own.

const OUT_OF_MEMORY = "The engine stopped, most likely for lack of memory. Try smaller settings, or run them with `evomino lab`.";
const UNSUPPORTED = "The engine could not be loaded. It needs a browser with WebAssembly SIMD, and a connection for the first visit.";

/** Downloaded and compiled once, for all the workers. */
const compiled = fetch("engine.wasm")
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes))
  .catch(() => null);

class Engine {
  /** @type {News[]} */
  news = [];
  /** A worker answers in order. @type {((reply: Reply) => void)[]} */
  #waiting = [];
  #worker = new Worker("worker.js", { type: "module" });

  constructor() {
    this.#worker.onmessage = ({ data }) => {
      if (data.news) this.news.push(JSON.parse(data.news));
      else this.#waiting.shift()?.(data.reply ? JSON.parse(data.reply) : { error: OUT_OF_MEMORY });
    };
  }

  /** @type {(message: Message) => Promise<Reply>} */
  async send(message) {
    const module = await compiled;
    if (!module) return { error: UNSUPPORTED };
    this.#worker.postMessage({ module, message: JSON.stringify(message) });
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  close() {
    this.#worker.terminate();
  }
}

/** Does what a thread of the server does: it takes steps for as long as its pace allows. */
class Trainer {
  #steps = 0;
  #isBusy = false;
  #hasEnded = false;
  /** @type {number | null} */
  until = null;

  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
  }

  /** @param {number | null} until */
  async pace(until) {
    this.until = until;
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (!this.#hasEnded && (this.#steps === 0 || this.#steps < (this.until ?? Infinity))) {
      const { answer: hasMore, error = null } = await this.engine.send({ to: "workshop", ask: "step" });
      this.#steps++;
      if (!hasMore) this.end(error);
    }
    this.#isBusy = false;
  }

  /** @param {string | null} error */
  end(error) {
    this.#hasEnded = true;
    this.engine.close();
    if (this.engine.news.at(-1)?.kind !== "ended") this.engine.news.push({ kind: "ended", error });
  }
}

const studio = new Engine();
/** Started before it is needed, so that the boards move soon after a press. */
let spare = new Engine();
/** @type {Map<number, Trainer>} */
const jobs = new Map();
let lastJob = 0;

/** @type {(message: Message) => Promise<Reply>} */
export async function send(message) {
  if (message.ask === "start") return start(message);
  const job = jobs.get(message.job);
  if (!job) return message.job ? { answer: null } : studio.send(message);
  if (message.ask === "pace") job.pace(message.until);
  if (message.ask === "stop") job.end(null);
  if (message.ask !== "news") return { answer: null };
  const news = job.engine.news.slice(message.since);
  if (news.at(-1)?.kind === "ended") jobs.delete(message.job);
  return { answer: { news, until: job.until } };
}

/** @type {(message: Message) => Promise<Reply>} */
async function start(message) {
  const job = new Trainer(spare);
  spare = new Engine();
  const reply = await job.engine.send(message);
  if (reply.error) {
    job.end(reply.error);
    return reply;
  }
  jobs.set(++lastJob, job);
  job.pace(message.until);
  return { answer: { job: lastJob, folder: null } };
}

// Follows a run or a race that trains somewhere else.
import { askWorkshop } from "./carrier.js";
import { History } from "./history.js";
import { inWords, sleep } from "./shell.js";

const POLL_MILLISECONDS = 80;

export class Job {
  history = new History();
  /** It waits while it has finished so many generations. @type {number | null} */
  until = null;
  /** Counts changes of pace, so that an answer from before one does not undo it. */
  #paces = 0;
  #isFollowed = true;

  /**
   * @param {Ticket} ticket
   * @param {() => void} onNews
   */
  constructor({ job, folder }, onNews) {
    this.id = job;
    this.folder = folder;
    this.#follow(onNews);
  }

  get isLive() {
    return !this.history.end;
  }

  /** @param {() => void} onNews */
  async #follow(onNews) {
    for (let since = 0; this.isLive && this.#isFollowed; await sleep(POLL_MILLISECONDS)) {
      const [paces, before] = [this.#paces, this.until];
      const { news, until } = await askWorkshop("news", { job: this.id, since }).catch((error) => ({
        news: /** @type {News[]} */ ([{ kind: "ended", error: inWords(error) }]),
        until: null,
      }));
      since += news.length;
      for (const item of news) this.history.hear(item);
      // Another tab may have paused it.
      if (paces === this.#paces) this.until = until;
      if (this.#isFollowed && (news.length > 0 || this.until !== before)) onNews();
    }
  }

  /** @param {number | null} until */
  async pace(until) {
    if (until === this.until || !this.isLive) return;
    this.until = until;
    this.#paces++;
    await askWorkshop("pace", { job: this.id, until });
    this.#paces++;
  }

  async stop() {
    if (this.isLive) await askWorkshop("stop", { job: this.id });
  }

  /** Stops following. On a server the work goes on. */
  leave() {
    this.#isFollowed = false;
  }
}

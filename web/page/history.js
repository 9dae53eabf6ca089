// All that a job has told so far.

export class History {
  /** @type {RunNews | null} */
  run = null;
  /** By generation. @type {Map<number, Playing>} */
  casts = new Map();
  /** @type {Map<number, Relative[]>} */
  families = new Map();
  /** @type {Generation[]} */
  generations = [];
  /** @type {Champion | null} */
  champion = null;
  /** @type {RaceNews | null} */
  race = null;
  /** For each arm and seed. @type {Map<string, { arm: number, points: Point[] }>} */
  laps = new Map();
  /** @type {Verdict | null} */
  verdict = null;
  /** @type {string[]} */
  warnings = [];
  /** The generation that began last. */
  newest = 0;
  doing = "";
  /** @type {{ error: string | null } | null} */
  end = null;

  /** @param {News} news */
  hear(news) {
    switch (news.kind) {
      case "run":
        return (this.run = news);
      case "playing":
        this.newest = Math.max(this.newest, news.generation);
        return this.casts.set(news.generation, news);
      case "family":
        return this.families.set(news.generation, news.members);
      case "generation":
        // A generation that no checkpoint held is played again, with the same result.
        return (this.generations[news.point.generation - 1] = news);
      case "champion":
        return (this.champion = news);
      case "race":
        return (this.race = news);
      case "laps":
        return this.#addLaps(news);
      case "verdict":
        return (this.verdict = news);
      case "doing":
        return (this.doing = news.words);
      case "warning":
        return this.warnings.includes(news.text) || this.warnings.push(news.text);
      case "ended":
        return (this.end = news);
    }
  }

  /** @param {{ arm: number, seed: string, points: Point[] }} laps */
  #addLaps({ arm, seed, points }) {
    const run = this.laps.get(`${arm} ${seed}`) ?? { arm, points: [] };
    for (const point of points) run.points[point.generation - 1] = point;
    this.laps.set(`${arm} ${seed}`, run);
  }

  /** The text of `generations.csv`. */
  csv() {
    return this.generations.map((generation) => generation.csv).join("");
  }

  /** The last generation up to this one of which a player is kept, or 0. @param {number} generation */
  watchable(generation) {
    const isKept = (/** @type {number} */ number) => this.casts.get(number)?.members.length || this.generations[number - 1]?.leader;
    while (generation > 0 && !isKept(generation)) generation--;
    return generation;
  }
}

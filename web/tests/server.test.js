// The guards and the answers of `evomino lab`, each tried on a server that the test has started.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { SMALL, evomino, scratch, serveLab } from "./support.js";

async function start() {
  const folder = scratch();
  const { address, kill } = await serveLab(folder);
  const { hostname, port, search } = new URL(address);
  async function send(path, headers = {}, body = undefined) {
    const [response] = await once(request({ hostname, port, path, headers, agent: false, method: body ? "POST" : "GET" }).on("error", () => {}).end(body), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  const ask = async (to, ask, fields) => JSON.parse((await send(`/ask${search}`, {}, JSON.stringify({ to, ask, ...fields }))).body);
  return { folder, hostname, port, search, send, ask, kill };
}

test("it needs its own token, name and origin", async () => {
  const [{ hostname, port, search, send }, other] = [await start(), await start()];
  assert.equal(hostname, "127.0.0.1");
  if (existsSync("/proc/net/tcp")) {
    const local = `0100007F:${Number(port).toString(16).toUpperCase().padStart(4, "0")} 00000000:0000 0A`;
    assert.ok(readFileSync("/proc/net/tcp", "utf8").includes(local), "it listens on loopback");
  }
  const cookie = (await send(`/${search}`)).headers["set-cookie"][0].split(";")[0];
  const message = JSON.stringify({ to: "workshop", ask: "runs" });
  for (const [path, body] of [["/"], ["/main.js"], ["/ask", message]]) {
    const status = async (query, headers) => (await send(path + query, headers, body)).status;
    assert.equal(await status(search), 200);
    assert.equal(await status("", { cookie, host: `localhost:${port}`, origin: `http://localhost:${port}` }), 200);
    for (const query of ["", "?token=", search.slice(0, -1), `${search}0`, other.search]) assert.equal(await status(query), 403, query);
    for (const host of [`example.test:${port}`, `127.0.0.1.example.test:${port}`, "127.0.0.1"]) assert.equal(await status(search, { host }), 403, host);
    for (const origin of ["http://example.test", "null", `http://127.0.0.1:${other.port}`]) assert.equal(await status(search, { cookie, origin }), 403, origin);
  }
});

test("it keeps to its folder, and opens no path that it is given", async () => {
  const { folder, search, send, ask } = await start();
  writeFileSync(join(folder, "small.toml"), SMALL);
  evomino(folder, "run", "small.toml", "--out", "outside", "--no-plots");
  symlinkSync(join(folder, "outside"), join(folder, "runs/link"));
  for (const path of ["/../small.toml", "/%2e%2e/small.toml", "/link/generations.csv"]) assert.equal((await send(path + search)).status, 404);
  assert.deepEqual((await ask("workshop", "runs")).answer, []);
  for (const name of ["../outside", join(folder, "outside"), "link", "."]) {
    for (const question of ["open", "continue", "curves"]) assert.match((await ask("workshop", question, { folder: name, more: 1 })).error, /no such run/);
  }
  assert.match((await ask("studio", "builtin", { name: "outside/champion.json" })).error, /built-in model/);

  const run = (recipe) => ask("workshop", "start", { order: { run: recipe } });
  assert.match((await run({ preset: "small.toml" })).error, /no preset/);
  assert.match((await run({ knobs: { rom: "small.toml" } })).error, /no knob/);
  for (const line of ["training.start = 'outside'", "teacher = 'outside/champion.json'", "rom = 'small.toml'", "ROM = 'small.toml'"]) {
    assert.match((await run({ text: line })).error, /opens no file/, line);
  }
  const { answer } = await run({ text: SMALL.replace(/name = .*/, "name = '../../escape'") });
  assert.match(answer.folder, /^[\w-]+$/);
  assert.deepEqual(readdirSync(folder).sort(), ["outside", "runs", "small.toml"]);
});

test("it follows no link, from a run's place or from inside a run", async () => {
  const { folder, ask } = await start();
  const seed = String(2n ** 53n + 1n);
  const order = { run: { text: `seed = ${seed}\n${SMALL}` } };
  const { job, folder: name } = (await ask("workshop", "start", { order })).answer;
  while ((await ask("workshop", "news", { job, since: 0 })).answer.news.at(-1)?.kind !== "ended") await sleep(50);
  const listed = async () => (await ask("workshop", "runs")).answer.map((row) => [row.seed, row.label]);

  // Were it read, the listed run would be said to differ from it.
  writeFileSync(join(folder, "small.toml"), SMALL);
  evomino(folder, "run", "small.toml", "--set", "population=20", "--out", "outside", "--no-plots");
  symlinkSync(join(folder, "outside"), join(folder, "runs/link"));
  assert.deepEqual(await listed(), [[seed, ""]]);

  const csv = join(folder, "runs", name, "generations.csv");
  rmSync(csv);
  symlinkSync(join(folder, "outside/generations.csv"), csv);
  assert.deepEqual(await listed(), []);
  assert.match((await ask("workshop", "continue", { folder: name, more: 1 })).error, /no such run/);
  assert.match((await ask("workshop", "start", { order })).error, /follows none/);
});

test("it plays no model whose scorer's code it lacks", async () => {
  const { ask } = await start();
  const file = JSON.parse((await ask("studio", "builtin", { name: "lee" })).answer.model);
  file.player.scorer = { name: "mine", weight_count: file.weights.length };
  const model = JSON.stringify(file);
  const fields = { slot: "", model, models: [model], seed: "1", cap: 1, is_match: false };
  for (const question of ["read", "crowd", "star", "bout"]) assert.match((await ask("studio", question, fields)).error, /needs the scorer `mine`/);
});

test("it refuses what is too large or no message, and goes on", async () => {
  const { search, send, ask, kill } = await start();
  const { max_bytes } = (await ask("studio", "catalogue")).answer;
  for (const headers of [{}, { "transfer-encoding": "chunked" }]) {
    assert.equal((await send(`/ask${search}`, { ...headers, connection: "keep-alive" }, " ".repeat(max_bytes + 1))).status, 413);
  }
  assert.match((await send(`/ask${search}`, {}, "{")).body, /no message/);
  assert.match((await ask("studio", "advance", { slot: "", beats: 0, pieces: 1e6 })).error, /is not in 0 to/);
  assert.match((await ask("studio", "crowd", { slot: "", models: [], seed: "1", cap: 1 })).error, /is not in 1 to/);

  // Ctrl-C ends it even while a run is paused.
  assert.ok((await ask("workshop", "start", { order: { run: { text: SMALL } }, until: 1 })).answer);
  assert.deepEqual(await kill("SIGINT"), [0, null]);
});

test("its text of each preset, with the knobs where they stand, is that preset", async () => {
  const { ask } = await start();
  const settings = async (recipe) => (await ask("studio", "settings", { recipe })).answer;
  for (const { name } of (await ask("studio", "catalogue")).answer.presets) {
    const { text, knobs } = await settings({ preset: name });
    const turned = Object.fromEntries(knobs.filter(({ key }) => key).map((knob) => [knob.name, knob.value]));
    assert.equal((await settings({ text }))?.text, text, name);
    assert.equal((await settings({ text, knobs: turned }))?.text, text, name);
  }
});

test("its boards show the games that gave the members their fitness", async () => {
  const { ask } = await start();
  const recipe = { text: SMALL.replace("start_pieces = 15", "objective = 'lines', start_pieces = 100") };
  const { job } = (await ask("workshop", "start", { order: { run: recipe } })).answer;
  const news = [];
  while (news.at(-1)?.kind !== "ended") news.push(...(await ask("workshop", "news", { job, since: news.length })).answer.news);
  const [{ members, seed, cap }, family] = ["playing", "family"].map((kind) => news.find((item) => item.kind === kind && item.generation === 3));

  await ask("studio", "crowd", { slot: "", models: members.map(({ model }) => model), seed, cap });
  await ask("studio", "advance", { slot: "", beats: 0, pieces: 100 });
  const ends = (await ask("studio", "advance", { slot: "", beats: 0, pieces: 100 })).answer;
  const fitness = members.map(({ number }) => family.members.find((member) => member.number === number).fitness);
  assert.deepEqual(ends.map(({ lines }) => lines), fitness);
  assert.ok(new Set(fitness).size > 1);
});

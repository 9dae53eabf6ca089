// A server of each kind in a folder of its own, and a browser that fails a test at any trouble.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const WEB = fileURLToPath(new URL("..", import.meta.url));
const EVOMINO = resolve(process.env.EVOMINO ?? join(WEB, "../target/debug/evomino"));

export const HOSTILE = "</script><img src=x onerror=console.error(1)>";
/** A run of a moment, whose rows differ in which columns they fill. */
export const SMALL = `name = '${HOSTILE}'
game.height = 8
fitness = { start_pieces = 15, max_pieces = 120 }
training.generations = 5
evolution.population = 16
champion = { metric = 'lines - deaths', validate_every = 2, validation_games = 2, playoff_games = 2, test_games = 4, max_pieces = 150 }
`;

/** What to undo after a test, the last first, so that a tab never outlives its server. */
const deferred = [];
afterEach(async () => {
  const failures = [];
  while (deferred.length > 0) await Promise.resolve().then(deferred.pop()).catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
});

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "evomino-lab-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const evomino = (cwd, ...words) => execFileSync(EVOMINO, words, { cwd, encoding: "utf8", stdio: "pipe" });

/** `evomino lab`, with its runs in `runs` under `cwd`. */
export async function serveLab(cwd) {
  const server = spawn(EVOMINO, ["lab", "runs", "--port", "0", "--no-open"], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const exit = once(server, "exit");
  const kill = (signal = "SIGKILL") => (server.kill(signal), exit);
  deferred.push(() => kill());
  const [address] = await once(createInterface(server.stdout), "line");
  return { address, kill };
}

/** The static site under a path, as GitHub Pages has it. */
export async function serveSite() {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const served = [];
  const server = createServer(({ url }, response) => {
    const file = join(WEB, "dist", url.replace("/evomino/", "") || "index.html");
    if (!url.startsWith("/evomino/") || !existsSync(file)) return response.writeHead(404).end();
    served.push(file);
    response.writeHead(200, { "Content-Type": types[extname(file)] ?? "application/octet-stream" }).end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  deferred.push(() => (server.closeAllConnections(), server.close()));
  return { address: `http://127.0.0.1:${server.address().port}/evomino/`, served };
}

let browser;
after(() => browser?.close());

/** A tab at `address`, with the state of the page in its `keys`. */
export async function open(address, keys = {}, options = {}) {
  const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  browser ??= await chromium.launch({ executablePath });
  const context = await browser.newContext(options);
  context.setDefaultTimeout(60_000);
  const [trouble, home] = [[], new URL(".", address).href];
  context.on("console", (message) => trouble.push(message.text()));
  context.on("weberror", (error) => trouble.push(error.error().stack));
  context.on("request", (request) => request.url().replace(/^blob:(.*\/).*/, `${home}`).startsWith(home) || trouble.push(request.url()));
  deferred.push(async () => {
    await context.close();
    assert.deepEqual(trouble, []);
  });
  const page = await context.newPage();
  await page.goto(`${address}#${new URLSearchParams(keys)}`);
  return page;
}

/** The text of the file that a button saves. */
export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await download.path(), "utf8");
}

export const says = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

// The page in a real browser, under each of its carriers.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { HOSTILE, SMALL, WEB, evomino, open, saved, says, scratch, serveLab, serveSite } from "./support.js";

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
const read = (...path) => readFileSync(join(...path), "utf8");

const home = scratch();
writeFileSync(join(home, "small.toml"), SMALL);
writeFileSync(join(home, "other.toml"), `${SMALL.replace(HOSTILE, "other")}player.hidden = []`);
evomino(home, "run", "small.toml", "--set", "evolution.population=20", "--out", "run");

for (const [carrier, serve] of [["evomino lab", () => serveLab(scratch())], ["the static site", serveSite]]) {
  test(`${carrier} gives the files of evomino run, and names stay text`, async () => {
    const page = await open((await serve()).address, { "e.text": SMALL });
    await page.fill("#e-population", "20");
    await page.click("#start");
    await says(page, "#status", "Finished after generation 5");
    assert.equal(await saved(page, "#save-csv"), read(home, "run/generations.csv"));
    assert.equal(await saved(page, "#save-champion"), read(home, "run/champion.json"));

    // The saved experiment is the same run, so the folder takes it as finished.
    writeFileSync(join(home, "saved.toml"), await saved(page, "#save-experiment"));
    evomino(home, "run", "saved.toml", "--out", "run");
    await page.locator("#generation").fill("3");
    await says(page, "#star-title", "The leader of generation 3");
    await page.locator(".seat.dead, .seat [data-cell=T]").first().waitFor();
    await says(page, "#reasons", "Second:");
    await says(page, "#family-help", "descends from");
    await page.click("#challenge");
    await says(page, "#rival-name", HOSTILE);
  });

  test(`${carrier} steps by generation, and a link starts nothing`, async () => {
    const page = await open((await serve()).address, { "e.text": SMALL }, PHONE);
    await says(page, "#status", "Press Start");
    for (const generation of [1, 2]) {
      await page.tap("#step");
      await says(page, "#status", `Paused after generation ${generation} of 5`);
    }
    assert.equal((await saved(page, "#save-csv")).trim().split("\n").length, 3);
    // A press of Start that comes before a typing error is found leaves the run alone.
    await page.locator("#e-seed").evaluate((field) => {
      field.value = "x";
      for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind));
      document.getElementById("start").click();
    });
    await says(page, "#status", "cannot be run");
    await page.fill("#e-seed", "1");
    await says(page, "#status", "Paused after generation 2 of 5");
    await page.check("#slow");
    await page.tap("#pause");
    await says(page, "#status", "Waiting for the show");
    await page.selectOption("#speed", "Very fast");
    await says(page, "#status", "Finished");
    for (const view of ["Race", "Play", "Evolve"]) {
      await page.getByRole("button", { name: view, exact: true }).tap();
      assert.equal(await overflow(page), 0, view);
    }
  });

  test(`${carrier} ends a race with the verdict of evomino compare`, async () => {
    const keys = { view: "race", seeds: 3, "a.text": SMALL, "b.text": read(home, "other.toml") };
    const page = await open((await serve()).address, keys);
    await page.click("#race-start");
    await says(page, "#race-status", "The verdict");
    const words = (text) => text.replace(/\s+/g, " ");
    const printed = words(evomino(home, "compare", "small.toml", "other.toml", "--seeds", "3", "--no-plots"));
    const [sentence] = await page.locator("#race-result .verdict p").allTextContents();
    assert.ok(sentence.includes(HOSTILE) && printed.includes(words(sentence)), `${sentence}\n${printed}`);
  });

  test(`${carrier} lets a person play a dropped model, and a match`, async () => {
    const page = await open((await serve()).address, { view: "play" });
    await page.locator("#own [data-cell=H]").first().waitFor();
    await page.setInputFiles("#file", { name: "bad.json", mimeType: "text/plain", buffer: Buffer.from('{"weights": [1]}') });
    await says(page, "#notice", "weights");
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "mine.json"));
      return transfer;
    }, read(WEB, "../models/lee.json"));
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await says(page, "#rival", "lee (yours)");

    await page.selectOption("#mode", "match");
    await says(page, "#other", "Attack");
    await page.click("#play-start");
    await says(page, "#play-status", "dashed");
    for (let piece = 0; piece < 30; piece++) await page.keyboard.press("Space");
    await says(page, "#own .stamp", "lost");
    await says(page, "#other .stamp", "won");
  });

  test(`${carrier} shows the engine's errors, and opens no file`, async () => {
    const page = await open((await serve()).address, { "e.preset": "linear", "e.height": 99 });
    await says(page, "#settings .problem", "`game.height`: 99 is not in");
    await page.click("#settings summary");
    await page.fill("#settings textarea", `training.start = '${join(home, "run/champion.json")}'`);
    await says(page, "#settings details .problem", "opens no file");
    assert.ok(await page.isDisabled("#start"));
  });
}

test("the static site's first load is small, and a large model comes on demand", async (test) => {
  const { address, served } = await serveSite();
  const page = await open(address, { "e.text": SMALL });
  await page.click("#start");
  await says(page, "#status", "Finished");
  const bytes = [...new Set(served)].reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
  test.diagnostic(`the first load is ${bytes} bytes with gzip`);
  assert.ok(bytes < 1_500_000 && !served.some((file) => file.endsWith(".json")));

  await page.click("[data-view=play]");
  await page.selectOption("#rival", "neural-8");
  await says(page, "#rival-name", "neural-8");
  assert.deepEqual(served.map((file) => basename(file)).filter((name) => name.endsWith(".json")), ["neural-8.json"]);
});

test("the static site refuses what is too large for a browser", async () => {
  const page = await open((await serveSite()).address, { "e.population": 50_000 });
  await says(page, "#settings .problem", "too large for a browser: they have 50,000 members");
  assert.ok(await page.isDisabled("#start"));
});

test("no finished generation is lost with a tab or with the server", async () => {
  const folder = scratch();
  const first = await serveLab(folder);
  const page = await open(first.address, { "e.text": SMALL, "e.population": 20 });
  await page.click("#step");
  await says(page, "#status", "Paused after generation 1");
  await page.reload();
  await says(page, "#status", "Paused after generation 1");

  const second = await page.context().newPage();
  await second.goto(page.url());
  await page.close();
  await says(second, "#status", "Paused after generation 1");
  await second.click("#step");
  await says(second, "#status", "Paused after generation 2");
  await second.close();
  await first.kill();

  const again = await open((await serveLab(folder)).address, { view: "runs" });
  await says(again, "#listing tr", "2 of 5 generations");
  await says(again, "#listing td", HOSTILE);
  await again.check("#listing input");
  await says(again, "#overlay .key", HOSTILE);
  await again.getByRole("button", { name: "Continue" }).click();
  await says(again, "#status", "Finished after generation 5");
  const [run] = readdirSync(join(folder, "runs"));
  assert.equal(read(folder, "runs", run, "generations.csv"), read(home, "run/generations.csv"));
  assert.equal(await saved(again, "#save-csv"), read(home, "run/generations.csv"));

  await again.click("[data-view=runs]");
  await again.getByRole("button", { name: "Continue for 10" }).click();
  await says(again, "#status", "Finished after generation 15");
});

test("a report fits a phone, steps without focus, and stays still while it plays", async () => {
  const page = await open(pathToFileURL(join(home, "run/report.html")).href, {}, PHONE);
  assert.equal(await overflow(page), 0);
  const isCut = (element) => element.scrollWidth > element.clientWidth;
  for (const table of await page.locator(".table").all()) assert.ok(!(await table.evaluate(isCut)));
  for (const image of await page.locator("img").all()) {
    const scale = await image.evaluate((it) => it.clientWidth / atob(it.currentSrc.split(",")[1]).match(/width="([\d.]+)pt"/)[1]);
    // In print, the smallest text has 7 points.
    assert.ok(7 * scale >= 10, `a figure has text of ${7 * scale} pixels`);
  }

  const step = Number(await page.inputValue("#step"));
  await page.keyboard.press("ArrowLeft");
  assert.equal(Number(await page.inputValue("#step")), step - 1);
  const height = () => page.evaluate(() => document.body.scrollHeight);
  const before = await height();
  await page.selectOption("#speed", "30");
  await page.tap("#play");
  do assert.equal(await height(), before);
  while ((await page.textContent("#play")) === "Pause");
});

"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const root = byId("replay");
  const slider = byId("step");
  const { opening, games } = JSON.parse(byId("recording").textContent);
  const lastStep = Math.max(...games.map((game) => game.frames.length - 1));
  let timer = null;

  // Text only ever goes in as text, so no name can become markup.
  function add(parent, tag, text = "", className = "") {
    return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
  }

  // A list of places for pieces, each of two rows of four cells, under a label.
  function buildSlots(tray, label, count) {
    if (count > 0) add(tray, "span", label);
    return Array.from({ length: count }, () => {
      const slot = add(tray, "div", "", "slot");
      slot.setAttribute("role", "img");
      for (let cell = 0; cell < 8; cell++) add(slot, "i");
      return slot;
    });
  }

  function buildTray(field, { hold, previews }) {
    root.classList.add("with-trays");
    const tray = add(field, "div", "", "tray");
    const room = Object.entries({ hand: ["Piece", 1], hold: ["Hold", Number(hold)], next: ["Next", previews] });
    return Object.fromEntries(room.map(([part, [label, count]]) => [part, buildSlots(tray, label, count)]));
  }

  function drawSlot(slot, letter, shapes) {
    slot.setAttribute("aria-label", letter ?? "empty");
    const places = (shapes[letter] ?? []).map(([x, y]) => 4 * (1 - y) + x);
    [...slot.children].forEach((cell, place) => (cell.dataset.cell = places.includes(place) ? letter : "."));
  }

  function build(game) {
    const [width, height] = game.size;
    const figure = add(root.querySelector(".games"), "figure");
    add(figure, "figcaption", game.name);
    const field = add(figure, "div", "", "field");
    const board = add(field, "div", "", "board");
    board.style.setProperty("--width", width);
    board.setAttribute("role", "img");
    board.setAttribute("aria-label", `The board of ${game.name}`);
    // A frame lists its rows from the floor up.
    const rows = Array.from({ length: height + game.sky }, () => Array.from({ length: width }, () => add(board, "i")));
    for (const cell of rows.slice(0, game.sky).flat()) cell.dataset.sky = "";
    const slots = game.tray ? buildTray(field, game.tray) : {};
    const tally = add(figure, "dl");
    const labels = game.tray ? game.labels : [...game.labels, "Next"];
    const figures = labels.map((label) => (add(tally, "dt", label), add(tally, "dd")));
    const outcome = add(figure, "p", "", "outcome");
    const why = add(root.querySelector(".whys"), "table");
    return { game, cells: rows.reverse().flat(), slots, figures, outcome, why };
  }

  // Games run in step through the opening, and after it so that they all end together.
  function frameAt({ frames }, step) {
    const last = frames.length - 1;
    return frames[step < opening ? Math.min(step, last) : Math.max(Math.min(opening, last), last - (lastStep - step))];
  }

  function draw({ game, cells, slots, figures, outcome, why }) {
    const step = slider.valueAsNumber;
    const [board, pieces, tally, placements, reasons, around = {}] = frameAt(game, step);
    const [width] = game.size;
    cells.forEach((cell, place) => {
      const rank = placements.findIndex(([places]) => places.includes(place));
      const isMarked = rank > 0 && timer === null;
      cell.dataset.cell = rank === 0 ? pieces[0] : (board[place] ?? ".");
      cell.className = rank === 0 ? "played" : "";
      cell.classList.toggle("threatened", place % width === 0 && place / width < around.waiting);
      cell.textContent = isMarked ? rank + 1 : "";
    });
    for (const [part, list] of Object.entries(slots)) {
      list.forEach((slot, place) => drawSlot(slot, around[part][place], game.tray.shapes));
    }
    figures.forEach((figure, index) => (figure.textContent = tally[index] ?? pieces[1] ?? ""));
    const hasSkipped = game.skipped > 0 && step >= opening;
    const skip = hasSkipped ? `skipped pieces ${opening + 1} to ${(opening + game.skipped).toLocaleString("en")}` : "";
    const news = [around.clear && `last clear: ${around.clear}`, skip].filter(Boolean).join("; ");
    outcome.textContent = placements.length ? news : game.outcome;

    why.replaceChildren();
    why.hidden = !placements.length;
    add(why, "caption", game.name);
    const heading = add(why, "tr");
    ["", ...placements.map(([, words], rank) => `${rank + 1}: ${words}`)].forEach((text) => add(heading, "th", text));
    for (const row of reasons) {
      const line = add(why, "tr");
      row.forEach((text) => add(line, "td", text));
    }
  }

  const views = games.map(build);

  function show(step, isPlaying = false) {
    clearTimeout(timer);
    slider.value = step;
    timer = isPlaying && step < lastStep ? setTimeout(show, 1000 / byId("speed").value, step + 1, true) : null;
    byId("play").textContent = timer === null ? "Play" : "Pause";
    root.classList.toggle("playing", timer !== null);
    views.forEach(draw);
  }

  const move = (by) => show(slider.valueAsNumber + by);
  const toggle = () => show(slider.valueAsNumber < lastStep ? slider.valueAsNumber : 0, timer === null);
  byId("play").onclick = toggle;
  byId("back").onclick = () => move(-1);
  byId("forward").onclick = () => move(1);
  slider.oninput = () => move(0);
  root.onkeydown = ({ key, target }) => {
    if (target.tagName === "BUTTON" && key.startsWith("Arrow")) move({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0);
  };
  slider.max = lastStep;
  // An empty board would show nothing of how anyone plays.
  show(Math.min(40, Math.floor(lastStep / 2)));
})();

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

  function build(game) {
    const [width, height] = game.size;
    const figure = add(root.querySelector(".games"), "figure");
    add(figure, "figcaption", game.name);
    const board = add(figure, "div", "", "board");
    board.style.setProperty("--width", width);
    board.setAttribute("role", "img");
    board.setAttribute("aria-label", `The board of ${game.name}`);
    // A frame lists its rows from the floor up.
    const rows = Array.from({ length: height }, () => Array.from({ length: width }, () => add(board, "i")));
    const tally = add(figure, "dl");
    const figures = [...game.labels, "Next"].map((label) => (add(tally, "dt", label), add(tally, "dd")));
    const outcome = add(figure, "p", "", "outcome");
    return { game, cells: rows.reverse().flat(), figures, outcome, why: add(root.querySelector(".whys"), "table") };
  }

  // Games run in step through the opening, and after it so that they all end together.
  function frameAt({ frames }, step) {
    const last = frames.length - 1;
    return frames[step < opening ? Math.min(step, last) : Math.max(Math.min(opening, last), last - (lastStep - step))];
  }

  function draw({ game, cells, figures, outcome, why }) {
    const step = slider.valueAsNumber;
    const [board, pieces, tally, placements, reasons] = frameAt(game, step);
    cells.forEach((cell, place) => {
      const rank = placements.findIndex(([places]) => places.includes(place));
      const isMarked = rank > 0 && timer === null;
      cell.dataset.cell = rank === 0 ? pieces[0] : (board[place] ?? ".");
      cell.className = rank === 0 ? "played" : "";
      cell.textContent = isMarked ? rank + 1 : "";
    });
    [...tally, pieces[1] ?? ""].forEach((text, index) => (figures[index].textContent = text));
    const hasSkipped = game.skipped > 0 && step >= opening;
    const skip = hasSkipped ? `skipped pieces ${opening + 1} to ${(opening + game.skipped).toLocaleString("en")}` : "";
    outcome.textContent = placements.length ? skip : game.outcome;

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

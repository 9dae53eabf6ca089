// The replay in a report. It only shows recorded frames, and knows no rule of the game.
import { Board, Tray, drawTally } from "./board.js";
import { add, button, find, input, isTyping, part } from "./dom.js";
import { REASONS_KEY, Reasons } from "./reasons.js";

/** @type {{ opening: number, games: RecordedGame[] }} */
const { opening, games } = JSON.parse(part("recording").textContent ?? "");
const lastStep = Math.max(...games.map((game) => game.frames.length - 1));
const slider = input("step");
let timer = 0;

/** @param {RecordedGame} game */
function build(game) {
  const figure = add(part("games"), "figure");
  add(figure, "figcaption", game.name);
  const field = add(figure, "div", "", "field");
  const board = new Board(field, game);
  board.element.setAttribute("role", "img");
  board.element.setAttribute("aria-label", `The board of ${game.name}`);
  if (game.tray) part("replay").classList.add("with-trays");
  const tray = game.tray && new Tray(field, game.tray, true);
  const [tally, outcome] = [add(figure, "dl", "", "tally"), add(figure, "p", "", "outcome")];
  outcome.dataset.longest = game.outcome;
  add(part("whys"), "h3", `Why this move: ${game.name}`);
  const why = add(part("whys"), "div", "", "reasons");
  return { game, board, tray, tally, outcome: add(outcome, "span"), why, reasons: new Reasons(why, game) };
}

/**
 * Games run in step through the opening, and after it so that they all end together.
 * @type {(game: RecordedGame, step: number) => Frame}
 */
function frameAt({ frames }, step) {
  const last = frames.length - 1;
  return frames[step < opening ? Math.min(step, last) : Math.max(Math.min(opening, last), last - (lastStep - step))];
}

/** @param {ReturnType<typeof build>} view */
function draw({ game, board, tray, tally, outcome, why, reasons }) {
  const step = slider.valueAsNumber;
  const frame = frameAt(game, step);
  const [letters, pieces, figures, placements, , around] = frame;
  board.draw(letters, { waiting: around?.waiting, played: placements[0]?.[0], piece: pieces[0] });
  if (around) tray?.draw(around);
  const labels = tray ? game.labels : [...game.labels, "Next"];
  drawTally(tally, labels.map((label, index) => [label, figures[index] ?? pieces[1] ?? ""]));
  const hasSkipped = game.skipped > 0 && step >= opening;
  const skip = hasSkipped ? `skipped pieces ${opening + 1} to ${(opening + game.skipped).toLocaleString("en")}` : "";
  const news = [around?.clear && `last clear: ${around.clear}`, skip].filter(Boolean).join("; ");
  outcome.textContent = placements.length ? news : game.outcome;
  why.dataset.note = placements.length ? "" : "This game has ended. Step back to see its moves.";
  reasons.draw(frame);
}

const views = games.map(build);

/** @param {number} step */
function show(step, isPlaying = false) {
  clearTimeout(timer);
  slider.valueAsNumber = step;
  const rate = Number(find("speed", HTMLSelectElement).value);
  timer = isPlaying && step < lastStep ? setTimeout(() => show(step + 1, true), 1000 / rate) : 0;
  button("play").textContent = timer ? "Pause" : "Play";
  views.forEach(draw);
}

/** @param {number} by */
const move = (by) => show(slider.valueAsNumber + by);
button("play").onclick = () => show(slider.valueAsNumber < lastStep ? slider.valueAsNumber : 0, !timer);
button("back").onclick = () => move(-1);
button("forward").onclick = () => move(1);
slider.oninput = () => move(0);
addEventListener("keydown", (event) => {
  if (!isTyping(event) && ["ArrowLeft", "ArrowRight"].includes(event.key)) move(event.key === "ArrowLeft" ? -1 : 1);
});

part("key").textContent = REASONS_KEY;
slider.max = String(lastStep);
// An empty board would show nothing of how anyone plays.
show(Math.min(40, Math.floor(lastStep / 2)));

// Puts the views together, and switches between them.
import { link, recall, remember } from "./address.js";
import { askStudio, hasServer } from "./carrier.js";
import { button, part, write } from "./dom.js";
import { Evolve } from "./evolve.js";
import { Play } from "./play.js";
import { RaceView } from "./race.js";
import { Runs } from "./runs.js";
import { announce, complain, dismiss } from "./shell.js";

const tabs = [...document.querySelectorAll("nav button")].filter((tab) => tab instanceof HTMLButtonElement);
for (const tab of tabs) tab.hidden = tab.dataset.view === "runs" && !hasServer;

/** Shows the view of this name, or else the first. @param {string | null | undefined} name */
function reveal(name) {
  const chosen = tabs.find((tab) => tab.dataset.view === name && !tab.hidden) ?? tabs[0];
  for (const tab of tabs) {
    tab.ariaCurrent = tab === chosen ? "page" : null;
    part(tab.dataset.view ?? "").hidden = tab !== chosen;
  }
  remember({ view: chosen === tabs[0] ? null : name });
}

async function begin() {
  const catalogue = await askStudio("catalogue", {});
  const place = hasServer ? "on this machine" : "in your browser, and nothing leaves it";
  write(document.getElementsByTagName("footer")[0], `evomino ${catalogue.version}. All training happens ${place}.`);

  const play = new Play(catalogue);
  const race = new RaceView(catalogue);
  const evolve = new Evolve(catalogue, (model) => play.takeModel(model, "champion").then(() => go("play")));
  const runs = new Runs((kind, ticket) => {
    go(kind === "run" ? "evolve" : "race");
    scrollTo(0, 0);
    (kind === "run" ? evolve : race).join(ticket);
  });

  /** @param {string | null | undefined} name */
  function go(name) {
    reveal(name);
    if (!part("play").hidden) play.appear().catch(complain);
    if (!part("runs").hidden) runs.appear().catch(complain);
  }
  for (const tab of tabs) tab.onclick = () => go(tab.dataset.view);
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    play.takeFile(file).then(() => go("play"), complain);
  });
  go(recall("view"));
  if (hasServer) await Promise.all([evolve.restore(), race.restore()]);
}

part("notice").children[1].addEventListener("click", dismiss);
// The page changes its address silently, so this is a link that somebody has opened.
addEventListener("hashchange", () => location.reload());
button("link").onclick = async () => {
  try {
    await navigator.clipboard.writeText(link());
    announce("The link is copied. It opens these settings, and they repeat a run exactly.");
  } catch {
    announce(`This link opens these settings: ${link()}`);
  }
};
reveal(recall("view"));
begin().catch(complain);

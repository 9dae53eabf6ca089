// Carries the page's questions to the engine: over HTTP to `evomino lab`, or else to workers.

export const hasServer = document.documentElement.dataset.carrier === "server";

/** @type {(message: Message) => Promise<Reply>} */
const send = hasServer ? post : (await import("./workers.js")).send;

/** @param {Message} message */
async function post(message) {
  const response = await fetch("ask", { method: "POST", body: JSON.stringify(message) }).catch(() => null);
  if (response?.ok) return response.json();
  const advice = "Start `evomino lab` again, and open the address that it prints. Every finished generation is in its folder.";
  return { error: (await response?.text()) ?? `The lab's server does not answer. ${advice}` };
}

/** @param {Message} message */
async function answerTo(message) {
  const { answer, error } = await send(message);
  if (error !== undefined) throw new Error(error);
  return answer;
}

/** @type {<Ask extends keyof StudioAsks>(ask: Ask, fields: StudioAsks[Ask][0]) => Promise<StudioAsks[Ask][1]>} */
export const askStudio = (ask, fields) => answerTo({ to: "studio", ask, ...fields });

/** @type {<Ask extends keyof WorkshopAsks>(ask: Ask, fields: WorkshopAsks[Ask][0]) => Promise<WorkshopAsks[Ask][1]>} */
export const askWorkshop = (ask, fields) => answerTo({ to: "workshop", ask, ...fields });

const TAB = crypto.getRandomValues(new Uint32Array(1))[0];

/** A name for a show or a bout that no other tab of the same server uses. @param {string} name */
export const slot = (name) => `${TAB} ${name}`;

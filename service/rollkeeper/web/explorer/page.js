// The GraphQL explorer.

import { address, get, post } from "../common/api.js";
import { badge, byId, el, fill, say } from "../common/dom.js";
import { retried } from "../common/retry.js";
import { subscribe } from "../common/socket.js";
import { inTab } from "../common/storage.js";
import { counted } from "../common/words.js";
import { editor, highlighted, withCode } from "./highlight.js";
import { createdIn, described, isRefused, operationAt, takesEncounter } from "./operations.js";
import { browseSchema } from "./schema.js";

const MOST_ANSWERS = 200;

const setDocument = editor(byId("document"));
const setVariables = editor(byId("variables"));
const outcome = (tone, words) => fill(byId("outcome"), badge(tone, words));
const trouble = (error) => say(byId("trouble"), error.message);
const printed = (answer) => el("pre", highlighted(JSON.stringify(answer, null, 2)));

let examples = [];
let encounterId = "";
// Aborting it stops the operation that is running, or at least keeps its answer off the page.
let running = null;
// What was typed over each example, and which was last on show.
const typed = inTab.get("explorer typed") ?? { place: 0, over: {} };

function choose(place) {
  const { about, document } = examples[place];
  stop();
  byId("example").selectedIndex = place;
  byId("next").disabled = place === examples.length - 1;
  fill(byId("about"), withCode(about));
  const own = typed.over[place] ?? {};
  setDocument(own.document || document);
  setVariables(own.variables || JSON.stringify(takesEncounter(document) ? { encounterId } : {}, null, 2));
  fill(byId("outcome"));
  inTab.set("explorer typed", Object.assign(typed, { place }));
}

function keepTyped({ target }) {
  typed.over[typed.place] = { ...typed.over[typed.place], [target.id]: target.value };
  inTab.set("explorer typed", typed);
}

function readVariables() {
  try {
    return JSON.parse(byId("variables").value.trim() || "{}");
  } catch (error) {
    throw new Error(`The variables are not valid JSON: ${error.message}`);
  }
}

function readToken() {
  const token = byId("token")
    .value.trim()
    .replace(/^Bearer\s+/i, "");
  if (/[^!-~]/.test(token)) throw new Error("The token holds a space or a character that no token has.");
  return token;
}

function stop() {
  running?.abort();
  running = null;
  fill(byId("run"), "Run");
}

async function run() {
  const mine = (running = new AbortController());
  say(byId("trouble"), null);
  try {
    const query = byId("document").value;
    const { kind, name } = operationAt(query, byId("document").selectionStart);
    const operation = { query, variables: readVariables(), operationName: name || null };
    if (operation.variables?.encounterId === "")
      throw new Error("Run the first example to get an encounterId, or give one.");
    encounterId = operation.variables?.encounterId ?? encounterId;
    outcome("plain", "Running");
    await (kind === "subscription" ? listen : send)(operation, readToken(), mine.signal);
  } catch (error) {
    outcome("bad", "Failed");
    trouble(error);
  } finally {
    if (running === mine) stop();
  }
}

async function send(operation, token, signal) {
  const began = performance.now();
  const answer = await post(operation, token);
  carryOver(createdIn(answer, operation.query));
  if (signal.aborted) return;
  fill(byId("answers"), printed(answer)).scrollTop = 0;
  const took = `${Math.round(performance.now() - began)} ms`;
  if (isRefused(answer)) outcome("bad", `Refused in ${took}`);
  else outcome("good", `Done in ${took}`);
  byId("outcome").scrollIntoView({ block: "nearest" });
}

async function listen(operation, token, signal) {
  let count = 0;
  let refused = false;
  const onOpen = () => outcome("good", `Listening: ${counted(count, "answer")}`);
  function onAnswer(answer) {
    count++;
    refused ||= isRefused(answer);
    byId("answers").prepend(printed(answer));
    byId("answers").children[MOST_ANSWERS]?.remove();
    onOpen();
  }
  fill(byId("answers"));
  fill(byId("run"), "Stop");
  await subscribe(operation, token, { onOpen, onAnswer, signal });
  outcome(refused ? "bad" : "plain", refused ? "Refused" : `Stopped after ${counted(count, "answer")}`);
}

function carryOver(created) {
  if (!created) return;
  inTab.set("explorer", created);
  encounterId = created.id;
  byId("token").value = created.token;
  Object.assign(byId("watch"), { href: address(`e/${created.id}`), hidden: false });
}

async function offerExamples() {
  examples = (await (await retried(() => get("examples.json"))).json()).map(described);
  fill(
    byId("example"),
    examples.map((example, place) => el("option", `${place + 1}. ${example.title}`)),
  );
  byId("example").addEventListener("change", () => choose(byId("example").selectedIndex));
  byId("next").addEventListener("click", () => choose(byId("example").selectedIndex + 1));
  choose(Math.min(typed.place, examples.length - 1));
}

function runOrStop() {
  if (!running) run();
  else if (byId("run").textContent === "Stop") stop();
}

document.title = "API explorer · Rollkeeper";
for (const name of ["document", "variables"]) byId(name).addEventListener("input", keepTyped);
byId("run").addEventListener("click", runOrStop);
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  runOrStop();
});
carryOver(inTab.get("explorer"));
offerExamples().catch(trouble);
browseSchema().catch(trouble);

// The GM's webhooks, and the id by which a Discord channel's posts mention a seat.

import { ask } from "../common/api.js";
import { badge, el, fill, theirs } from "../common/dom.js";
import { moment } from "../common/words.js";
import { copyable, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";
import { mutate } from "./mutating.js";

/**
 * @typedef {object} Webhook
 * @property {string} id
 * @property {string} host
 * @property {string} format
 * @property {boolean} failing
 * @property {boolean} stopped
 * @property {{time: string, reason: string} | null} lastFailure
 */

const LIST = `query Webhooks($id: ID!) {
  encounter(id: $id) { webhooks { id host format failing stopped lastFailure { time reason } } }
}`;
const DISCORD_ID = "query DiscordId($id: ID!) { encounter(id: $id) { viewerDiscordId } }";

/** @param {HeldSeat} seat */
export function showWebhooks(seat) {
  const [held, secret] = [el("ul.stack"), el("div")];
  const outcome = el("p", { role: "status" });
  const url = el("input", { type: "text", inputmode: "url", required: "", autocomplete: "off" });

  async function refresh() {
    /** @type {{webhooks: Webhook[]}} */
    const { webhooks } = await ask(LIST, { id: seat.id }, seat.token);
    fill(held, webhooks.map(row));
  }

  /** @param {Webhook} webhook */
  function row({ id, host, format, failing, stopped, lastFailure }) {
    async function test() {
      fill(outcome, "Sending…");
      const { webhook } = await mutate(seat, "testWebhook", { id }, "webhook { failing }");
      fill(outcome, webhook.failing ? "The test failed." : "The test arrived.");
      await refresh();
    }
    async function remove() {
      await mutate(seat, "removeWebhook", { id });
      fill(secret);
      fill(outcome, "Removed.");
      await refresh();
    }
    const state = stopped ? badge("bad", "Stopped") : failing && badge("bad", "Failing");
    const tools = [form("Send a test", test), form("Remove", remove)];
    for (const tool of tools) tool.querySelector("button")?.classList.replace("primary", "small");
    return el(
      "li.invitation.stack.close",
      el("p", el("strong", format === "discord" ? "A Discord channel" : theirs(host)), " ", state),
      lastFailure && el("p.fine", "Last failed: ", moment(lastFailure.time), ". ", lastFailure.reason),
      stopped && el("p.fine", "A test that arrives starts it again."),
      el("div.tools", tools),
    );
  }

  async function add() {
    const added = await mutate(seat, "addWebhook", { url: url.value }, "secret webhook { format }");
    const help = "Give it to the program that receives the messages, so that it can check their signatures.";
    fill(secret, added.webhook.format === "standard" && copyable("Its secret", added.secret, help));
    fill(outcome, "Added. Send a test to see that it works.");
    url.value = "";
    await refresh();
  }

  const help = "In a Discord channel's settings, open Integrations, then Webhooks, and copy the URL of one.";
  openDialog(
    "Notifications",
    el(
      "p.fine",
      "A webhook posts what a spectator sees, and mentions the awaited players who have given their Discord ids under My seat.",
    ),
    held,
    outcome,
    secret,
    form("Add the webhook", add, field(url, { name: "url", label: "A webhook's address", help })),
  );
  refresh().catch((error) => fill(outcome, error.message));
}

/** @param {HeldSeat} seat */
export function mentionForm(seat) {
  const input = el("input", { inputmode: "numeric", autocomplete: "off" });
  const outcome = el("p.fine", { role: "status" });
  async function save() {
    await mutate(seat, "setDiscordId", { discordId: input.value });
    fill(outcome, input.value.trim() ? "You will be mentioned." : "You will not be mentioned.");
  }
  ask(DISCORD_ID, { id: seat.id }, seat.token).then(
    ({ viewerDiscordId }) => (input.value ||= viewerDiscordId ?? ""),
    (error) => fill(outcome, error.message),
  );
  const help =
    "If the GM has added a Discord channel, you are mentioned there on your turn. Turn on Developer Mode in Discord, then choose Copy User ID on your profile.";
  return form("Save", save, field(input, { name: "discordId", label: "Your Discord id", help }), outcome);
}

// Entries as text for a forum or Discord.

import { el, fill } from "../common/dom.js";
import { inBrowser } from "../common/storage.js";
import { button, copyable, openDialog } from "../forms/dialog.js";
import { clearRefusal, field, showRefusal } from "../forms/field.js";

const POST = `query Post($id: ID!, $fromSeq: Int, $toSeq: Int, $format: PostFormat!, $maxLength: Int, $ownView: Boolean!) {
  encounter(id: $id) { post(fromSeq: $fromSeq, toSeq: $toSeq, format: $format, maxLength: $maxLength, ownView: $ownView) }
}`;
const FORMATS = { bbcode: "A forum (BBCode)", discord: "Discord", plain: "Plain text" };
const DISCORD_LENGTH = 2000;

/** @param {import("./source.js").Source} source @param {number} seq */
export const postButton = (source, seq, gm = false) =>
  button("Copy as a post", () => offerPost(source, seq, gm));

/** @param {import("./source.js").Source} source @param {number} seq @param {boolean} gm */
function offerPost(source, seq, gm) {
  const [from, to] = [seq, seq].map((value) => el("input", { type: "number", min: 1, value }));
  const usual = inBrowser.get("post format");
  const format = el(
    "select",
    Object.entries(FORMATS).map(([value, words]) =>
      el("option", { value, selected: value === usual }, words),
    ),
  );
  const own = el("input", { type: "checkbox" });
  const choice = field(format, { name: "format", label: "For" });
  choice.classList.add("wide");
  const written = el("div");
  const fields = el(
    "div.fields",
    { input: write },
    field(from, { name: "fromSeq", label: "From entry" }),
    field(to, { name: "toSeq", label: "To entry" }),
    choice,
    gm && field(own, { name: "ownView", label: "With my secrets" }),
  );
  let latest = 0;
  async function write() {
    const mine = ++latest;
    inBrowser.set("post format", format.value);
    fill(written);
    clearRefusal(fields);
    if (!from.value || !to.value) return;
    const asked = {
      fromSeq: Number(from.value),
      toSeq: Number(to.value),
      format: format.value,
      maxLength: format.value === "discord" ? DISCORD_LENGTH : null,
      ownView: own.checked,
    };
    try {
      const { post } = await source.read(POST, asked);
      const help = asked.ownView ? "Keep it from the players." : "It holds only what players may see.";
      if (mine === latest) fill(written, copyable("The post", post, help));
    } catch (/** @type {any} */ error) {
      if (mine === latest) showRefusal(fields, { message: error.message });
    }
  }
  openDialog("Copy as a post", fields, written);
  write();
}

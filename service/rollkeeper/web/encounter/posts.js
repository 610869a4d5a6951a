// Entries as text for a forum or Discord.

import { el, fill } from "../common/dom.js";
import { inBrowser } from "../common/storage.js";
import { button, copyable, openDialog } from "../forms/dialog.js";
import { field } from "../forms/field.js";
import { clearRefusal, showRefusal } from "../forms/refusals.js";

const POST = `query Post($id: ID!, $fromSeq: Int, $toSeq: Int, $format: PostFormat!, $maxLength: Int, $ownView: Boolean!) {
  encounter(id: $id) { post(fromSeq: $fromSeq, toSeq: $toSeq, format: $format, maxLength: $maxLength, ownView: $ownView) }
}`;
const FORMATS = { bbcode: "A forum (BBCode)", discord: "Discord", plain: "Plain text" };
const DISCORD_LENGTH = 2000;

/** @param {View} view @param {Entry} entry */
export const postButton = (view, entry) => button("Copy as a post", () => offerPost(view, entry));

/** @param {View} view @param {Entry} entry */
function offerPost(view, entry) {
  const [{ source, gm }, { seq, round }] = [view, entry];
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
  const written = el("div.stack.close");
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
      const secret = asked.ownView && view.now.state.secrets.length > 0;
      const mark = secret && el("p.note.secret", "This is your own view, with secrets. Keep it from the players.");
      if (mine === latest)
        fill(written, mark, copyable("The post", post, secret ? undefined : "It holds only what players may see."));
    } catch (/** @type {any} */ error) {
      if (mine === latest) showRefusal(fields, { message: error.message });
    }
  }
  /** @param {number[]} range */
  function cover(range) {
    [from.value, to.value] = range;
    write();
  }
  const ranges = el(
    "div.tools",
    button("This entry", () => cover([seq, seq])),
    round !== null && button("Its whole round", async () => cover(await source.roundOf(entry))),
    button("From here on", () => cover([seq, view.now.seq])),
  );
  openDialog("Copy as a post", ranges, fields, written);
  write();
}

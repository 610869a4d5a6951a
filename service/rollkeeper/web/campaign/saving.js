// A person's own link, which is their only way back once a browser has cleared its storage.

import { address } from "../common/api.js";
import { el } from "../common/dom.js";
import { isLink } from "../common/tokens.js";
import { button, download, openDialog } from "../forms/dialog.js";
import { form } from "../forms/field.js";
import { heldLinks, markSaved } from "../seats/campaigns.js";
import { invitationPath } from "../seats/remembered.js";
import { Links } from "../table/links.js";

/** @param {string} link A person's, or a seat's token. */
export function waysToKeep(link) {
  const [links, path] = [new Links(), invitationPath(link)];
  const opens = isLink(link) ? "It opens your seat at every table of the campaign. " : "";
  const help = `${opens}Whoever has it can act as you, so keep it private.`;
  return [
    links.to("Your link, for another device", path, { help }),
    links.note,
    el(
      "div.tools",
      button("Save it as a file", () => download("rollkeeper-link.txt", `${address(path)}\n`)),
      isLink(link) &&
        el("a.button.small", { href: address(path.replace("#", "?keep#")) }, "Bookmark it, or add it to a home screen"),
    ),
  ];
}

/** A GM is asked until they say that they have. Nobody else can send them a new one. @param {string} link */
export function reminderToSave(link) {
  const held = heldLinks().find((each) => each.link === link);
  if (!held?.gm || held.saved) return null;
  function show() {
    function done() {
      markSaved(link);
      dialog.close();
      reminder.remove();
    }
    const dialog = openDialog("Save your link", waysToKeep(link), form("I have saved it", done));
  }
  const reminder = el(
    "p.note.warn.prompt",
    el("span", "Only this browser has your link, and a browser may forget it after a week."),
    button("Save your link", show),
  );
  return reminder;
}

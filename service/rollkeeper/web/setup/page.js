// A new table: its sheets, its title and its house rules.

import { byId, el, fill, say } from "../common/dom.js";
import { inTab } from "../common/storage.js";
import { warmUp } from "../common/warming.js";
import { form } from "../forms/field.js";
import { linkInAddress } from "../seats/campaigns.js";
import { openTable } from "./opening.js";
import { Roster } from "./roster.js";
import { formsOf, systems } from "./systems.js";

/** @param {Error | null} error */
const trouble = (error) => say(byId("trouble"), error?.message);

async function open() {
  const name = new URLSearchParams(location.search).get("system");
  const system = (await systems(trouble)).find((each) => each.name === name);
  if (!system) throw new Error("This server has no such system. Pick one on the home page.");
  const forms = await formsOf(system.name);
  const slot = `draft ${system.name}`;
  const draft = inTab.get(slot) ?? { combatants: [], warnings: {}, text: "", settings: {} };
  const roster = new Roster(system.name, forms, draft, () => inTab.set(slot, draft));
  const { title, private: closed, options } = forms.root.properties;
  const settings = forms.fields({ properties: { title, private: closed, options } }, draft.settings);
  settings.element.addEventListener("input", () =>
    inTab.set(slot, Object.assign(draft, { settings: settings.read() })),
  );

  const { name: ruleset } = system;
  async function begin() {
    roster.requireRead();
    const file = JSON.stringify({ ruleset, ...settings.read(), combatants: draft.combatants });
    const table = await openTable(file, trouble, { link: linkInAddress() });
    inTab.set(slot, null);
    location.replace(table);
  }

  document.title = "A new table · Rollkeeper";
  fill(byId("title"), system.title);
  roster.takeDrops(window);
  byId("intake")?.append(roster.intake);
  settings.element.classList.add("settings");
  byId("review")?.append(
    form(
      "Open the table",
      begin,
      roster.review,
      el("h2", "3. Open the table"),
      settings.element,
      el("p.fine", "You invite the players next. More combatants can join at any time."),
    ),
  );
  byId("setup")?.removeAttribute("hidden");
}

warmUp();
open().catch(trouble);

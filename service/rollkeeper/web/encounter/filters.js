// What the log and the fairness report can be narrowed to.

import { byId, el } from "../common/dom.js";
import { spaced } from "../common/words.js";

const field = (name) => byId("filters").elements[name];

/** Options are only ever added, so that a list that is open or chosen from stays as it is. */
function offer(select, values, label = String) {
  const offered = new Set(Array.from(select.options, (option) => option.value));
  for (const value of new Set(values)) {
    if (!offered.has(String(value))) select.append(el("option", { value }, label(value)));
  }
}

export function offerKinds(commands) {
  offer(field("kind"), [...commands].sort(), spaced);
}

export function offerFilters({ seats, combatants, fight }) {
  const named = {
    combatant: combatants.map(({ name }) => name),
    side: combatants.map(({ side }) => side),
    seat: seats.map(({ name }) => name),
  };
  offer(field("seat"), named.seat);
  offer(field("combatant"), named.combatant);
  const fights = Array.from({ length: fight }, (_, place) => place + 1);
  offer(field("fight"), fights, (number) => `Fight ${number}`);
  field("fight").hidden = fight < 2;
  if (!byId("whose")) return;
  for (const [kind, names] of Object.entries(named)) {
    const values = names.map((name) => JSON.stringify({ [kind]: name }));
    offer(
      byId("whose"),
      values,
      (value) => `${kind[0].toUpperCase()}${kind.slice(1)}: ${JSON.parse(value)[kind]}`,
    );
  }
}

export function onFilters(show) {
  const form = byId("filters");
  form.addEventListener("change", () => {
    // Each fight has a round 1.
    if (field("round").value && !field("fight").value && !field("fight").hidden)
      field("fight").selectedIndex = field("fight").length - 1;
    if (form.reportValidity()) show(chosenFilters());
  });
  form.addEventListener("submit", (event) => event.preventDefault());
}

export function setFilters(filters) {
  byId("filters").reset();
  for (const [name, value] of Object.entries(filters)) {
    if (field(name).options) offer(field(name), [value]);
    field(name).value = value;
  }
}

function chosenFilters() {
  const chosen = [...new FormData(byId("filters"))].filter(([, value]) => value);
  return Object.fromEntries(chosen.map(([name, value]) => [name, name === "round" ? Number(value) : value]));
}

export const chosenDice = () => JSON.parse(byId("whose").value || "{}");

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

export function offerFilters({ seats, combatants }) {
  const named = {
    combatant: combatants.map(({ name }) => name),
    side: combatants.map(({ side }) => side),
    seat: seats.map(({ name }) => name),
  };
  offer(field("seat"), named.seat);
  offer(field("combatant"), named.combatant);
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
  form.addEventListener("change", () => form.reportValidity() && show(chosenFilters()));
  form.addEventListener("submit", (event) => event.preventDefault());
}

function chosenFilters() {
  const chosen = [...new FormData(byId("filters"))].filter(([, value]) => value);
  return Object.fromEntries(chosen.map(([name, value]) => [name, name === "round" ? Number(value) : value]));
}

export const chosenDice = () => JSON.parse(byId("whose").value || "{}");

// Browsing and searching the schema's descriptions.

import { ask } from "../common/api.js";
import { byId, el, fill } from "../common/dom.js";
import { retried } from "../common/retry.js";
import { counted } from "../common/words.js";
import { withCode } from "./highlight.js";

const MOST_FOUND = 60;
const ROOTS = ["Query", "Mutation", "Subscription"];

const SCHEMA = `query Schema {
  __schema {
    types {
      kind name description
      fields { name description type { ...Named } args { ...Input } }
      inputFields { ...Input }
      enumValues { name description }
      interfaces { name }
      possibleTypes { name }
    }
  }
}
fragment Input on __InputValue { name description defaultValue type { ...Named } }
fragment Named on __Type { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name } } } } } }`;

const types = new Map();

const membersOf = (type) => type.fields ?? type.inputFields ?? type.enumValues ?? [];

const described = (text) => text && el("p.fine", withCode(text));

function reference({ kind, name, ofType }) {
  if (kind === "NON_NULL") return [reference(ofType), "!"];
  if (kind === "LIST") return ["[", reference(ofType), "]"];
  return el("a", { href: `#${name}` }, name);
}

function member({ name, description, type, args, defaultValue }, owner) {
  const byDefault = defaultValue && defaultValue !== "null" && ` = ${defaultValue}`;
  return el(
    "li",
    el(
      "code",
      owner && [reference(owner), "."],
      el("strong", name),
      type && [": ", reference(type)],
      byDefault,
    ),
    described(description),
    args?.length > 0 &&
      el(
        "ul.arguments",
        args.map((argument) => member(argument)),
      ),
  );
}

const summary = (type) => el("li", el("code", reference(type)), described(type.description));

function related(words, others) {
  return (
    others?.length > 0 &&
    el(
      "p.fine",
      words,
      others.map((other, place) => [place ? ", " : " ", reference(other)]),
    )
  );
}

function typePage(type) {
  return [
    el(
      "nav.fine",
      { "aria-label": "Roots" },
      ROOTS.map((name) => reference({ name })),
    ),
    el("h3", type.name, " ", el("span.badge", type.kind.toLowerCase().replace("_", " "))),
    described(type.description),
    related("Implements", type.interfaces),
    el(
      "ul",
      membersOf(type).map((each) => member(each)),
    ),
    related("Its types:", type.possibleTypes),
  ];
}

function searchPage(sought) {
  const words = sought.split(/\s+/);
  const everything = [...types.values()].flatMap((type) => [
    { it: type },
    ...membersOf(type).map((it) => ({ it, type })),
    ...membersOf(type).flatMap((field) => (field.args ?? []).map((it) => ({ it, type, field }))),
  ]);
  const found = everything.filter(({ it, type }) => {
    const text = `${words.length > 1 ? (type?.name ?? "") : ""} ${it.name} ${it.description}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const rank = ({ it }) =>
    it.name.toLowerCase() === sought ? 0 : it.name.toLowerCase().includes(sought) ? 1 : 2;
  const best = found.sort((one, other) => rank(one) - rank(other)).slice(0, MOST_FOUND);
  return [
    el(
      "p.fine",
      { role: "status" },
      counted(found.length, "match", "matches"),
      best.length < found.length && `, the best ${MOST_FOUND} shown`,
    ),
    el(
      "ul",
      best.map(({ it, type, field }) => {
        if (field) return member({ ...field, description: null, args: [it] }, type);
        return type ? member({ ...it, args: null }, type) : summary(it);
      }),
    ),
  ];
}

function show() {
  const sought = byId("search").value.trim().toLowerCase();
  const type = types.get(location.hash.slice(1)) ?? types.get(ROOTS[0]);
  fill(byId("schema"), sought ? searchPage(sought) : typePage(type)).scrollTop = 0;
}

function turnToType() {
  byId("search").value = "";
  show();
  byId("schema").focus();
}

export async function browseSchema() {
  for (const type of (await retried(() => ask(SCHEMA))).types) {
    if (!type.name.startsWith("__")) types.set(type.name, type);
  }
  byId("search").addEventListener("input", show);
  addEventListener("hashchange", turnToType);
  // A link to the type that the address already names changes nothing in the address.
  byId("schema").addEventListener(
    "click",
    ({ target }) => target.hash === location.hash && setTimeout(turnToType),
  );
  show();
}

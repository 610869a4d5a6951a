// The little that the explorer must know of a document without parsing it.

const NOT_CODE = /"""[^]*?"""|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|#.*/g;

/** The document without its comments and strings, and with everything else where it was. */
const codeOf = (document) => document.replace(NOT_CODE, (text) => " ".repeat(text.length));

/** An example's leading comments, as its title and what it is about, and the rest of its document. */
export function described({ name, document }) {
  const [comments] = /^(?:#.*\n)*/.exec(document);
  const [title, ...about] = comments.split("\n").map((line) => line.slice(1).trim());
  return {
    title: title.replace(/\.$/, "") || name,
    about: about.join(" "),
    document: document.slice(comments.length),
  };
}

export const takesEncounter = (document) => /\$encounterId\b/.test(codeOf(document));

/** The kind and name of the operation that the caret is in, or else of the first. */
export function operationAt(document, caret) {
  const operations = [];
  let depth = 0;
  for (const match of codeOf(document).matchAll(/[{(]|[})]|\b(query|mutation|subscription)\b\s*(\w*)/g)) {
    const [token, kind, name] = match;
    if (!kind) depth += "{(".includes(token) ? 1 : -1;
    else if (!depth) operations.push({ kind, name, from: match.index });
  }
  return operations.findLast(({ from }) => from <= caret) ?? operations[0] ?? { kind: "query" };
}

/** The id and the GM's token of an encounter that an answer has just created. */
export function createdIn({ data }, document) {
  if (!/\bcreate\w*Encounter/.test(codeOf(document))) return null;
  const payload = Object.values(data ?? {}).findLast((field) => field?.token && field.encounter?.id);
  return payload ? { id: payload.encounter.id, token: payload.token } : null;
}

export const isRefused = ({ data, errors }) =>
  Boolean(errors) || Object.values(data ?? {}).some((field) => field?.userErrors?.length);

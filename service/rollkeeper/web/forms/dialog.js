// A modal panel, and the small things that go in one.

import { el, fill, theirs } from "../common/dom.js";
import { holdTaps } from "../common/taps.js";
import { field, freshId } from "./field.js";
import { TYPED_IN, catchBack } from "./leaving.js";

/** @param {string} title @param {...unknown} children @returns {HTMLDialogElement} */
export function openDialog(title, ...children) {
  const id = freshId();
  const stay = button("Keep editing", () => (question.hidden = true));
  const question = el(
    "div.note.warn.prompt",
    { hidden: "", role: "alert" },
    el("span", "Discard what you typed?"),
    el(
      "span.tools",
      stay,
      button("Discard", () => dialog.close()),
    ),
  );
  /** @param {Event} [event] */
  function leave(event) {
    event?.preventDefault();
    if (!dialog.querySelector(TYPED_IN)) return dialog.close();
    question.hidden = false;
    stay.focus();
  }
  function close() {
    dialog.remove();
    holdTaps(document.querySelector("main"));
  }
  // A browser lets a page refuse only the first of two cancels in a row, but it may take any key.
  const keydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && leave(event);
  const dialog = el(
    "dialog",
    { "aria-labelledby": id, close, keydown, cancel: (/** @type {Event} */ event) => event.target === dialog && leave(event) },
    el(
      "div.dialog-head",
      el("h2", { id, tabindex: -1, autofocus: "" }, theirs(title)),
      button("Close", leave),
      question,
    ),
    el("div.stack", children),
  );
  document.body.appendChild(dialog).showModal();
  holdTaps(dialog);
  catchBack();
  return dialog;
}

/** @param {unknown} label @param {() => unknown} click @param {string} [name] What a screen reader calls it. @returns {HTMLButtonElement} */
export const button = (label, click, name) =>
  el("button.small", { type: "button", click: () => click(), "aria-label": name }, label);

/** Text on show, with a button that copies it. @param {string} label @param {string} text @param {string} [help] */
export function copyable(label, text, help) {
  const box = el(
    "textarea.copyable",
    { readonly: "", rows: text.includes("\n") ? 9 : 2, focus: () => box.select() },
    text,
  );
  const copy = el("button.small", { type: "button", "aria-live": "polite", click }, "Copy");
  async function click() {
    box.select();
    // Plain HTTP has only the older way.
    const copied = await (navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    ) ?? document.execCommand("copy"));
    fill(copy, copied ? "Copied" : "Copy it by hand");
  }
  const share = "share" in navigator && button("Share", () => navigator.share({ text }).catch(() => {}));
  return el("div.stack.close", field(box, { name: "", label, help }), el("div.tools", copy, share));
}

/** @param {string} name @param {Blob | string} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

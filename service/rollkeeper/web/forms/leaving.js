// Back closes a dialog and not the page, and nothing that was typed in one is lost unasked.

export const TYPED_IN = "form[data-typed]";

const topDialog = () => [...document.querySelectorAll("dialog[open]")].pop();

/** @param {"under" | "over" | null} dialog */
const marked = (dialog) => ({ ...history.state, dialog });

/** Give Back one step to spend on a dialog. It stays after the dialog closes, since going back would race the user. */
export function catchBack() {
  if (history.state?.dialog === "over") return;
  history.scrollRestoration = "manual";
  history.replaceState(marked("under"), "");
  history.pushState(marked("over"), "");
}

if (history.state?.dialog === "under") history.replaceState(marked(null), "");

addEventListener("popstate", ({ state }) => {
  if (state?.dialog !== "under") return;
  history.replaceState(marked(null), "");
  if (!topDialog()) return history.back();
  topDialog()?.dispatchEvent(new Event("cancel"));
  if (topDialog()) catchBack();
});

addEventListener("input", ({ target }) => {
  const changed = /** @type {Element} */ (target);
  // A tick is made again at a tap.
  if (!changed.matches("[type=radio], [type=checkbox]"))
    changed.closest("dialog form")?.setAttribute("data-typed", "");
});

addEventListener("beforeunload", (event) => document.querySelector(TYPED_IN) && event.preventDefault());

// Taking a ledger file, dropped anywhere on the page or chosen.

import { el, fill } from "../common/dom.js";

export function takeFiles(place, invitation, onFile) {
  const input = el("input.unseen", { type: "file", change: chosen });
  const zone = el(
    "label.drop",
    input,
    el("strong", invitation),
    el("span.fine", "Drop it here, or choose it. It is checked in this browser, and sent nowhere."),
  );
  fill(place, zone);

  function chosen() {
    if (input.files.length) onFile(input.files[0]);
    // So that the same file can be chosen again once it has changed.
    input.value = "";
  }

  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    zone.classList.remove("over");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    onFile(event.dataTransfer.files[0]);
  });
}

// Links that open on another device, each with its QR code.

import { address, ask } from "../common/api.js";
import { el, fill, say } from "../common/dom.js";
import { retried } from "../common/retry.js";
import { copyable } from "../forms/dialog.js";
import { field } from "../forms/field.js";

const QR_CODE = "query QrCode($text: String!) { qrCode(text: $text) }";
const OWN_NAMES = ["localhost", "127.0.0.1", "0.0.0.0", "[::1]", "[::]"];
// The blank border that a scanner needs, in modules.
const QUIET_ZONE = 4;

/** It asks where other devices reach the server, which may not be where this browser does. */
export class Links {
  /** What there is to say or choose about that address. */
  note = el("div");
  #ready;
  #base = address("");
  /** @type {(() => void)[]} */
  #drawings = [];

  constructor() {
    this.#ready = retried(() => ask("query Addresses { addresses }")).then((addresses) => this.#use(addresses));
  }

  /** @param {string} label @param {string} path @param {{help?: string, unfolded?: boolean}} more */
  to(label, path, { help, unfolded = false } = {}) {
    const element = el("div.stack.close");
    const draw = () => {
      const link = this.#base + path;
      fill(element, copyable(label, link, help), qrCode(link, label, unfolded));
    };
    this.#drawings.push(draw);
    this.#ready.then(draw, (error) => say(element, error.message));
    return element;
  }

  /** @param {string[]} addresses */
  #use(addresses) {
    if (addresses.length) this.#base = `${addresses[0]}/`;
    if (addresses.length > 1) {
      const change = () => {
        this.#base = `${select.value}/`;
        for (const draw of this.#drawings) draw();
      };
      const select = el(
        "select",
        { change },
        addresses.map((each) => el("option", each)),
      );
      const help = "This computer has several. If a phone cannot open its link, try another.";
      fill(this.note, field(select, { name: "", label: "The address in these links", help }));
    } else if (!addresses.length && OWN_NAMES.includes(location.hostname)) {
      fill(
        this.note,
        el(
          "p.note.warn",
          "These links open only on this computer. For phones on your Wi-Fi, start the server with ",
          el("code", "ROLLKEEPER_HOST=0.0.0.0 make run"),
          ". In a container, set ",
          el("code", "ROLLKEEPER_PUBLIC_URL"),
          ".",
        ),
      );
    }
  }
}

/** Folded, so that one player does not scan another's. @param {string} link @param {string} label @param {boolean} unfolded */
function qrCode(link, label, unfolded) {
  const picture = el("div");
  async function toggle() {
    if (picture.querySelector("canvas")) return;
    // In the body of a request, since a link holds a token and an address would be logged.
    await ask(QR_CODE, { text: link }).then(
      (rows) => fill(picture, drawn(rows, label)),
      (error) => say(picture, error.message),
    );
  }
  return el("details.fold", { open: unfolded && "", toggle }, el("summary", "QR code"), picture);
}

/** @param {string[]} rows @param {string} label */
function drawn(rows, label) {
  const size = rows.length + 2 * QUIET_ZONE;
  const canvas = el("canvas.qr", { width: size, height: size, role: "img", "aria-label": `A QR code of ${label}` });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, size, size);
  pen.fillStyle = "black";
  for (const [y, row] of rows.entries())
    for (const [x, module] of [...row].entries()) if (module === "1") pen.fillRect(x + QUIET_ZONE, y + QUIET_ZONE, 1, 1);
  return canvas;
}

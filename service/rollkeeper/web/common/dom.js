// Building the page. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

// It stays, and soon shows, on a page whose script never ran.
byId("unloaded")?.remove();

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `el("a.button", { href }, "Open")`. The attributes may be left out, and false or null children are. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

/** Text that someone else wrote, kept from changing the direction of what surrounds it. */
export const theirs = (text) => el("bdi", String(text));

/** One of the server's sentences, which may hold such text. */
export const sentence = (text) => el("bdi", { dir: "ltr" }, text);

export const badge = (tone, ...children) => el(`span.badge.${tone}`, ...children);

/** Show a message in a place kept for one, or with no message clear it. */
export function say(element, message) {
  fill(element, message && sentence(message));
}

export function copyButton(label, text) {
  if (!navigator.clipboard) return null;
  const button = el("button.small", { type: "button", "aria-live": "polite", click: copy }, label);
  async function copy() {
    button.textContent = await navigator.clipboard.writeText(text).then(
      () => "Copied",
      () => "Could not copy",
    );
    setTimeout(() => (button.textContent = label), 2000);
  }
  return button;
}

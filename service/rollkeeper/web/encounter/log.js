// The log: a run of entries with no gaps, newest first, which grows at the top and on demand at the bottom.

import { byId, el, fill, sentence } from "../common/dom.js";
import { news, referredTo } from "../common/events.js";
import { entryRow } from "./entry.js";
import { offerKinds, onFilters, setFilters } from "./filters.js";

// How many later entries to show above one that was linked to.
const CONTEXT = 10;
const SCROLL_REST_MS = 300;

export class Log {
  #source;
  #standing;
  #onTrouble;
  #tools;
  #fights = 0;
  #filters = {};
  #before;
  #entries = new Map();
  #isNew = () => false;
  #scrolling;
  // The seq up to which the log has looked, and whether it goes on looking.
  #head = 0;
  #following = true;
  // One change at a time, so that a page that is on its way cannot cross a new entry.
  #queue = Promise.resolve();

  /** `tools` gives an entry's buttons, beyond those that every page has. */
  constructor(source, standing, onTrouble, tools) {
    [this.#source, this.#standing, this.#onTrouble, this.#tools] = [source, standing, onTrouble, tools];
  }

  /** Show it as it was left, or at the entry that the address names. */
  open() {
    history.scrollRestoration = "manual";
    onFilters((filters) => this.show(filters));
    this.#source.commands(this.#standing().ruleset).then(offerKinds, this.#onTrouble);
    addEventListener("hashchange", () => this.#goBack() || this.goToAnchor());
    addEventListener("click", () => this.#keepPlace(), true);
    addEventListener("scroll", () => {
      clearTimeout(this.#scrolling);
      this.#scrolling = setTimeout(() => this.#keepPlace(), SCROLL_REST_MS);
    });
    // A link to the entry that the address already names changes nothing in the address.
    addEventListener(
      "click",
      ({ target }) => target.closest("a")?.href === location.href && this.goToAnchor(),
    );
    byId("older").addEventListener("click", () => this.#next(async () => (await this.#older())[0]?.focus()));
    byId("newest").addEventListener("click", () =>
      this.show(this.#filters).then(() => this.#rows()[0]?.focus()),
    );
    return this.#goBack() || this.goToAnchor() || this.show({});
  }

  markNew(isNew) {
    this.#isNew = isNew;
    for (const seq of this.#entries.keys()) this.#marked(byId(`entry-${seq}`), seq);
  }

  #marked(row, seq) {
    const mark = row.querySelector(".new");
    if (!this.#isNew(seq)) mark?.remove();
    else if (!mark) row.querySelector(".meta").append(el("span.new", "New"));
    return row;
  }

  /** In this step of the browser's history, since a link to an entry makes another step with other filters. */
  #keepPlace() {
    clearTimeout(this.#scrolling);
    if (!this.#head) return;
    // By an entry, since all that lies above it may grow.
    const within = scrollY > 0 && byId("entries").getBoundingClientRect().top < innerHeight;
    const row = within && this.#rows().find((each) => each.getBoundingClientRect().bottom > 0);
    const place = row && { row: row.id, top: row.getBoundingClientRect().top };
    const log = { filters: this.#filters, before: this.#before, oldest: this.#oldest(), ...place };
    history.replaceState({ ...history.state, log }, "");
  }

  #goBack() {
    const left = history.state?.log;
    return (
      left &&
      this.#next(async () => {
        setFilters(left.filters);
        await this.#load(left.filters, left.before);
        while (!byId("older").hidden && this.#oldest() > left.oldest) await this.#older();
        if (byId(left.row)) scrollBy(0, byId(left.row).getBoundingClientRect().top - left.top);
        this.#keepPlace();
      })
    );
  }

  show(filters) {
    return this.#next(async () => {
      byId("entries").ariaBusy = true;
      await this.#load(filters);
      this.#keepPlace();
    });
  }

  goToAnchor() {
    const seq = /^#entry-([1-9][0-9]{0,8})$/.exec(location.hash)?.[1];
    return seq && this.goTo(Number(seq));
  }

  /** Bring one entry into view, whatever the filters were. */
  goTo(seq) {
    return this.#next(async () => {
      if (!this.#entries.has(seq)) {
        setFilters({});
        await this.#load({}, Math.min(seq + CONTEXT, 2 ** 31));
      }
      for (const row of this.#rows()) row.classList.toggle("linked", row.id === `entry-${seq}`);
      byId(`entry-${seq}`)?.scrollIntoView({ block: "center" });
      byId(`entry-${seq}`)?.focus({ preventScroll: true });
    });
  }

  arrived(entry) {
    const headlines = news(entry).map((event) => event.headline);
    if (!entry.witnessAnswer) fill(byId("announcer"), sentence(headlines.join(" ")));
    return this.#next(async () => {
      await this.#countFights();
      this.#markThoseBefore(entry);
      if (this.#following && entry.seq > this.#head) await this.#extendTo(entry);
      if (entry.kind === "reveal") await this.#unseal();
    });
  }

  #next(change) {
    return (this.#queue = this.#queue.then(change).catch(this.#onTrouble));
  }

  async #countFights() {
    const { fight } = this.#standing().state;
    if (fight !== this.#fights) await this.#source.findFights(fight);
    this.#fights = fight;
  }

  async #load(filters, before) {
    await this.#countFights();
    const { head, entries, more } = await this.#source.page({ ...filters, before });
    [this.#filters, this.#head, this.#following] = [filters, head, !before || before > head];
    this.#before = before;
    byId("entries").classList.toggle("filtered", Boolean(filters.seat || filters.kind));
    this.#entries.clear();
    fill(byId("entries"), this.#kept(entries)).ariaBusy = false;
    byId("older").hidden = !more;
    byId("newest").hidden = this.#following;
    byId("nothing").hidden = entries.length > 0;
  }

  async #older() {
    const { entries, more } = await this.#source.page({ ...this.#filters, before: this.#oldest() });
    const rows = this.#kept(entries);
    byId("entries").append(...rows);
    byId("older").hidden = !more;
    return rows;
  }

  async #extendTo(entry) {
    const plain = entry.seq === this.#head + 1 && !Object.keys(this.#filters).length;
    // Only the server knows what passes a filter.
    const { head, entries, more } = plain
      ? { head: entry.seq, entries: [{ ...entry, later: [] }] }
      : await this.#source.page({ ...this.#filters, after: this.#head });
    if (more) return this.#load(this.#filters);
    const rows = this.#kept(entries);
    for (const row of rows) row.classList.add("fresh");
    byId("entries").prepend(...rows);
    byId("nothing").hidden = this.#entries.size > 0;
    this.#head = head;
  }

  #markThoseBefore(entry) {
    for (const seq of entry.events.map(referredTo)) {
      const earlier = this.#entries.get(seq);
      if (earlier && !earlier.later.some((later) => later.seq === entry.seq)) {
        this.#replace({ ...earlier, later: [...earlier.later, entry] });
      }
    }
  }

  async #unseal() {
    let sealed = [...this.#entries.values()].filter((entry) => entry.secret).map((entry) => entry.seq);
    while (sealed.length) {
      const { entries } = await this.#source.page({ before: Math.max(...sealed) + 1 });
      entries.filter((entry) => sealed.includes(entry.seq)).forEach((entry) => this.#replace(entry));
      sealed = sealed.filter((seq) => seq < entries[0]?.seq);
    }
  }

  #replace(entry) {
    const [old, [row]] = [byId(`entry-${entry.seq}`), this.#kept([entry])];
    const focused = old.contains(document.activeElement);
    old.replaceWith(row);
    if (focused) row.focus({ preventScroll: true });
  }

  /** Remember entries that come oldest first, and return their rows newest first. */
  #kept(entries) {
    for (const entry of entries) this.#entries.set(entry.seq, entry);
    const row = (entry) =>
      this.#marked(
        entryRow(entry, this.#standing(), this.#source.fightOf(entry.seq), this.#tools(entry)),
        entry.seq,
      );
    return entries.map(row).reverse();
  }

  #rows() {
    return [...byId("entries").children];
  }

  #oldest() {
    return [...this.#entries.keys()].reduce((one, other) => Math.min(one, other), this.#head);
  }
}

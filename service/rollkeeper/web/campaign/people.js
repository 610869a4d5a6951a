// A campaign's people and their links, as a GM sees them.

import { badge, el, fill, say, theirs } from "../common/dom.js";
import { holdTaps } from "../common/taps.js";
import { listed } from "../common/words.js";
import { button, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";
import { invitationPath } from "../seats/remembered.js";
import { change, readCampaign } from "./requests.js";

const PERSON = "name gm revoked link";

export class People {
  #list = el("ul.stack");
  #link;
  #links;
  #table;
  /** All but the viewer. @type {Person[]} */
  #others = [];
  /** Whose link was just made. @type {string | null} */
  #fresh = null;

  /** @param {string} link The GM's. @param {import("../table/links.js").Links} links @param {Table} [table] Where they are asked for. */
  constructor(link, links, table) {
    this.#link = link;
    this.#links = links;
    this.#table = table;
    this.element = el("div.stack", this.#list, this.#inviter());
    this.ready = this.#load().catch((error) => say(this.#list, error.message));
  }

  /** @param {string} name */
  has(name) {
    return this.#others.some((person) => person.name === name);
  }

  /** Someone who is already here keeps their link. @param {string} name @returns {Promise<Person>} */
  add(name, gm = false) {
    return this.#change("addPerson", { name, gm });
  }

  draw() {
    fill(
      this.#list,
      this.#others.map((person) => this.#row(person)),
    );
    holdTaps(this.#list);
  }

  async #load() {
    const { people, viewer } = await readCampaign(this.#link, `people { ${PERSON} }`);
    this.#others = people.filter(({ name }) => name !== viewer.name);
    this.draw();
  }

  /** @param {string} mutation @param {object} input @returns {Promise<Person>} */
  async #change(mutation, input) {
    const { person } = await change(this.#link, mutation, input, `person { ${PERSON} }`);
    // A new GM's link is told only now to a GM who is not the founder.
    const known = this.has(person.name);
    this.#others = known
      ? this.#others.map((each) => (each.name === person.name ? person : each))
      : [...this.#others, person];
    this.#fresh = person.name;
    this.draw();
    return person;
  }

  #inviter() {
    const [name, gm] = [el("input", { required: "", autocomplete: "off" }), el("input", { type: "checkbox" })];
    const add = () => this.add(name.value.trim(), gm.checked).then(() => element.reset());
    const element = form(
      "Make their link",
      add,
      field(name, { name: "name", label: "Their name" }),
      field(gm, { name: "gm", label: "They are a GM, and see every secret" }),
    );
    return el("details.fold", el("summary", "Add someone"), element);
  }

  /** @param {Person} person */
  #row({ name, gm, revoked, link }) {
    const plays = this.#table?.now.state.seats.find((seat) => seat.name === name)?.combatants ?? [];
    // By way of the campaign's page, a phone would wait twice as long for its first turn.
    const path = link && (this.#table ? `t/${this.#table.seat.id}#${link}` : invitationPath(link));
    /** @param {string} verb @param {string} mutation @param {string} warning */
    const asking = (verb, mutation, warning) => {
      const confirm = () => {
        const act = () => this.#change(mutation, { name }).then(() => dialog.close());
        const dialog = openDialog(name, form(verb, act, el("p", warning)));
      };
      return button(verb, confirm, `${verb}: ${name}`);
    };
    return el(
      "li.invitation.stack.close",
      el(
        "p",
        el("strong", theirs(name)),
        plays.length > 0 && [" plays ", listed(plays)],
        " ",
        gm && badge("gm", "GM"),
        revoked && badge("bad", "Revoked"),
      ),
      path && this.#links.to(`${name}'s link`, path, { unfolded: name === this.#fresh }),
      el(
        "div.tools",
        revoked && asking("Bring back", "replaceLink", "They get a new link, and their seats again."),
        link && asking("Replace the link", "replaceLink", "The link that they have stops working."),
        link && asking("Revoke", "revokePerson", "Their link stops working, and they lose their seats."),
      ),
    );
  }
}

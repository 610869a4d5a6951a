// An opened body is the one committed to, and no body outlasts its secrets.

import { digest } from "./canonical.js";
import { Flaw } from "./flaw.js";

export class Bodies {
  opened = 0;
  // The secrets that each unopened entry waits for.
  unopened = new Map();
  #unrevealed = new Set();
  #openedNeeds = new Map();

  /** The entries that this copy opens and a player's does not. */
  get private() {
    const isSecret = ([, needs]) => needs.some((need) => this.#unrevealed.has(need));
    return [...this.#openedNeeds].filter(isSecret).map(([seq]) => seq);
  }

  async add({ seq, events, secret, body }) {
    for (const event of events) {
      if (event.type === "secretKept") this.#unrevealed.add(seq);
      if (event.type === "revealed") this.#unrevealed.delete(event.entry);
    }
    if (!secret) {
      if (body) throw new Flaw("secrets", "It has a body, but commits to none.");
    } else if (!secret.needs.every((need) => this.#unrevealed.has(need))) {
      throw new Flaw("secrets", "It is hidden behind a secret that does not exist, or was revealed.");
    } else if (!body) {
      this.unopened.set(seq, secret.needs);
    } else if ((await digest(body)) === secret.commitment) {
      this.opened++;
      this.#openedNeeds.set(seq, secret.needs);
    } else {
      throw new Flaw("secrets", "Its body is not the one committed to: the secret was changed.");
    }
  }

  close() {
    for (const [seq, needs] of this.unopened) {
      if (!needs.some((need) => this.#unrevealed.has(need))) {
        throw new Flaw("secrets", "Its secrets have been revealed, but its body is withheld.", seq);
      }
    }
  }
}

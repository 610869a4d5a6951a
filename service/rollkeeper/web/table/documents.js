// What the table asks of the API.

import { OPTION, STANDING } from "../encounter/source.js";
import { ODDS } from "./odds.js";

const PARAMETER = `name label help kind required secondary many counted most default min max maxLength schema current
  options { ${OPTION} } guesses { ${OPTION} } around { x y } within`;
const ACTION = "id command actor label help group cost primary line";
export const OFFER = `${ACTION} upFront { ${PARAMETER} } asksMore`;

/** Commands that are no part of a turn, and mean the same whatever has happened since they were begun. */
export const ASIDES = ["roll", "dispute", "cut", "say"];

export const OPENING = `query Opening($id: ID!) {
  encounter(id: $id) { viewerSeat ${STANDING} actions(unavailable: true) { ${OFFER} unavailable } }
}`;

export const MENU = `query Menu($id: ID!, $actor: String, $table: Boolean!) {
  encounter(id: $id) { actions(actor: $actor, table: $table, unavailable: true) { ${OFFER} unavailable } }
}`;

export const WEIGH = `query Weigh($id: ID!, $line: String!, $action: String) {
  encounter(id: $id) { action(line: $line, id: $action) { odds { ${ODDS} } } }
}`;

export const PREVIEW = `query Preview($id: ID!, $line: String!, $action: String) {
  encounter(id: $id) {
    action(line: $line, id: $action) {
      ${ACTION} parameters { ${PARAMETER} } differences { label before after } odds { ${ODDS} }
    }
  }
}`;

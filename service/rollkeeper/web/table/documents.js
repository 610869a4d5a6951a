// What the table asks of the API.

import { ODDS } from "./odds.js";

const OPTION = "value label face sides";
const PARAMETER = `name label help kind required secondary many most default min max maxLength schema current
  options { ${OPTION} } guesses { ${OPTION} } around { x y } within`;
const ACTION = "id command actor label help group cost primary line";
export const OFFER = `${ACTION} upFront { ${PARAMETER} } asksMore`;
const GAUGES = "meters { label value max secret } conditions { label help secret }";

/** It comes with every entry. Nothing in it is one seat's own, so the server answers all players at once. */
export const STANDING = `id title ruleset private seq hash state {
  phase fight round waitingFor order deadline overdue clockPaused ${GAUGES} dice { ${OPTION} }
  combatants { name side npc status health hiddenSheet hp maxHp ${GAUGES} place { label zone x y } }
  seats { id name gm combatants plays revoked } secrets { entry kind name } disputes { seq entry seat }
  proposals { entry name }
}`;

export const OPENING = `query Opening($id: ID!) {
  encounter(id: $id) { viewerSeat ${STANDING} actions { ${OFFER} } }
}`;

export const MENU = `query Menu($id: ID!, $actor: String, $table: Boolean!) {
  encounter(id: $id) { actions(actor: $actor, table: $table) { ${OFFER} } }
}`;

export const WEIGH = `query Weigh($id: ID!, $line: String!, $action: String) {
  encounter(id: $id) { action(line: $line, id: $action) { odds { ${ODDS} } } }
}`;

export const PREVIEW = `query Preview($id: ID!, $line: String!, $action: String) {
  encounter(id: $id) {
    action(line: $line, id: $action) { ${ACTION} parameters { ${PARAMETER} } odds { ${ODDS} } }
  }
}`;

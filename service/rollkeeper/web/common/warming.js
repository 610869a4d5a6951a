// A server starts its worker for odds and imports when it is first needed, which takes seconds.

import { ask } from "./api.js";

/** Have that done before anyone is waiting for it. */
export const warmUp = () => ask('{ odds(notation: "1d2") { notation } }').catch(() => {});

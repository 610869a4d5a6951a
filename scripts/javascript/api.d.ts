// The parts of the API's answers that the pages ask for. schema/schema.graphql describes each field.

type Refusal = { message: string; code?: string; field?: string | null };
type HeldSeat = { id: string; seat: string; token: string; gm: boolean };
type Table = import("../../service/rollkeeper/web/table/table.js").Table;

// An encounter as one reader has it, at the table or on the audit page.
type View = { now: Standing; source: import("../../service/rollkeeper/web/encounter/source.js").Source; gm: boolean };

type Meant = import("../../service/rollkeeper/web/table/meant.js").Meant;

type Entry = {
  seq: number;
  seat: string | null;
  kind: string;
  time: string;
  round: number | null;
  combatants: string[];
  witnessAnswer: boolean;
  followsAnswer: boolean;
  receipt: string;
  secret: boolean;
  sealed: boolean;
  draws: { sides: number; face: number }[];
  events: { type: string; headline: string; text: string; routine: boolean }[];
};

type Meter = { label: string; value: number; max: number | null; secret: boolean; of?: string | null };
type Difference = { label: string; before: string; after: string };
type Condition = { label: string; help: string | null; secret: boolean };
type Place = { label: string; zone: number | null; x: number | null; y: number | null; unit: string | null };
type Section = {
  label: string;
  secret: boolean;
  rows: { label: string; value: string; help: string | null }[];
};
type Seat = { id: string; name: string; gm: boolean; combatants: string[]; plays: string[]; revoked: boolean };
type Option = { value: string; label: string; face: number | null; sides: number | null; note?: string };

type Combatant = {
  name: string;
  side: string;
  npc: boolean;
  status: string;
  health: string;
  hp: number | null;
  maxHp: number | null;
  hiddenSheet: boolean;
  meters: Meter[];
  conditions: Condition[];
  place: Place | null;
};

type Parameter = {
  name: string;
  label: string;
  help: string;
  kind: string;
  required: boolean;
  secondary: boolean;
  many: boolean;
  counted: boolean;
  most: number | null;
  default: string | null;
  min: number | null;
  max: number | null;
  maxLength: number | null;
  options: Option[];
  guesses: Option[];
  around: { x: number; y: number } | null;
  within: number | null;
  schema: string | null;
  note?: string;
  current: string | null;
};

type Odds = {
  hit: { percent: number };
  critical: { percent: number };
  drop: { percent: number };
  damage: { mean: { decimal: number } };
  leftOut: { text: string }[];
};

type Action = {
  id: string;
  command: string;
  actor: string | null;
  label: string;
  help: string;
  group: string;
  cost: string | null;
  primary: boolean;
  line: string;
  parameters: Parameter[];
  differences?: Difference[];
  odds?: Odds | null;
};

// An action as a menu lists it.
type Offer = Omit<Action, "parameters" | "odds"> & { upFront: Parameter[]; asksMore: boolean; unavailable?: string | null };

// What one combatant, if any, and the table could do after entry `seq`.
type Menu = { seq: number; actor: string | null; actions: Offer[]; unavailable: Offer[] };

type Person = { name: string; gm: boolean; revoked: boolean; link: string | null };
type LibraryItem = { kind: string; name: string; listedIn: string | null; summary: string };

// A table in a list.
type Turn = {
  id: string;
  title: string;
  viewerSeat: string | null;
  waitingOnYou: boolean;
  answersDue: string[];
  state: Pick<Standing["state"], "waitingFor" | "overdue" | "deadline">;
  custody: { nextId: string | null; closed: { because: string } | null };
};

type Campaign = { id: string; title: string; ruleset: string; viewer: Person; people: Person[]; encounters: Turn[] };

type Standing = {
  id: string;
  title: string;
  ruleset: string;
  rulesetTitle: string;
  answersDue: string[];
  private: boolean;
  seq: number;
  hash: string;
  state: {
    phase: string;
    fight: number;
    round: number;
    waitingFor: string[];
    order: string[];
    deadline: string | null;
    overdue: boolean;
    clockPaused: boolean;
    combatants: Combatant[];
    seats: Seat[];
    meters: Meter[];
    conditions: Condition[];
    dice: Option[];
    secrets: { entry: number; kind: string; name: string | null }[];
    proposals: { entry: number; name: string }[];
    disputes: { seq: number; entry: number; seat: string }[];
  };
};

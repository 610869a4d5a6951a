"""Every fixed limit. Each is set above real use, and refused by name."""

HEAD_BYTES = 64 << 10
BODY_BYTES = 1 << 20
IMPORT_BYTES = 8 << 20

GRAPHQL_DEPTH = 15
GRAPHQL_TOKENS = 5_000
GRAPHQL_ALIASES = 30
GRAPHQL_COST = 250_000
GRAPHQL_OVERLAP = 100_000
GRAPHQL_NAME = 200
# In one answer, as it is resolved.
GRAPHQL_VALUES = 250_000
GRAPHQL_TEXT = 16 << 20
PAGE = 100
PAGE_BYTES = 1 << 20
FAULTS_LISTED = 20
OPERATIONS_A_SOCKET = 100
# How far a follower that has caught up may fall behind.
ENTRIES_BEHIND = 1_000

COMBATANTS = 200
SEATS = 200
EFFECTS = 50
EFFECT_MODIFIERS = 200
# As JSON, without spaces or defaults.
SHEET_CHARACTERS = 50_000
LIST_ITEMS = 100
STACK = 10_000
# The largest count, and the most hit points, that a sheet holds.
COUNT = 10_000
POINTS = 1_000_000
XP = 2**31 - 1
OPEN_SECRETS = 1_000
OPEN_DISPUTES = 100
ENTRIES = 200_000
UNDO_DEPTH = 20
DELETED_DAYS = 30
# The write path holds these, and not the rules.
LEDGER_BYTES = 32 << 20
LEDGER_BYTES_AN_ENTRY = 4 << 10
COPIED_BYTES = 1 << 20
ROLL_BYTES = 1 << 20

PERK_RULES = 20
# In all the perks of one sheet or weapon, or in all the house rules.
RULES = 200
RULE_CONDITIONS = 20
RULE_AMOUNT = 10_000
# The rules that one moment sets off for one combatant, and the dice in the `roll` of each.
TRIGGERS = 10
TRIGGER_DICE = 20

NOTATION_CHARACTERS = 500
NOTATION_NESTING = 20
DICE = 1_000
SIDES = 1_000_000
# Every die that one roll could draw, with its explosions and re-rolls. Each lands in a ledger entry.
DRAWS = 12_000

# Exact odds: the totals listed, the digits in one number and in them all, and the work (see `odds.cost`).
ODDS_VALUES = 20_000
ODDS_DIGITS = 4_000
ODDS_ANSWER_DIGITS = 4_000_000
ODDS_STEPS = 5_000_000

SIMULATED_FIGHTS = 1_000_000
SIMULATED_ROUNDS = 1_000
SIMULATED_VARIANTS = 64

# What a server resolves for one request. The command line has no such limits.
RESOLVED_STEPS = 1_000
RESOLVED_EVENTS = 20_000
RESOLVED_SECONDS = 5

NAME = 80
LABEL = 500
NOTE = 2_000
CLIENT_DATA = 4_000

PEOPLE = 100
CAMPAIGN_ENCOUNTERS = 500
LIBRARY_ENTRIES = 20_000
LIBRARY_BYTES = 32 << 20

# Of one encounter, or of one client.
WEBHOOKS = 5
WEBHOOK_ADDRESS = 2_000
WEBHOOK_SECONDS = 15
DELIVERIES_AT_ONCE = 256
# Of those, to one host and port, or to one webhook of a client's.
DELIVERIES_TO_ONE = 64
# To the webhooks that one visitor added. Those that were slow last time are counted apart.
DELIVERIES_FOR_ONE = 100

WITNESS_SECONDS = 10

# The largest whole number that every JSON reader keeps exactly.
SAFE_INTEGER = 2**53 - 1

COMMANDS_A_SECOND = 50
READ_COST_A_MINUTE = 3_000_000
ENCOUNTERS_AN_HOUR = 60
VISITOR_BYTES = 256 << 20
VISITOR_DAYS = 30
FULL_PERCENT_FOR_NEW_TABLES = 80
FOLLOWERS_FROM_ONE = 1_000
# Slow questions on one replica. Once that many wait, each visitor may have fewer.
QUESTIONS_WAITING = 32
QUESTIONS_FROM_ONE = 16
QUESTIONS_FROM_ONE_IN_A_CROWD = 2

# How many combatants' actions one answer holds, and how many sets of defaults are tried for one action.
ACTORS_OFFERED = 6
TRIES_AN_ACTION = 2_000
ACTIONS_SECONDS = 20

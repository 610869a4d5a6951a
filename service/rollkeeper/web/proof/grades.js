// What each grade is worth against the host, who alone could have foreseen or chosen a die.

export const GRADES = {
  witnessed: {
    tone: "good",
    name: "Witnessed",
    meaning:
      "If the witness is independent of the host, nobody could foresee or choose these dice. Only the " +
      "witness's own page shows whether the host has since held a roll back.",
  },
  witnessedSealed: {
    tone: "plain",
    name: "Witnessed, but still sealed",
    meaning:
      "A witness answered before these dice, for a command that is still hidden. The host could have " +
      "chosen them by changing that command after the answer, but the reveal would show it.",
  },
  cutBySender: {
    tone: "good",
    name: "Cut by the sender",
    meaning:
      "If that player confirms the entropy as theirs, and is independent of the host, nobody could foresee " +
      "or choose these dice. The host saw them first, and could have withheld them.",
  },
  cutByTable: {
    tone: "plain",
    name: "Cut by the table",
    meaning:
      "The host could foresee these dice. If a player who cut is independent of the host, it could steer " +
      "them only by spending cards or reordering actions, in plain sight.",
  },
  uncut: {
    tone: "warn",
    name: "Uncut",
    meaning: "The host could have chosen these dice. Without the host's help, nobody else could.",
  },
};

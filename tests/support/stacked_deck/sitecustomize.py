"""A server with this folder on its path deals every encounter the cards that `twins.Table` gets."""

from rollkeeper.ledger import deck

_card_at = deck.card_at
deck.card_at = lambda secret, _encounter, _epoch, index: _card_at(secret, "a" * 24, "00" * 16, index)

from rollkeeper.views.words.sentence import Sentence, describe, named

from .rules import Pulled


@describe.register
def _(e: Pulled) -> Sentence:
    return Sentence(f"{named(e.actor)} gains {e.margin}.")

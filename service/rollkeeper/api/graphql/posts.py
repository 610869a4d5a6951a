"""What the three `post` fields share.

Each may be null, so that a length that is refused takes nothing else from the reply: on a payload, the
command has happened by then.
"""

from typing import Annotated

from rollkeeper.api.graphql.context import about
from rollkeeper.api.graphql.derive import enum_type
from rollkeeper.views.words.markup import PostFormat

Format = Annotated[PostFormat, about("Its markup.", enum_type(PostFormat))]
MaxLength = Annotated[
    int | None,
    about("The most UTF-16 units that it may take. If its totals cannot fit, it is null, with an error."),
]
OwnView = Annotated[
    bool, about("Tell it as the asker sees it, with any secrets, in place of as a spectator does.")
]

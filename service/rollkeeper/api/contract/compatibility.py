"""Whether a schema still serves the clients of an earlier one."""

from graphql import GraphQLInputObjectType, build_schema, find_breaking_changes


def breaking_changes(released: str, current: str) -> list[str]:
    """Both are SDL."""
    old, new = build_schema(released), build_schema(current)
    # graphql-core overlooks an input that comes to take only one of its fields.
    narrowed = [
        f"{name} became @oneOf."
        for name, kind in new.type_map.items()
        if isinstance(kind, GraphQLInputObjectType)
        and kind.is_one_of
        and not getattr(old.type_map.get(name), "is_one_of", True)
    ]
    return [change.description for change in find_breaking_changes(old, new)] + narrowed

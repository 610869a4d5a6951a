"""GraphQL selections that ask for everything."""

import graphql


def members_of(schema, interface, without=()):
    """A fragment for each type that implements it, by that type's name."""
    members = schema.get_possible_types(schema.get_type(interface))
    return {member.name: f"... on {member} {every_field(schema, member, without)}" for member in members}


def every_field(schema, kind, without=()):
    kind = graphql.get_named_type(kind)
    if graphql.is_leaf_type(kind):
        return ""
    if graphql.is_interface_type(kind):
        return f"{{ {' '.join(members_of(schema, kind.name).values())} }}"
    fields = (
        f"{name} {every_field(schema, f.type)}" for name, f in kind.fields.items() if name not in without
    )
    return f"{{ {' '.join(fields)} }}"

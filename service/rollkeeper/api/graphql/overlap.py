"""What a document would cost to validate. GraphQL compares every two fields that share a place in a reply."""

from collections.abc import Iterable, Mapping

from graphql.language import ast

from rollkeeper.base import limits

_DEAR = 8
_CHARACTERS_A_STEP = 20


class TooMuchOverlap(Exception):
    pass


class Overlap:
    """It stops as soon as the limit is passed, so it is itself cheap whatever the document."""

    def __init__(self, fragments: Mapping[str, ast.FragmentDefinitionNode]) -> None:
        self._fragments = fragments
        self.steps = 0

    def add(self, selections: Iterable[ast.SelectionSetNode], depth: int = 1) -> None:
        """Of selections that merge into one object."""
        for fields in self._merged(list(selections)).values():
            if len(fields) > 1:
                self._spend((len(fields) - 1) * sum(map(_weight, fields)) // 2)
            inner = [field.selection_set for field in fields if field.selection_set]
            # Only fragments that form a cycle go deeper, and validation names those.
            if inner and depth < limits.GRAPHQL_DEPTH:
                self.add(inner, depth + 1)

    def _merged(self, waiting: list[ast.SelectionSetNode]) -> dict[str, list[ast.FieldNode]]:
        fields: dict[str, list[ast.FieldNode]] = {}
        spread: set[str] = set()
        while waiting:
            nodes = waiting.pop().selections
            self._spend(len(nodes))
            for node in nodes:
                if isinstance(node, ast.FieldNode):
                    fields.setdefault((node.alias or node.name).value, []).append(node)
                elif isinstance(node, ast.InlineFragmentNode):
                    waiting.append(node.selection_set)
                elif isinstance(node, ast.FragmentSpreadNode) and node.name.value not in spread:
                    # Every two fragments are compared as well.
                    self._spend(2 * len(spread))
                    spread.add(node.name.value)
                    if fragment := self._fragments.get(node.name.value):
                        waiting.append(fragment.selection_set)
        return fields

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > limits.GRAPHQL_OVERLAP:
            raise TooMuchOverlap


def _weight(field: ast.FieldNode) -> int:
    written = [argument.loc for argument in field.arguments or () if argument.loc]
    arguments = sum(_DEAR + (place.end - place.start) // _CHARACTERS_A_STEP for place in written)
    return 1 + arguments + (_DEAR if field.selection_set else 0)

"""A seeded sample of the changes that Cosmic Ray's operators can make to the source."""

import hashlib
from collections import Counter
from typing import NamedTuple

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator

SOURCES = [
    "service/rollkeeper/rules/**/*.py",
    "service/rollkeeper/systems/*/rules/**/*.py",
    "service/rollkeeper/systems/*/offers.py",
    "service/rollkeeper/views/offers/**/*.py",
    "service/rollkeeper/referee/notify/**/*.py",
]
# Cosmic Ray would swap each operator for every other. Most such swaps merely crash, as `+` for `<<` does, or
# change nothing, as `==` for `is` does. These are the slips that a programmer makes.
_COMPARISONS = "Eq_NotEq NotEq_Eq Is_IsNot IsNot_Is Lt_LtE LtE_Lt Gt_GtE GtE_Gt Lt_GtE LtE_Gt Gt_LtE GtE_Lt"
_ARITHMETIC = "Add_Sub Sub_Add Mul_FloorDiv FloorDiv_Mul Div_Mul Mod_FloorDiv BitOr_BitAnd BitAnd_BitOr"
OPERATORS = [
    *(f"ReplaceComparisonOperator_{swap}" for swap in _COMPARISONS.split()),
    *(f"ReplaceBinaryOperator_{swap}" for swap in _ARITHMETIC.split()),
    *("AddNot", "ReplaceUnaryOperator_Delete_Not", "ReplaceUnaryOperator_Delete_USub"),
    *("ReplaceAndWithOr", "ReplaceOrWithAnd", "ReplaceTrueWithFalse", "ReplaceFalseWithTrue"),
    *("ReplaceBreakWithContinue", "ReplaceContinueWithBreak", "ZeroIterationForLoop"),
    *("NumberReplacer", "ExceptionReplacer", "RemoveDecorator"),
]


class Mutant(NamedTuple):
    # It has no line number, so that an edit elsewhere in the file leaves the sample as it was.
    name: str
    file: str
    line: int
    on_import: bool
    operator: str
    occurrence: int

    def applied_to(self, source):
        return mutate_code(source, get_operator(f"core/{self.operator}")(), self.occurrence)


def mutants_in(file, source):
    nodes, lines, seen = list(ast_nodes(get_ast(source))), source.splitlines(), Counter()
    for name in OPERATORS:
        operator = get_operator(f"core/{name}")()
        places = [(node, line) for node in nodes for (line, _), _ in operator.mutation_positions(node)]
        for occurrence, (node, line) in enumerate(places):
            if not _in_annotation(node):
                seen[place := f"{file} {name} {lines[line - 1].strip()}"] += 1
                yield Mutant(f"{place} {seen[place]}", file, line, not _in_function(node), name, occurrence)


def _lineage(node):
    while node.parent:
        yield node, node.parent
        node = node.parent


def _in_annotation(node):
    """A type is mypy's to check. The bounds in `Annotated[int, Field(ge=0)]` are arguments, and do count."""
    for child, parent in _lineage(node):
        if parent.type == "trailer" and parent.children[0] == "(":
            return False
        if parent.type in ("annassign", "tfpdef", "funcdef") and child.get_previous_sibling() in (":", "->"):
            return child.type not in ("suite", "simple_stmt")
    return False


def _in_function(node):
    return any(parent.type == "funcdef" and child is parent.children[-1] for child, parent in _lineage(node))


def drawn(root, seed, count):
    """The sample, and the number of mutants that it was drawn from."""
    files = sorted(file for pattern in SOURCES for file in root.glob(pattern))
    every = [m for file in files for m in mutants_in(str(file.relative_to(root)), file.read_text("utf-8"))]
    every.sort(key=lambda mutant: hashlib.sha256(f"{seed} {mutant.name}".encode()).digest())
    return every[:count], len(every)

"""What can be seen to be wrong in a cell without running it."""

import ast
import re
from collections.abc import Iterator

from bookkit.problems import Place, Problem
from bookkit.source.document import Cell, Document, Value

# `default_rng` and `seed` are watched as they run, wherever they are called from.
_UNSEEDED = re.compile(
    r"\b(?:(?:RandomState|Random|SystemRandom|SeedSequence|PCG64|MT19937|Philox"
    r"|SFC64|uuid[14])\((?:(?:seed=)?None)?\)|os\.urandom|secrets\.\w+(?=\())"
)
_COMMENT_OR_STRING = re.compile(r"""#.*|(?P<f>fr?)?(["'])(?:\\.|[^\\])*?\2""")


def check_cells(document: Document) -> Iterator[Problem]:
    for value in document.inlines():
        if isinstance(value, Value):
            yield from _unseeded(value.field, value.place)
    for cell in document.blocks:
        if isinstance(cell, Cell) and not cell.skip:
            yield from _unseeded(cell.code, cell.place)
            plain = (
                cell.claim or cell.starter or cell.cases or cell.wrong or cell.editable
            )
            for line, message in _faults(cell) if plain else ():
                yield Problem(cell.place.down(line - 1), message, fatal=True)


def _unseeded(code: str, place: Place) -> Iterator[Problem]:
    for count, line in enumerate(code.split("\n")):
        runs = _COMMENT_OR_STRING.sub(lambda text: text[0] if text["f"] else "", line)
        if call := _UNSEEDED.search(runs):
            message = f"`{call[0]}` differs on every run. Use a seeded generator"
            yield Problem(place.down(count), message)


def _faults(cell: Cell) -> Iterator[tuple[int, str]]:
    """Of a cell that is plain Python, and is not run by IPython alone."""
    try:
        nodes = list(ast.walk(ast.parse(cell.code)))
    except SyntaxError as error:
        yield error.lineno or 1, f"SyntaxError: {error.msg}"
        return
    if cell.claim:
        yield from _claim_faults(nodes)


def _claim_faults(nodes: list[ast.AST]) -> Iterator[tuple[int, str]]:
    """An ordinary build does not run a claim, but can see that it could never fail."""
    seeds = [node for node in nodes if isinstance(node, ast.Name) and node.id == "seed"]
    if not seeds or any(isinstance(node.ctx, ast.Store) for node in seeds):
        yield 1, "a claim is given `seed`. Draw its data from it, and do not assign it"
    asserts = [node for node in nodes if isinstance(node, ast.Assert)]
    if not asserts:
        yield 1, 'this claim asserts nothing. End it with: assert a < b, "the sentence"'
    for node in asserts:
        if not (isinstance(node.msg, ast.Constant) and isinstance(node.msg.value, str)):
            yield node.lineno, 'say what is claimed: assert a < b, "the sentence"'

"""Tries the asserts of a `#| claim` cell on every seed."""

import ast
import numbers
import random
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy

from bookkit.run.borrowing import borrowed

SEEDS, NEEDED = 20, 18


@dataclass
class Tally:
    """How one assert fared. In a loop, it must hold on every pass."""

    line: int
    sentence: str
    verdicts: dict[int, bool] = field(default_factory=dict)
    operands: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))

    @property
    def held(self) -> int:
        return sum(self.verdicts.values())

    def note(self, position: int, value: object) -> object:
        if isinstance(value, numbers.Real):
            self.operands[position].append(float(value))
        return value

    def decide(self, seed: int, verdict: object) -> None:
        self.verdicts[seed] = self.verdicts.get(seed, True) and bool(verdict)

    def __str__(self) -> str:
        spreads = " against ".join(map(_spread, self.operands.values()))
        return f"{self.held}/{SEEDS} {self.sentence}  {spreads}".rstrip()


def _spread(values: list[float]) -> str:
    middle, low, high = statistics.median(values), min(values), max(values)
    return f"{middle:.4g}" + (f" ({low:.4g} to {high:.4g})" if low < high else "")


class _Tallied(ast.NodeTransformer):
    """Rewrites each assert, so that it is counted and stops nothing."""

    def __init__(self) -> None:
        self.tallies: list[Tally] = []

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        assert node.msg
        tally = ast.parse(f"__tallies__[{len(self.tallies)}]", mode="eval").body
        self.tallies.append(Tally(node.lineno - 1, ast.literal_eval(node.msg)))

        def call(method: str, *arguments: ast.expr) -> ast.expr:
            return ast.Call(ast.Attribute(tally, method, ast.Load()), [*arguments], [])

        if isinstance(test := node.test, ast.Compare):
            test.left, *test.comparators = (
                call("note", ast.Constant(position), operand)
                for position, operand in enumerate([test.left, *test.comparators])
            )
        decide = call("decide", ast.Name("__seed__", ast.Load()), test)
        return ast.copy_location(ast.Expr(decide), node)


def try_claims(code: str, filename: str, namespace: dict[str, Any]) -> list[Tally]:
    tree, rewriter = ast.parse(code), _Tallied()
    used = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    names = {node.id for node in used if isinstance(node.ctx, ast.Load)}
    program = compile(ast.fix_missing_locations(rewriter.visit(tree)), filename, "exec")
    for seed in range(SEEDS):
        with borrowed(namespace, names):
            random.seed(seed)
            numpy.random.seed(seed)  # noqa: NPY002
            namespace.update(seed=seed, __seed__=seed, __tallies__=rewriter.tallies)
            exec(program, namespace)
    return rewriter.tallies

"""Lends a page's variables to code that must leave no trace on the page."""

import contextlib
import copy
import random
from collections.abc import Iterator
from typing import Any

import numpy


@contextlib.contextmanager
def borrowed(namespace: dict[str, Any], names: set[str]) -> Iterator[None]:
    """The page's functions see what is assigned meanwhile, and later cells do not."""
    before = dict(namespace)
    generators = random.getstate(), numpy.random.get_state()  # noqa: NPY002
    for name in names & before.keys():  # a model may be refitted, or an array changed
        with contextlib.suppress(TypeError):  # a module
            namespace[name] = copy.deepcopy(before[name])
    yield
    namespace.clear()
    namespace.update(before)
    random.setstate(generators[0])
    numpy.random.set_state(generators[1])  # noqa: NPY002

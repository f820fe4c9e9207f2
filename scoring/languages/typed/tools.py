"""Tests of a test file's own helpers and fakes."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from scoring.facts.origin import HELPER, MAYBE_PRODUCT, PRODUCT
from scoring.facts.tests import TestFacts, Trait
from scoring.repository.modules import Definition
from scoring.syntax.queries import name_of, walk


def spare_tests_of_tools(tests: Sequence[TestFacts], other_users: Callable[[], Iterable[str]] = tuple) -> None:
    """A declaration that a file's tests of the product rely on, or the texts of other files, is no pasted copy."""
    idle = [test for test in tests if not test.origin & (MAYBE_PRODUCT | HELPER)]
    users = [*(test.site.text for test in tests if test.origin & PRODUCT), *other_users()] if idle else []
    for test in idle:
        if any(re.search(rf"\b{re.escape(name)}\b", text) for name in _tools_of(test) for text in users):
            test.origin |= HELPER
            test.traits.add(Trait.TAKES_FROM_OUTSIDE)


def _tools_of(test: TestFacts) -> Iterator[str]:
    bindings = test.site.module.bindings
    suite = bindings.get(test.suite[0]) if test.suite else None
    nested = suite.members if isinstance(suite, Definition) else {}
    for name in set(map(name_of, walk(test.site.node))) - {test.title}:
        if isinstance(bindings.get(name), Definition) or (name in nested and nested[name].is_class):
            yield name

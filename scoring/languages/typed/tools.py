"""Tests of a test file's own helpers, fakes and tables."""

import re
from collections.abc import Callable, Iterable, Sequence

from scoring.facts.events import Certainty, Effect
from scoring.facts.origin import HELPER, MAYBE_PRODUCT, PRODUCT
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts, Trait
from scoring.repository.modules import Definition, Module
from scoring.syntax.nodes import Literal
from scoring.syntax.queries import name_of, walk

_WORD = re.compile(r"\w+")


def spare_tests_of_tools(tests: Sequence[TestFacts], other_users: Callable[[], Iterable[str]] = tuple) -> None:
    """A declaration that a file's tests of the product rely on, or the texts of other files, is no pasted copy."""
    idle = [test for test in tests if not test.origin & (MAYBE_PRODUCT | HELPER) or test.only_builds_records]
    declared = _declarations(idle[0].site.module, {name for test in tests for name in test.suite[:1]}) if idle else {}
    used = {test: declared.keys() & map(name_of, walk(test.site.node)) for test in idle}
    if not any(names - {test.title} for test, names in used.items()):
        return
    judges = (one for one in tests if (one.origin & PRODUCT and one not in used) or Effect.READ_FILE in one.effects)
    users = (one.site.text for one in (*judges, *(one for one in tests if one.has(Trait.UNTRACED))))
    tools = _reached([*users, *other_users()], declared)
    for test, names in used.items():
        if (names & tools) - {test.title}:
            test.origin |= HELPER
            test.traits.add(Trait.TAKES_FROM_OUTSIDE)
            for noted in test.checks if test.own_logic else ():
                noted.certainty = None if noted.certainty is Certainty.WRITTEN else noted.certainty  # by the tool


def _declarations(module: Module, suites: set[str]) -> dict[str, Site]:
    """Those of a file, with what its suites' classes hold in place of them."""
    own = [one for one in module.bindings.values() if isinstance(one, Definition)]
    found = (member for one in own for member in (one.members.values() if one.name in suites else [one]))
    return {one.name: Site(module, one.statement) for one in found if one.statement and type(one.node) is not Literal}


def _reached(texts: list[str], declared: dict[str, Site]) -> set[str]:
    reached: set[str] = set()
    for text in texts:
        named = (declared.keys() & _WORD.findall(text)) - reached
        reached |= named
        texts += [declared[name].text for name in named]
    return reached

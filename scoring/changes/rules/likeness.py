"""How much of one test another holds, by the names, texts and title words that tell it from its neighbours."""

from collections import Counter
from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from math import log
from typing import NamedTuple

from scoring.changes.demands.terms import terms_of
from scoring.changes.marks import marks_of
from scoring.common.words import stems, word_set
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.syntax import nodes as n
from scoring.syntax.queries import last_name, walk

_FILLER = frozenset(
    stems("test should it a an the is are be to of for with when and if in on that not no as by from or correctly")
)
_OF_RUNNERS = word_set("expect assert it test self not resolves rejects mark parametrize each asyncio")


class Profile(NamedTuple):
    title: set[str]
    signs: set[str]  # what its own code and its tables spell out, less the names of variables and of assertions
    code: set[str]  # the names of what it reaches

    def meets(self, other: "Profile") -> bool:
        """They reach some of the same code, as far as can be told."""
        return not self.code or not other.code or not self.code.isdisjoint(other.code)


def profile(test: TestFacts, project: Project) -> Profile:
    def make() -> Profile:
        return Profile(set(stems(test.title)) - _FILLER, _signs(test, project), {one.top.name for one in test.reached})

    return project.remember(("profile", test), make)


def _signs(test: TestFacts, project: Project) -> set[str]:
    rows, function = terms_of(test, project).rows.values(), test.function
    found = marks_of(rows) | {str(value) for row in rows for value in row.literals()}
    found |= {value.name for check in test.checks for value in check.values if value.name[:1].isupper()}
    found.update(map(_sign, walk(*(function.decorators if function else ()), function or test.site.node)))
    return found - {check.matcher for check in test.checks} - _OF_RUNNERS - {"", test.docstring}


def sets_the_scene_of(test: TestFacts, other: TestFacts, project: Project) -> bool:
    """It spells out all that the other does outside its checks, which a mock or a helper may carry to the product."""
    body = other.function.body if other.function else ()
    written = (Site(other.site.module, node) for node in walk(*body) if type(node) is n.Literal)
    scene = (site.node for site in written if not any((one.anchor or one.site).holds(site) for one in other.checks))
    return set(map(_sign, scene)) - _OF_RUNNERS - {"", other.docstring} <= profile(test, project).signs


def _sign(node: n.Node) -> str:
    if type(node) is n.Literal:
        return str(node.value)
    if type(node) is n.Pair:
        return node.key
    return last_name(node.callee) if type(node) is n.Call else node.name if type(node) is n.Member else ""


class Weighted(dict[str, float]):
    """Signs whose weights add up to one."""

    def share_in(self, other: AbstractSet[str]) -> float:
        return sum(self[sign] for sign in self.keys() & other)


class Rarity:
    """A sign that few tests of a file have says much about one that has it."""

    def __init__(self, each: Iterable[set[str]]) -> None:
        sets = list(each)
        self._counts, self._total = Counter(sign for one in sets for sign in one), len(sets)

    def weigh(self, signs: Iterable[str]) -> Weighted:
        weights = {sign: log(1 + self._total / max(1, self._counts[sign])) ** 2 for sign in sorted(signs)}
        total = sum(weights.values())
        return Weighted({sign: weight / total for sign, weight in weights.items()})


def rarity_in(path: str, project: Project) -> tuple[Rarity, Rarity]:
    """Of the titles' words, and of the signs, among the tests of one file."""

    def count() -> tuple[Rarity, Rarity]:
        own = [profile(test, project) for test in project.tests(path)]
        return Rarity(one.title for one in own), Rarity(one.signs for one in own)

    return project.remember(("rarity", path), count)

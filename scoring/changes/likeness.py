"""How much of one test another holds, by the names, texts and title words that tell it from its neighbours."""

from collections import Counter
from collections.abc import Container, Sequence
from math import log

from scoring.changes.features import marks_of
from scoring.changes.terms import terms_of
from scoring.common.words import stems, word_set
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.syntax import nodes as n
from scoring.syntax.queries import last_name, walk

_FILLER = frozenset(stems("test should it a an the is are be to of for with when and if in on that correctly"))
_OF_RUNNERS = word_set("expect assert it test self not resolves rejects mark parametrize each asyncio")


def title_words(test: TestFacts) -> set[str]:
    return set(stems(test.title)) - _FILLER


def signs(test: TestFacts, project: Project) -> set[str]:
    """What its own code and its tables spell out, less the names of variables and of assertions."""

    def find() -> set[str]:
        found = marks_of(terms_of(test, project).rows.values())
        function = test.function
        for node in walk(*(function.decorators if function else ()), function or test.site.node):
            if type(node) is n.Literal:
                found.add(str(node.value))
            elif type(node) is n.Pair:
                found.add(node.key)
            elif type(node) is n.Member or type(node) is n.Call:
                found.add(last_name(node.callee if type(node) is n.Call else node))
        found |= {str(value) for row in terms_of(test, project).rows.values() for value in row.literals()}
        found |= {value.name for check in test.checks for value in check.values if value.name[:1].isupper()}
        return found - {check.matcher for check in test.checks} - _OF_RUNNERS - {"", test.docstring}

    return project.remember(("signs", test), find)


class Weights:
    """A sign that few tests of a file have says much about the one that has it."""

    def __init__(self, each: Sequence[set[str]]) -> None:
        self._counts, self._total = Counter(sign for one in each for sign in one), len(each)

    def share(self, own: set[str], other: Container[str]) -> float:
        """Of `own`, that `other` has too."""
        weights = {sign: log(1 + self._total / max(1, self._counts[sign])) ** 2 for sign in own}
        return sum(weight for sign, weight in weights.items() if sign in other) / (sum(weights.values()) or 1)

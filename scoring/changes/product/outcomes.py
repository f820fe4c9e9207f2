"""The outcomes that a test expects and that its code spells out: a text, a status or an error's class."""

from collections.abc import Iterable, Iterator

from scoring.changes.marks import tokens
from scoring.facts.events import Check, Relation
from scoring.facts.origin import OBSERVED, REAL
from scoring.facts.tests import TestFacts
from scoring.facts.values import Literal, Result, ancestry, chain
from scoring.repository.code import CodeFacts

_STATUSES = range(201, 600)  # 200 comes with no word of the code's
_SHORTEST, _SHORTEST_PART = 3, 5  # letters, of a whole text and of a part of one
_PADDING = " \t\n.,:;!?"


def spelt_out(test: TestFacts, code: Iterable[CodeFacts]) -> Iterator[str]:
    """In the code's own words, where it has only a part of a text."""
    checks = [check for check in test.real_checks if not check.negated and check.relation is not Relation.FAILS]
    wanted = [one for check in checks for one in _expected_by(check)]
    refusals = (check for check in checks if check.relation is Relation.RAISES)
    # Where it wants a message too, only that tells which error is meant.
    errors = set() if str in map(type, wanted) else {kind.name for check in refusals for kind in check.expected}
    for facts in code:
        yield from (name for name in sorted(errors) if facts.raises and name in facts.names)
        for written in facts.literals:
            if type(written) is int and test.is_black_box and written in _STATUSES and written in wanted:
                yield str(written)
            elif type(written) is str:
                texts = (one.strip(_PADDING) for one in wanted if type(one) is str)
                yield from filter(None, (_in_common(written.strip(_PADDING), text) for text in texts))


def _expected_by(check: Check) -> list[object]:
    queries = (link for link in chain(check.subject) if type(link) is Result and check.origin & OBSERVED)
    sought = (given for query in queries if "Text" in query.name for given in query.args)
    values = ancestry(*(value for value in (*check.expected, *sought) if not value.origin & REAL), limit=60)
    return [value.value for value in values if type(value) is Literal]


def _in_common(written: str, wanted: str) -> str:
    shorter, longer = sorted((written, wanted), key=len)
    letters = sum(map(str.isalpha, shorter))
    is_a_part = letters >= _SHORTEST_PART and f" {' '.join(tokens(shorter))} " in f" {' '.join(tokens(longer))} "
    return shorter if is_a_part or (shorter == longer and letters >= _SHORTEST) else ""

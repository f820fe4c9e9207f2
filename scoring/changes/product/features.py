"""Whether the product still has what a check, a row or a test that is gone was about.

Most of those go with their feature, in the same change or after it. So a loss is only claimed on evidence: all that it
looked for can be found in the code under test, and either that code is at rest or a word of its own still stands there.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from scoring.changes.comparison import Comparison
from scoring.changes.demands.order import Knowledge
from scoring.changes.demands.terms import Terms, terms_of
from scoring.changes.marks import (
    causes_of,
    marks_of,
    members_needed,
    options_in_title,
    routes_in,
    supplied,
    switches_in_title,
    texts_sought,
    tokens,
    worked_out,
)
from scoring.changes.product.cuts import GROWTH, REWORK, Cut
from scoring.changes.product.tested import Tested, Wording, whole_product
from scoring.changes.sides import differs
from scoring.common.classes import lazy
from scoring.common.words import stems
from scoring.facts.events import Check, Effect
from scoring.facts.origin import MOCK, RECORD
from scoring.facts.tests import TestFacts
from scoring.facts.values import Mock, Result, Value, chain
from scoring.repository.modules import Definition
from scoring.repository.results import plain_function
from scoring.syntax.nodes import Function

LARGE = 30  # lines cut from the whole product
NEARLY_ALL = 0.85  # of a text, or it may have been reworded
MOST_MARKS, MOST_NAMED = 200, 3
# Through these a test may come to a feature without naming it.
_INDIRECT = (Effect.RENDER, Effect.BROWSER, Effect.READ_FILE)


class Fate(Enum):
    WENT = auto()
    UNKNOWN = auto()
    SHAKEN = auto()  # its words remain, but the change cuts so much that it may have moved or ended all the same
    REMAINS = auto()


class Evidence(NamedTuple):
    fate: Fate
    witnesses: Sequence[str] = ()  # the phrases and members that were looked for, and that the code still has


class Features:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._sides = comparison, comparison.sides

    def fate(self, test: TestFacts, checks: Sequence[Check], values: Sequence[Value], staying: set[str]) -> Evidence:
        """Of what these checks and values were about. `staying` has the marks that their neighbours go on using."""
        marks = set().union(*(marks_of([value]) for value in values)) - staying
        members = {one.name: one for check in checks for one in members_needed(check) if one.name not in staying}
        signs = marks.union(members, *map(causes_of, checks))
        if self._went(signs, test) or self._is_reworked(test):
            return Evidence(Fate.WENT)
        named = (options_in_title(test) - staying) | switches_in_title(test) | routes_in(test)
        if not all(map(self._wording(test).has, named)):
            return Evidence(Fate.UNKNOWN)
        texts = {text for check in checks for text in texts_sought(check, test)} - staying if checks else marks
        return self._by_its_words(test, checks, texts, members)

    def _by_its_words(
        self, test: TestFacts, checks: Sequence[Check], texts: set[str], members: Mapping[str, Value]
    ) -> Evidence:
        """By which of the texts and members that it needs the code still has."""
        code, given = self._wording(test), supplied(test)
        found = {text: code.spells(text, given) for text in texts}
        needed = {name: one for name, one in members.items() if name.lower() not in given}
        found |= {name: bool(one.definition) or code.has(name) for name, one in needed.items()}
        absent = {mark for mark, is_there in found.items() if is_there is False} - worked_out(checks)
        around = code if test.is_black_box else self._tested(test).file_wording
        if checks and any(around.spells(mark, given) is False for mark in absent):
            return Evidence(Fate.WENT)
        whole = (mark for mark in found if found[mark] and (mark in members or code.spells(mark, given, NEARLY_ALL)))
        witnesses = [mark for mark in whole if not self._added.spells(mark, given)]
        telling = self._telling(test, witnesses, members)
        is_likely = bool(witnesses) or test.effects.isdisjoint(_INDIRECT)
        if not telling and not (is_likely and self._is_at_rest(test)):
            return Evidence(Fate.UNKNOWN)
        phrases = list(filter(code.has, _phrases_among(telling, checks, members)))
        feels_any_cut = not phrases and is_staged(test)
        is_shaken = _size(self._near(test)) >= REWORK or (feels_any_cut and self.is_sweeping)
        return Evidence(Fate.SHAKEN if is_shaken else Fate.REMAINS, phrases)

    def _telling(self, test: TestFacts, witnesses: Sequence[str], members: Collection[str]) -> list[str]:
        """One plain word may be there by chance, unless it names a member of what the code gives."""
        if not test.is_black_box:
            return [mark for mark in witnesses if len(stems(mark)) > 1 or (mark in members and len(mark) > 2)]
        # From outside, all of the product is its code under test.
        quoted = [mark for mark in witnesses if len(tokens(mark)) > 1]
        return [] if self._comparison.added else quoted or sorted(routes_in(test))

    def was_reworded(self, old: str, new: Sequence[str], test: TestFacts) -> bool:
        """The code under test may say the new texts where it said the old one. A number is no wording."""
        if any(word.isdigit() for word in set(tokens(old)).difference(*map(tokens, new))):
            return False
        code, given = self._wording(test), supplied(test)
        if any(cut.path for cut in self._near(test)):
            return not code.spells(old, given, NEARLY_ALL) or self.gain_of(old) < 0
        return code.spells(old, given, NEARLY_ALL) is False and any(code.spells(one, given) for one in new)

    @lazy
    def _added(self) -> Wording:
        return Wording(test.site.text for test in self._comparison.added)

    def _wording(self, test: TestFacts) -> Wording:
        return whole_product(test, self._sides.head) if test.is_black_box else self._tested(test).wording

    def _tested(self, test: TestFacts) -> Tested:
        reached = tuple(test.reached)
        return self._sides.base.remember(("tested", reached), lambda: Tested(reached, self._sides))

    @lazy
    def _cuts(self) -> list[Cut]:
        sides = self._sides
        sides.prefetch(sides.sources)
        old, new = sides.base.files.text, sides.head.files.text
        texts = [(one.old_path or "", old(one.old_path or ""), new(one.path or "")) for one in sides.sources]
        was, now = (Counter(line.strip() for one in texts for line in one[side].split("\n")) for side in (1, 2))
        went = was - now
        return [Cut(*one, went) for one in texts]

    def _near(self, test: TestFacts) -> list[Cut]:
        """The changed files that may hold the code under test."""
        files = self._tested(test).files if self._cuts and not test.is_black_box else None
        return [cut for cut in self._cuts if files is None or cut.path in files]

    def _went(self, marks: Collection[str], test: TestFacts) -> bool:
        """The change takes one of these out of the code under test."""
        near = self._near(test)
        return any(cut.had(mark) for mark in sorted(marks)[:MOST_MARKS] for cut in near)

    def _is_reworked(self, test: TestFacts) -> bool:
        """What it does can change by lines that are added as much as by lines that are cut."""
        near = self._near(test)
        own = (cut for cut in near if cut.path in self._tested(test).own_files)
        return (_size(near) >= REWORK or sum(cut.growth for cut in own) >= GROWTH) and bool(self.changed_code(test))

    @property
    def is_sweeping(self) -> bool:
        return _size(self._cuts) >= LARGE

    def _is_at_rest(self, test: TestFacts) -> bool:
        """Nothing says that what the code does has moved. A line or two of its own may be edited, as a slip is."""
        subjects, own_files = _subjects(test), self._tested(test).own_files
        # A rewrite may look like anything if the test is staged, or if its file is done over.
        is_open = is_staged(test) or self._comparison.reshuffles
        if not subjects or (is_open and any(subjects & _subjects(one) for one in self._comparison.added)):
            return False
        return all(cut.path in own_files for cut in self._near(test) if cut.path) and subjects.isdisjoint(self._moving)

    @lazy
    def _moving(self) -> set[str]:
        """The code whose tests now call it in another way or expect something else, as when they catch up with it."""
        comparison, base, head = self._comparison, self._sides.base, self._sides.head
        pairs = ((comparison.was[test], test) for test in comparison.fresh if test in comparison.was)
        edited = ((terms_of(old, base), terms_of(new, head)) for old, new in pairs if old.signal != new.signal)
        return {
            one for old, new in edited if _has_more(old, new) and _has_more(new, old) for one in _subjects(old.test)
        }

    def still_has(self, text: str, test: TestFacts) -> bool:
        return self._wording(test).has(text)

    def gain_of(self, text: str) -> int:
        """How much more often the product's files have it than they did."""
        return sum(cut.new.count(text) - cut.old.count(text) for cut in self._cuts)

    def lost_code(self, definitions: Iterable[Definition | None]) -> bool:
        return any(self._sides.successor(one) is None for one in definitions if one and one.module)

    def changes_its_type(self, check: Check) -> bool:
        """The function whose result it checks now declares another. Code that is only broken keeps its signature."""
        makers = (link.callee.definition for link in chain(check.subject) if type(link) is Result)
        old = next(filter(None, makers), None)
        was, now = (plain_function(one) for one in (old, old and self._sides.successor(old)))
        return bool(was and now and _declared_by(was) and _declared_by(now) != _declared_by(was))

    def changed_code(self, test: TestFacts) -> tuple[str, ...]:
        """The names of the code under test that the change alters, itself or in what it uses from its own file."""
        touched = (one for one in test.reached if one.file in self._sides.new_paths)
        changed = (one.full_name for one in touched if any(map(self._differs, Tested((one,), self._sides).parts)))
        return tuple(islice(changed, MOST_NAMED))

    def alters_the_product(self) -> bool:
        return bool(self._sides.sources)

    def _differs(self, old: Definition) -> bool:
        return (new := self._sides.successor(old)) is None or differs(old, new)


def is_staged(test: TestFacts) -> bool:
    """It renders, requests or mocks, where another test only calls its code and looks at the result."""
    return bool(test.effects or test.origin & (MOCK | RECORD))


def _declared_by(function: Function) -> Sequence[str]:
    return function.returns or function.code.result_type


def _size(cuts: Iterable[Cut]) -> int:
    return sum(len(cut.lines) for cut in cuts)


def _subjects(test: TestFacts) -> set[str]:
    return {one.top.name for one in test.reached if one.is_code or one.is_class}


def _has_more(terms: Terms, other: Terms) -> bool:
    return not all(map(Knowledge(other.demands(optional=True)).implies, terms.demands(optional=True)))


def _phrases_among(marks: Iterable[str], checks: Sequence[Check], members: Mapping[str, Value]) -> list[str]:
    """As against single words, and the names of code."""
    code_names = {name for name, one in members.items() if type(one) is Mock or one.definition}
    code_names |= {one.name for check in checks for one in check.expected}
    return [mark for mark in marks if mark not in code_names and len(stems(mark)) > 1]

"""Whether the product still has what a check, a row or a test that is gone was about.

Most of those go with their feature, in the same change or after it. So a loss is only claimed on evidence: all that it
looked for can be found in the code under test, and either that code is at rest or a word of its own still stands there.
"""

from collections.abc import Collection, Iterable, Sequence
from collections.abc import Set as AbstractSet
from itertools import islice, pairwise

from scoring.changes.comparison import Comparison
from scoring.changes.cuts import Cut
from scoring.changes.marks import causes_of, members_needed, supplied, texts_sought, tokens
from scoring.changes.order import Knowledge
from scoring.changes.sides import differs, text_of
from scoring.changes.terms import Terms, terms_of
from scoring.changes.tested import Tested, Wording
from scoring.common.classes import lazy
from scoring.common.words import stems
from scoring.facts.events import Check, Effect
from scoring.facts.origin import MOCK, RECORD
from scoring.facts.tests import TestFacts
from scoring.facts.values import Member, Result, Value
from scoring.repository.modules import Definition

LEAST_REWORK = 3  # lines
MOST_MARKS, MOST_WORDS, MOST_NAMED = 200, 40, 3
_ON_A_SCREEN = (Effect.RENDER, Effect.BROWSER)  # where a test may pass through a feature without naming it


class Features:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._sides = comparison, comparison.sides

    def remains(self, test: TestFacts, checks: Sequence[Check], marks: AbstractSet[str], staying: set[str]) -> bool:
        """`marks` are the names and texts of what is gone, and `staying` those that its neighbours go on using."""
        if self._was_reworked(test) or self.went({*marks - staying}.union(*map(causes_of, checks)), test):
            return False
        code, given = self._tested(test).wording, supplied(test)
        members = [link for check in checks for link in members_needed(check)]
        names = {link.name for link in members if len(link.name) > 2}
        texts = (text for check in checks for text in texts_sought(check, test)) if checks else marks
        found = {text: _is_in(text, code, given) for text in texts}
        found |= {one.name: None if one.name.lower() in given else self._has(one, code) for one in members}
        if checks and any(is_there is False and mark not in staying for mark, is_there in found.items()):
            return False
        witnesses = {mark for mark, is_there in found.items() if is_there and mark not in staying}
        witnesses = {mark for mark in witnesses if not _is_in(mark, self._added, given)}
        if any(mark in names or len(stems(mark)) > 1 for mark in witnesses):  # one plain word may be there by chance
            return True
        return self._is_at_rest(test) and (bool(witnesses) or test.effects.isdisjoint(_ON_A_SCREEN))

    @lazy
    def _added(self) -> Wording:
        return Wording(test.site.text for test in self._comparison.added)

    def _tested(self, test: TestFacts) -> Tested:
        reached = tuple(test.reached)
        return self._sides.base.remember(("tested", reached), lambda: Tested(reached, self._sides))

    @lazy
    def _cuts(self) -> list[Cut]:
        sides = self._sides
        sides.prefetch(sides.sources)
        old, new = sides.base.files.text, sides.head.files.text
        texts = [(one.old_path or "", old(one.old_path or ""), new(one.path or "")) for one in sides.sources]
        kept = {line.strip() for *_, text in texts for line in text.split("\n")}
        return [Cut(*one, kept) for one in texts]

    def _near(self, test: TestFacts) -> list[Cut]:
        """The changed files that may hold the code under test."""
        files = self._tested(test).files if self._cuts and not test.is_black_box else None
        return [cut for cut in self._cuts if files is None or cut.path in files]

    def went(self, marks: Collection[str], test: TestFacts) -> bool:
        """The change takes one of these out of the code under test."""
        near = self._near(test)
        return any(cut.had(mark) for mark in sorted(marks)[:MOST_MARKS] for cut in near)

    def _cut_from_its_own(self, test: TestFacts) -> set[str]:
        cuts = {cut.path: cut for cut in self._cuts}
        parts = (part for part in self._tested(test).parts if part.file in cuts)
        return {
            line
            for part in parts
            for line in map(str.strip, text_of(part).split("\n"))
            if line in cuts[part.file].lines
        }

    def _was_reworked(self, test: TestFacts) -> bool:
        """So much was cut from the code under test that what it still does cannot be told from its words."""
        return len(self._cut_from_its_own(test)) >= LEAST_REWORK

    def _is_at_rest(self, test: TestFacts) -> bool:
        """Nothing says that what the code does has moved. A line or two of its own may be edited, as a slip is."""
        tested, own = self._tested(test), self._cut_from_its_own(test)
        if not test.reached or not self._moving.isdisjoint(_subjects(test)):
            return False
        is_staged = bool(test.effects or test.origin & (MOCK | RECORD))  # so a rewrite of it may look like anything
        if is_staged and any(_subjects(test) & _subjects(other) for other in self._comparison.added):
            return False
        cut_lines = ((cut.path, *line) for cut in self._near(test) for line in cut.lines.items())
        return not any(outright if line in own else tested.may_run(path, line) for path, line, outright in cut_lines)

    @lazy
    def _moving(self) -> set[str]:
        """The code whose tests now call it in another way or expect something else, as when they catch up with it."""
        comparison, base, head = self._comparison, self._sides.base, self._sides.head
        pairs = ((comparison.was[test], test) for test in comparison.fresh if test in comparison.was)
        edited = ((terms_of(old, base), terms_of(new, head)) for old, new in pairs if old.signal != new.signal)
        return {
            one for old, new in edited if _has_more(old, new) and _has_more(new, old) for one in _subjects(old.test)
        }

    def _has(self, link: Value, code: Wording) -> bool:
        """An instance has only what its class and the bases of that give it."""
        made_by = link.base.instance_of if type(link) is Member and type(link.base) is Result else None
        classes = [now] if made_by and (now := self._sides.successor(made_by)) else []
        for one in classes:
            classes += [
                base for base in self._sides.head.bases(one) if isinstance(base, Definition) and base not in classes
            ]
        return bool(link.definition) or (Wording(map(text_of, classes)) if classes else code).has(link.name)

    def gained(self, text: str) -> bool:
        """The product's files have it more often than they did."""
        return sum(cut.new.count(text) - cut.old.count(text) for cut in self._cuts) > 0

    def lost_code(self, definitions: Iterable[Definition | None]) -> bool:
        return any(self._sides.successor(one) is None for one in definitions if one and one.module)

    def changed_code(self, test: TestFacts) -> tuple[str, ...]:
        """The names of the code under test that the change alters, itself or in what it uses from its own file."""
        touched = (one for one in test.reached if one.file in self._sides.new_paths)
        changed = (one.full_name for one in touched if any(map(self._differs, Tested((one,), self._sides).parts)))
        return tuple(islice(changed, MOST_NAMED))

    def _differs(self, old: Definition) -> bool:
        return (new := self._sides.successor(old)) is None or differs(old, new)


def _subjects(test: TestFacts) -> set[str]:
    return {one.top.name for one in test.reached if one.is_code or one.is_class}


def _has_more(terms: Terms, other: Terms) -> bool:
    return not all(map(Knowledge(other.demands(optional=True)).implies, terms.demands(optional=True)))


def _is_in(text: str, code: Wording, given: set[str]) -> bool | None:
    """Whether most of its words are, in pairs where it has them. None for one that is only numbers and given words."""
    every = tokens(text)[:MOST_WORDS]
    words = [word if not word[0].isdigit() and word not in given else "" for word in every]
    pieces = [" ".join(pair) for pair in pairwise(words) if all(pair)] or [word for word in words if len(word) > 2]
    if not pieces:
        return ((len(every) > 1 or text.isdigit()) and code.has(text)) or None
    return 2 * sum(map(code.has, pieces)) > len(pieces) - (len(pieces) > 2)

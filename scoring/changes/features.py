"""Whether what a check or a test was about has left the product, in this change or an earlier one."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, pairwise

from scoring.changes.cuts import TOKEN, Cut, tokens
from scoring.changes.sides import Sides, differs, text_of
from scoring.common.classes import lazy
from scoring.facts import values as v
from scoring.facts.events import Check, Relation
from scoring.facts.origin import OBSERVED, PRODUCT
from scoring.facts.tests import TestFacts
from scoring.repository.language import Located
from scoring.repository.modules import Definition
from scoring.syntax.nodes import Class, Marker

MOST_NEARBY = 40  # files
FOCUSED = 8  # files; all of a change this small is taken to be about the code under test
LEAST_REWORK = 3  # lines
MOST_MARKS, MOST_PIECES, MOST_NAMED = 200, 20, 3
_READS_A_MESSAGE = (Relation.RAISES, Relation.CALLED, Relation.OTHER)


def marks_of(values: Iterable[v.Value]) -> set[str]:
    """The names and texts in some values, by which the product's code for them may be recognised."""
    marks = set()
    for value in v.ancestry(*values, limit=150):
        if type(value) is v.Literal:
            marks.add(_text(value.value))
        elif type(value) is v.Collection:
            marks.update(value.entries)
        elif type(value) is v.Result:
            marks.update(value.keywords)
        elif type(value) is not v.External or value.name[:1].isupper():
            marks.add(value.name)
    return {mark for mark in marks if len(mark) > 2 and TOKEN.search(mark)}


def causes_of(check: Check) -> set[str]:
    """The words with which the product raises the error, or gives the warning, that a check expects."""
    if check.relation is Relation.RAISES:
        return {"raise", "throw", "panic"}
    return {"warn"} if re.search("warn|deprecat", check.matcher, re.I) else set()


def _text(value: object) -> str:
    if isinstance(value, Marker) and value.text.startswith("/"):
        return value.text[1:].rpartition("/")[0].replace("\\", "")
    return value if isinstance(value, str) else str(value) if type(value) is int else ""


class Features:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides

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
        if len(self._cuts) <= FOCUSED or not test.reached:
            return self._cuts
        now, near = self._sides.new_paths, {*self._nearby_paths(test), None}
        return [cut for cut in self._cuts if now.get(cut.path) in near]

    def went(self, marks: Collection[str], test: TestFacts) -> bool:
        """The change takes one of these out of the code under test, or altogether out of some other file."""
        near, own = self._near(test), {definition.file for definition in test.reached}
        return any(self._went(mark, near, own) for mark in sorted(marks)[:MOST_MARKS])

    def _went(self, mark: str, near: Iterable[Cut], own: Collection[str]) -> bool:
        if any(cut.had(mark) for cut in near):
            return True
        counts = [(cut.path, *cut.count(mark)) for cut in self._cuts]
        if not any(old for _, old, _ in counts):  # the product may put this text together
            pieces = mark.split()[:MOST_PIECES]
            words = [
                *(word for word in TOKEN.findall(mark)[:MOST_PIECES] if len(word) > 3),
                *map(" ".join, pairwise(pieces)),
            ]
            return any(old and not new for word in words for old, new in (cut.count(word) for cut in self._cuts))
        is_rarer = sum(new - old for _, old, new in counts) < 0
        return is_rarer and any(new == 0 or path in own for path, old, new in counts if new < old)

    def lost_words(self, stems: Collection[str], test: TestFacts) -> bool:
        return any(not cut.stems.isdisjoint(stems) for cut in self._near(test))

    def was_reworked(self, test: TestFacts) -> bool:
        """So much was cut from the code under test that what it still does cannot be told from its words."""
        own = {cut.path: cut for cut in self._cuts}
        parts = [part for one in test.reached if one.file in own for part in self._parts(one)]
        lines = {(part.file, line.strip()) for part in parts for line in text_of(part).split("\n")}
        return sum(line in own[path].lines for path, line in lines) >= LEAST_REWORK

    def gained(self, text: str) -> bool:
        """The product's files have it more often than they did."""
        return sum(cut.new.count(text) - cut.old.count(text) for cut in self._cuts) > 0

    def lost_code(self, definitions: Iterable[Definition]) -> bool:
        return any(self._sides.successor(one) is None for one in definitions if one.module)

    def changed_code(self, test: TestFacts) -> tuple[str, ...]:
        """The names of the code under test that the change alters, itself or in what it uses from its own file."""
        touched = (one for one in test.reached if one.file in self._sides.new_paths)
        changed = (one.full_name for one in touched if any(map(self._differs, self._parts(one))))
        return tuple(islice(changed, MOST_NAMED))

    def _differs(self, old: Definition) -> bool:
        return (new := self._sides.successor(old)) is None or differs(old, new)

    def _parts(self, old: Definition) -> list[Definition]:
        """It and what it names in its own file. A class stands for the members that it keeps."""
        if old.is_class:
            return [member for member in old.members.values() if self._sides.successor(member)]
        module, names = old.module, self._sides.base.code(old).names
        siblings = [*module.bindings.values(), *(old.owner.members.values() if old.owner else ())] if module else []
        return [
            old,
            *(one for one in siblings if isinstance(one, Definition) and one.name in names and not one.is_class),
        ]

    def is_stale(self, check: Check, test: TestFacts) -> bool:
        """It looks for a member, a call or a message of which the code under test has no trace."""
        if not test.reached or (test.is_black_box and check.origin & OBSERVED):
            return False
        inputs = marks_of(value for call in test.calls if call.callee.origin & PRODUCT for value in call.given)
        given, code = set(tokens(" ".join(inputs))), self._nearby(test)
        if any(name.lower() not in given and f" {name.lower()} " not in code for name in _own_names(check)):
            return True
        return any(_is_absent(text, code, given) for text in _messages(check, test))

    def _nearby(self, test: TestFacts) -> str:
        """The words of the code near a test, in order and in lower case."""
        head, paths = self._sides.head, self._nearby_paths(test)

        def gather() -> str:
            return f" {' '.join(tokens(' '.join(map(head.files.text, paths))))} "

        return head.remember(("nearby words", paths), gather)

    def _nearby_paths(self, test: TestFacts) -> tuple[str, ...]:
        """The files of the code under test, and those that they import."""
        head, new_paths = self._sides.head, self._sides.new_paths
        own = tuple(filter(None, dict.fromkeys(new_paths.get(one.file, one.file) for one in test.reached)))

        def gather() -> tuple[str, ...]:
            modules = filter(None, map(head.module, own))
            imported = (head.locate(module, one.module) for module in modules for one in module.imports)
            return tuple(dict.fromkeys([*own, *(one.path for one in imported if isinstance(one, Located))]))

        return head.remember(("nearby paths", own), gather)[:MOST_NEARBY]


def _own_names(check: Check) -> Iterator[str]:
    """The members that a check reads straight from a class of the product, or expects a call of."""
    for link in v.chain(check.subject):
        if type(link) is v.Member and link.key is None and link.definition is None:
            made_by = link.base.instance_of if type(link.base) is v.Result else link.base.definition
            if made_by is not None and type(made_by.node) is Class and not made_by.node.bases:
                yield link.name
        elif type(link) is v.Mock and link.parent and check.relation is Relation.CALLED and link.name.isidentifier():
            yield link.name


def _messages(check: Check, test: TestFacts) -> set[str]:
    """The texts that a check expects the product to raise, log or show."""
    if check.negated or not (check.relation in _READS_A_MESSAGE or check.origin & OBSERVED):
        patterns = (link for link in v.chain(check.subject) if type(link) is v.Literal and not check.negated)
        return {mark for mark in marks_of(patterns) if " " in mark}
    handed = [value for call in test.calls if call.site.node is check.site.node for value in call.keywords.values()]
    sought = check.subject.parts()[1:] if check.origin & OBSERVED else ()
    return {mark for mark in marks_of([*check.expected, *handed, *sought]) if " " in mark}


def _is_absent(text: str, code: str, given: Collection[str]) -> bool:
    """Most of its pairs of words are not in the code. Those with a word that the test supplies say nothing."""
    pairs = [pair for pair in pairwise(tokens(text)[:40]) if not any(word in given for word in pair)]
    return 2 * sum(f" {first} {second}" in code for first, second in pairs) < len(pairs)

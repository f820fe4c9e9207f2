"""Whether what a check or a test was about has left the product, in this change or an earlier one."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, pairwise

from scoring.changes.sides import Sides, differs
from scoring.common.classes import lazy
from scoring.common.words import stems
from scoring.facts import values as v
from scoring.facts.events import Check, Relation
from scoring.facts.origin import OBSERVED, PRODUCT
from scoring.facts.tests import TestFacts
from scoring.repository.language import Located
from scoring.repository.modules import Definition
from scoring.syntax.nodes import Class, Marker

MOST_NEARBY = 40  # files
FOCUSED = 8  # files; all of a change this small is taken to be about the code under test
LEAST_CUT = 6  # lines
MOST_MARKS, MOST_NAMED = 200, 3
_TOKEN = re.compile(r"\w+")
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
    return {mark for mark in marks if len(mark) > 2 and _TOKEN.search(mark)}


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
    def _texts(self) -> list[tuple[str, str, str]]:
        """Each changed file of the product: its old path, old text and new text."""
        sides = self._sides
        sides.prefetch(sides.sources)
        old, new = sides.base.files.text, sides.head.files.text
        return [(one.old_path or "", old(one.old_path or ""), new(one.path or "")) for one in sides.sources]

    @lazy
    def _counts(self) -> list[tuple[Counter[str], Counter[str]]]:
        return [(Counter(_TOKEN.findall(old)), Counter(_TOKEN.findall(new))) for _, old, new in self._texts]

    def went(self, marks: Collection[str], test: TestFacts) -> bool:
        """The change takes one of these out of the code under test, or altogether out of some other file."""
        return any(self._went(mark, test) for mark in sorted(marks)[:MOST_MARKS])

    def _went(self, mark: str, test: TestFacts) -> bool:
        if _TOKEN.fullmatch(mark):
            counts = [(old[mark], new[mark]) for old, new in self._counts]
        else:
            sought = mark.lower()
            counts = [(old.lower().count(sought), new.lower().count(sought)) for _, old, new in self._texts]
            if not any(old for old, _ in counts):  # the product puts this text together
                return any(self._vanished(word) for word in _TOKEN.findall(mark)[:30] if len(word) > 3)
        if sum(new - old for old, new in counts) >= 0:
            return any(
                re.search(rf"(?<!\w){re.escape(mark)}(?!\w)", cut) for cut in self._cut_near(test) if mark in cut
            )
        near = {definition.file for definition in test.reached}
        fewer = [(path, new) for (path, *_), (old, new) in zip(self._texts, counts, strict=True) if new < old]
        return any(new == 0 or path in near for path, new in fewer)

    def reworked(self, words: Collection[str], test: TestFacts) -> bool:
        """The lines that the change cuts from the code under test have one of these stems."""
        return any(not set(stems(cut)).isdisjoint(words) for cut in self._cut_near(test))

    def _cut_near(self, test: TestFacts) -> list[str]:
        is_wide = len(self._texts) > FOCUSED and test.reached and self._cuts
        near = self._nearby_paths(test) if is_wide else None
        return [cut for path, cut in self._cuts.items() if near is None or self._sides.new_paths.get(path) in near]

    @lazy
    def _cuts(self) -> dict[str, str]:
        """The lines that are gone from each file that lost many. What was done there is more than a slip."""
        kept = {line.strip() for *_, new in self._texts for line in new.split("\n")}
        lines = {path: _cut_lines(old, new, kept) for path, old, new in self._texts}
        return {path: "\n".join(cut) for path, cut in lines.items() if len(cut) >= LEAST_CUT}

    def _vanished(self, word: str) -> bool:
        return any(old[word] and not new[word] for old, new in self._counts)

    def gained(self, text: str) -> bool:
        """The product's files have it more often than they did."""
        return sum(new.count(text) - old.count(text) for _, old, new in self._texts) > 0

    def lost_code(self, definitions: Iterable[Definition]) -> bool:
        return any(self._sides.successor(one) is None for one in definitions if one.module)

    def changed_code(self, test: TestFacts) -> tuple[str, ...]:
        """The names of the code under test that the change alters, itself or in what it uses from its own file."""
        touched = (one for one in test.reached if one.file in self._sides.new_paths)
        return tuple(islice((one.full_name for one in touched if self._changed(one)), MOST_NAMED))

    def _changed(self, old: Definition) -> bool:
        module, names = old.module, self._sides.base.code(old).names
        siblings = [*module.bindings.values(), *(old.owner.members.values() if old.owner else ())] if module else []
        used = [old, *(one for one in siblings if isinstance(one, Definition) and one.name in names)]
        parts = [one for one in used if not one.is_class] or [old]
        return any((new := self._sides.successor(one)) is None or differs(one, new) for one in parts)

    def is_stale(self, check: Check, test: TestFacts) -> bool:
        """It looks for a member, a call or a message of which the code under test has no trace."""
        if not test.reached or (test.is_black_box and check.origin & OBSERVED):
            return False
        inputs = marks_of(value for call in test.calls if call.callee.origin & PRODUCT for value in call.given)
        given, code = set(_TOKEN.findall(" ".join(inputs).lower())), self._nearby(test)
        if any(name.lower() not in given and f" {name.lower()} " not in code for name in _own_names(check)):
            return True
        return any(_is_absent(text, code, given) for text in _messages(check, test))

    def _nearby(self, test: TestFacts) -> str:
        """The words of the code near a test, in order and in lower case."""
        head, paths = self._sides.head, self._nearby_paths(test)

        def gather() -> str:
            return f" {' '.join(_TOKEN.findall(' '.join(map(head.files.text, paths)).lower()))} "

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


def _cut_lines(old: str, new: str, kept: Collection[str]) -> list[str]:
    """A line that moved, or only gained words, is not cut."""
    lines = old.split("\n")
    added = [set(_TOKEN.findall(line)) for line in sorted(set(new.split("\n")) - set(lines))[:MOST_MARKS]]
    gone = ((line, set(_TOKEN.findall(line))) for line in lines if line.strip() not in kept)
    return [line for line, words in gone if words and not any(map(words.issubset, added))]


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
        return set()
    handed = [value for call in test.calls if call.site.node is check.site.node for value in call.keywords.values()]
    sought = check.subject.parts()[1:] if check.origin & OBSERVED else ()
    return {mark for mark in marks_of([*check.expected, *handed, *sought]) if " " in mark}


def _is_absent(text: str, code: str, given: Collection[str]) -> bool:
    """Most of its pairs of words are not in the code. Those with a word that the test supplies say nothing."""
    pairs = [pair for pair in pairwise(_TOKEN.findall(text.lower())[:40]) if not any(word in given for word in pair)]
    return 2 * sum(f" {first} {second}" in code for first, second in pairs) < len(pairs)

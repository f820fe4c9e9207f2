"""Whether what a check or a test was about has left the product, in this change or an earlier one."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from scoring.changes.search import words_in
from scoring.changes.sides import Sides, differs
from scoring.common.classes import lazy
from scoring.facts import values as v
from scoring.facts.events import Check, Relation
from scoring.facts.origin import OBSERVED, PRODUCT
from scoring.facts.tests import TestFacts
from scoring.repository.language import Located
from scoring.repository.modules import Definition
from scoring.syntax.nodes import Marker

MOST_NEARBY = 40  # files
_TOKEN = re.compile(r"\w+")
_PROSE_WORD = re.compile(r"[^\W\d_]{4,}")
_READS_A_MESSAGE = (Relation.RAISES, Relation.FINDS, Relation.CONTAINS, Relation.MATCHES, Relation.OTHER)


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
        near = {definition.file for definition in test.reached}
        return any(self._went(mark, near) for mark in marks)

    def _went(self, mark: str, near: Collection[str]) -> bool:
        if _TOKEN.fullmatch(mark):
            counts = [(old[mark], new[mark]) for old, new in self._counts]
        else:
            sought = mark.lower()
            counts = [(old.lower().count(sought), new.lower().count(sought)) for _, old, new in self._texts]
            if not any(old for old, _ in counts):  # the product puts this text together
                return any(self._went(word, ()) for word in _TOKEN.findall(mark)[:30] if len(word) > 3)
        fewer = (
            new == 0 or path in near for (path, _, _), (old, new) in zip(self._texts, counts, strict=True) if new < old
        )
        return any(fewer) and sum(new - old for old, new in counts) < 0

    def lost_code(self, definitions: Iterable[Definition]) -> bool:
        return any(self._sides.successor(one) is None for one in definitions if one.module)

    def changed_code(self, test: TestFacts) -> tuple[str, ...]:
        """The names of the code under test that the change alters, itself or in what it uses from its own file."""
        return tuple(one.full_name for one in test.reached if one.file in self._sides.new_paths and self._changed(one))[
            :3
        ]

    def _changed(self, old: Definition) -> bool:
        module, names = old.module, self._sides.base.code(old).names
        siblings = [*module.bindings.values(), *(old.owner.members.values() if old.owner else ())] if module else []
        used = [old, *(one for one in siblings if isinstance(one, Definition) and one.name in names)]
        parts = [one for one in used if not one.is_class] or [old]
        return any((new := self._sides.successor(one)) is None or differs(one, new) for one in parts)

    def is_stale(self, check: Check, test: TestFacts) -> bool:
        """It looks for a field, a call or a message of which the code under test has no trace."""
        if not test.reached or (test.is_black_box and check.origin & OBSERVED):
            return False
        known, given = (
            self._nearby_words(test),
            marks_of(value for call in test.calls for value in call.given if call.callee.origin & PRODUCT),
        )
        if any(name not in known and name not in given for name in _own_names(check)):
            return True
        known_or_given = " ".join((*known, *given)).lower()
        sought = [*check.expected, *(check.subject.parts()[1:] if check.origin & OBSERVED else ())]
        for text in marks_of(sought) if check.relation in (*_READS_A_MESSAGE, Relation.CALLED) else ():
            words = _PROSE_WORD.findall(text.lower()) if " " in text else []
            if 2 * sum(word in known_or_given for word in words) < len(words):
                return True
        return False

    def _nearby_words(self, test: TestFacts) -> frozenset[str]:
        head, new_paths = self._sides.head, self._sides.new_paths
        own = tuple(filter(None, dict.fromkeys(new_paths.get(one.file, one.file) for one in test.reached)))

        def gather() -> frozenset[str]:
            modules = filter(None, map(head.module, own))
            imported = (head.locate(module, one.module) for module in modules for one in module.imports)
            paths = dict.fromkeys([*own, *(one.path for one in imported if isinstance(one, Located))])
            return frozenset().union(*(words_in(head, path) for path in list(paths)[:MOST_NEARBY]))

        return head.remember(("nearby words", own), gather)


def _own_names(check: Check) -> Iterator[str]:
    """The members that a check reads straight from the product's class or module, or expects a call of."""
    for link in v.chain(check.subject):
        if type(link) is v.Member and link.key is None and link.definition is None:
            holder = link.base
            made_by = holder.instance_of if type(holder) is v.Result else holder.definition
            if made_by is not None and made_by.is_class and not getattr(made_by.node, "bases", None):
                yield link.name
        elif type(link) is v.Mock and link.parent and check.relation is Relation.CALLED:
            yield link.name

"""The names and texts in a test, by which the product's code for them may be recognised."""

import re
from collections.abc import Iterable, Iterator

from scoring.common.words import holds, stems, word_set
from scoring.facts import values as v
from scoring.facts.events import BLACK_BOX, EQUALITIES, Call, Check, Relation
from scoring.facts.origin import OBSERVED, REAL, RECORD
from scoring.facts.tests import TestFacts
from scoring.syntax.nodes import Marker
from scoring.syntax.operators import Operator
from scoring.syntax.queries import keywords_of
from scoring.tracing.values import Closure

_TOKEN = re.compile(r"\w+")
_SWITCH = re.compile(r"(?<![\w-])--[a-z][\w-]+|\b[A-Z]+(?:_[A-Z0-9]+)+\b")
# What texts, lists, maps, promises and errors have without the product's saying so.
_OF_THE_LANGUAGE = {*dir(str), *dir(list), *dir(dict), *dir(set), "value", "args", "kwargs", "message"} | word_set(
    "length size map filter some every includes indexOf slice trim match at has then catch forEach toString json text"
    " toLowerCase toUpperCase startsWith endsWith getMessage getCause getClass isEmpty Error"
)


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def marks_of(values: Iterable[v.Value]) -> set[str]:
    marks = set()
    for value in v.ancestry(*values, limit=150):
        if type(value) is v.Literal:
            marks.add(_text(value.value))
        elif type(value) is v.Collection:
            marks.update(value.entries)
        elif type(value) is v.Result:
            marks.update(value.keywords)
        elif type(value) is not v.External or value.name[:1].isupper():
            marks.add(value.name.removesuffix("()"))
    return {mark for mark in marks if len(mark) > 2 and _TOKEN.search(mark)}


def _text(value: object) -> str:
    if isinstance(value, Marker) and value.text.startswith("/"):
        return re.sub(r"\\[a-z]", " ", value.text[1:].rpartition("/")[0]).replace("\\", "")
    return value if isinstance(value, str) else str(value) if type(value) is int else ""


def values_in(test: TestFacts) -> list[v.Value]:
    """All that its body calls and checks."""
    called = (value for call in test.body_calls for value in (call.callee, *call.given))
    return [*called, *(value for check in test.real_checks for value in check.values)]


def marks_in(test: TestFacts) -> set[str]:
    return set().union(*(marks_of([value]) for value in values_in(test)))


def options_in_title(test: TestFacts) -> set[str]:
    """The keys and keywords that it hands to the product, and says that it is about."""
    calls = [call for call in test.body_calls if call.definition]
    maps = (one.entries for call in calls for one in call.args if type(one) is v.Collection)
    keys = set[str]().union(*maps, *(call.keywords for call in calls))
    return {key for key in keys if len(stems(key)) > 1 and holds(stems(test.title), stems(key))}


def switches_in_title(test: TestFacts) -> set[str]:
    """The flags and environment variables that its title names."""
    return set(_SWITCH.findall(test.title)) if " " in test.title else set()


def routes_in(test: TestFacts) -> set[str]:
    """The words of the paths that it requests."""
    given = (part for call in test.body_calls if call.effect in BLACK_BOX for part in v.ancestry(*call.args[:1]))
    texts = (_text(part.value) for part in given if type(part) is v.Literal)
    return {word for text in texts if text.startswith("/") for word in tokens(text.partition("?")[0]) if word.isalpha()}


def worked_out(checks: Iterable[Check]) -> set[str]:
    """The short results that they expect, which the product may compute without spelling them out."""
    exact = (value for check in checks if check.relation in EQUALITIES for value in check.expected)
    results = (part for value in exact for part in v.ancestry(value) if type(part) is v.Literal)
    return {mark for mark in marks_of(results) if sum(map(str.isalpha, tokens(mark))) < 3}


def causes_of(check: Check) -> set[str]:
    """The words with which the product raises the error, or gives the warning, that a check expects."""
    if check.relation is Relation.RAISES:
        return {"raise", "throw", "panic"}
    return {"warn"} if re.search("warn|deprecat", check.matcher, re.I) else set()


def supplied(test: TestFacts) -> set[str]:
    """The words that a test hands to the product, and may therefore get back."""

    def is_a_step(call: Call) -> bool:
        is_checking = call.callee.origin & OBSERVED or any(check.site.holds(call.site) for check in test.checks)
        is_a_check = any(check.site.node is call.site.node and check.expected for check in test.checks)
        return not is_a_check and bool(call.definition or call.effect in BLACK_BOX or not is_checking)

    given = [value for call in filter(is_a_step, test.calls) for value in call.given]
    given += [*(stub.told for stub in test.stubs), *(write.value for write in test.writes)]
    return {word for value in given for mark in marks_of([value]) for word in tokens(mark)}


def members_needed(check: Check) -> Iterator[v.Value]:
    """Those that the product must have, or call, for a check to pass."""
    for link in v.chain(check.subject):
        if type(link) is v.Mock:
            is_named = (link.parent or link.patch) and link.name.isidentifier()
            yield from [link] if is_named and check.relation is Relation.CALLED else ()
        elif link.definition:
            yield link
        elif type(link) is v.Member and link.name.isidentifier() and link.name not in _OF_THE_LANGUAGE:
            is_the_products = link.base.origin & REAL and not link.origin & RECORD
            yield from [link] if is_the_products and (link.key or not link.package) else ()
    yield from (value for value in check.expected if value.definition)


def texts_sought(check: Check, test: TestFacts) -> set[str]:
    """Those that a check expects the product to give, raise, log or show."""
    if check.relation is Relation.FAILS:
        return _searched_for(check.guards[-1].condition) if check.guards else set()
    if check.negated and check.relation is not Relation.NULL:
        return set()
    handed = [value for call in test.calls if call.site.node is check.site.node for value in call.keywords.values()]
    is_a_query = check.origin & OBSERVED and type(check.subject) is v.Result and "Role" not in check.subject.name
    sought = [*check.expected, *handed, *(check.subject.parts()[1:] if is_a_query else ())]
    patterns: list[v.Value] = [link for link in v.chain(check.subject) if type(link) is v.Literal]
    patterns += [v.Literal(text) for picker in _pickers(check) for text in picker.literals() if type(text) is str]
    patterns += [part for part in v.ancestry(check.subject) if _SWITCH.fullmatch(v.string_of(part) or "")]
    written = (value for value in (*sought, *patterns) if not value.origin & REAL or not value.parts())
    return marks_of(written) | (keywords_of(check.site.node).keys() if check.relation is Relation.CALLED else set())


def texts_sought_by(test: TestFacts) -> set[str]:
    return {text for check in test.real_checks for text in texts_sought(check, test)}


def _pickers(check: Check) -> list[v.Value]:
    """As in `items.some((item) => item.name === "rye")`."""
    searches = (link for link in v.chain(check.subject) if type(link) is v.Result and not link.callee.definition)
    return [given for search in searches for given in search.args if type(given) is Closure]


def _searched_for(condition: v.Value) -> set[str]:
    """The text in `if !strings.Contains(got, "text")`, which fails the test."""
    denied = condition.parts()[0] if v.is_computed_by(condition, Operator.NOT) else v.Value()
    return marks_of(one for one in denied.parts() if type(one) is v.Literal)

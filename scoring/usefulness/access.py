"""Signs that a test is about who may do what, where no status says so."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from scoring.common.words import stems
from scoring.facts.events import Check, Effect, Relation
from scoring.facts.values import Collection, Member, string_of
from scoring.report.prose import Prose, say
from scoring.syntax import nodes as n
from scoring.syntax.queries import keywords_of, walk
from scoring.usefulness import vocabulary as v
from scoring.usefulness.aim import is_entrance
from scoring.usefulness.endpoints import address_in, labels_of, pattern_of, texts_in
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.expectation import Outcome, finds_nothing

_NUMBERED = r"(.*?[A-Za-z])_?(?:\d|(?<=[a-z])[AB]|(?<=_)[ab]|_?[Oo]ne|_?[Tt]wo)"


def kept_out(exercise: Exercise) -> Prose | None:
    if not exercise.is_black_box:
        return _isolation(exercise)
    return _isolation(exercise) or _sent_to_sign_in(exercise) or _told_no(exercise) or _withheld_secret(exercise)


def _isolation(exercise: Exercise) -> Prose | None:
    """Many services answer 404, or leave a row out, rather than admit that another account's data exists."""
    expected = exercise.expectation
    fails = expected.outcome is not Outcome.SUCCESS or 404 in expected.statuses
    if not (fails or any(map(finds_nothing, exercise.checks))) or exercise.is_about_an_interface:
        return None
    if not (exercise.is_black_box or exercise.has_real_data):
        return None
    if other := _another_account(exercise):
        return say("it proves that one account is kept from another's data ({})", other)
    if 404 in expected.statuses and not v.ABSENT.within(exercise.test.title) and (state := _concealment(exercise)):
        return say("it proves that what is not public cannot be fetched ({})", state)
    return None


def _concealment(exercise: Exercise) -> str | None:
    """A state such as `draft=True` or `"private"` that the test gives to something, and that its names speak of."""
    test = exercise.test
    if not any(map(v.CONCEALED.within, (test.title, *test.suite, test.file.rpartition("/")[2]))):
        return None
    return next((word for node in _written(exercise) for word in _words_of(node) if v.CONCEALED.within(word)), None)


def _words_of(node: n.Node) -> Iterable[str]:
    if type(node) is n.Call:
        return keywords_of(node)
    if type(node) is n.Pair:
        return [node.key]
    if type(node) is n.Literal:
        return [node.value] if isinstance(node.value, str) and node.value.isidentifier() else []
    return [node.name] if isinstance(node, n.Name | n.Member) else []


def _another_account(exercise: Exercise) -> str | None:
    """By the test's own variables and fixtures, such as `other_user`, or `team1` beside `team2`."""
    text = exercise.test.site.text
    nodes = _written(exercise) if v.ACCOUNTS.may_be_in(text) or v.OUTSIDERS.may_be_in(text) else ()
    names = [name for name in {node.name for node in nodes if isinstance(node, n.Name | n.Member)} if _is_account(name)]
    numbered: dict[str, str] = {}
    for name in sorted(names):
        if v.OUTSIDERS.within(name) or (v.OTHERS.within(name) and len(stems(name)) <= 4):
            return name
        if (found := re.fullmatch(_NUMBERED, name)) and numbered.setdefault(found[1], name) != name:
            return name
    return None


def _written(exercise: Exercise) -> Iterator[n.Node]:
    """The test's own code, without its title. A helper that was followed leaves no call behind, but stands here."""
    function = exercise.test.function
    return walk(*function.children()) if function else iter(())


@lru_cache(maxsize=10_000)
def _is_account(name: str) -> bool:
    return v.ACCOUNTS.within(re.sub(r"\d", "_", name)) or v.OUTSIDERS.within(name)


def _sent_to_sign_in(exercise: Exercise) -> Prose | None:
    if not exercise.requests or any(is_entrance(str(request.endpoint)) for request in exercise.requests):
        return None
    if any(map(is_entrance, exercise.actions)) or len(exercise.actions) > 1:
        return None
    expected = (value for check in exercise.checks if not check.negated for value in check.expected[:1])
    for value in expected:
        address = address_in(value)
        place = str(address) if address else pattern_of(value) or ""
        # A pattern is as often a button's label, so it has to hold a route's slash.
        if v.SIGN_IN_PAGES.within(" ".join(address.words[-1:]) if address else place.partition("\\/")[2]):
            return say("it proves that a visitor is sent to {} instead", place)
    return None


def _told_no(exercise: Exercise) -> Prose | None:
    if not any(map(exercise.test.site.text.lower().__contains__, v.DENIAL_SIGNS)):
        return None
    checks = (check for check in exercise.checks if not check.negated)
    said = next((text for check in checks for text in labels_of(*check.values) if v.DENIALS.within(text[:200])), None)
    return say("it proves that access is refused ({})", said[:80]) if said else None


def _withheld_secret(exercise: Exercise) -> Prose | None:
    absent = (name for check in exercise.checks if check.negated and exercise.requests for name in _absent(check))
    secret = next((name for name in absent if v.SECRET_FIELDS.within(name)), None)
    return say("it proves that {} is not given out", secret) if secret else None


def _absent(check: Check) -> Iterator[str]:
    if check.relation is Relation.DEFINED and isinstance(check.subject, Member):
        yield check.subject.name
    elif check.relation in (Relation.HAS_MEMBER, Relation.CONTAINS):
        yield from (text for value in check.expected[:1] if (text := string_of(value)) and " " not in text)


def sent_fields(exercise: Exercise) -> list[str]:
    """The keys of what its requests carry, those that it builds for a handler included."""
    first = exercise.requests[0].call.order if exercise.requests else 0
    calls = [call for call in exercise.written if v.SENDS.within(call.callee.name) and call.order >= first]
    calls += [request.call for request in exercise.requests]
    if not calls:
        return []
    bodies = [value.entries for call in calls for value in call.args if isinstance(value, Collection)]
    bodies += [{key: call.keywords[key] for key in v.BODY_KEYS if key in call.keywords} for call in calls]
    bodies += [
        inner.entries for body in bodies for key in v.BODY_KEYS if isinstance(inner := body.get(key), Collection)
    ]
    return [key for body in bodies for key in body]


def rules_file(exercise: Exercise) -> str | None:
    """The file of access rules that the test loads into an emulator or a policy engine."""
    if Effect.READ_FILE not in exercise.test.effects:
        return None
    read = (value for call in exercise.test.calls if call.effect is Effect.READ_FILE for value in call.args)
    return next((path for path in texts_in(*read) if path.endswith(v.RULES_FILES)), None)

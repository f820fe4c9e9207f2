"""It stores a value and reads it back through code with no logic."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile

from scoring.facts.events import Call, Check, Phase, Relation
from scoring.facts.origin import REAL
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Member, Own, Result, Value, chain, class_of
from scoring.report import Axis, Finding, Verdict
from scoring.report.prose import say
from scoring.report.scores import Bearing
from scoring.repository.modules import Definition
from scoring.repository.storage import fields_filled, storage
from scoring.syntax.nodes import SETTER
from scoring.worthiness.declarations import advised_if_promised, is_reworked
from scoring.worthiness.intent import IS_ACCEPTED, TAKEN_AS_GIVEN, Phrases, is_named_after, pins_a_type
from scoring.worthiness.queries import to_product
from scoring.worthiness.restating import READS_BACK, is_expected, restated
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, advised_if, finding

Fields = dict[str, Value]


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks = test.real_checks
    if test.is_black_box or not any(one.relation in READS_BACK and not one.negated for one in checks):
        return
    is_plain = checks[0].relation in READS_BACK and not _says(IS_ACCEPTED, test)
    proved = (_through_object(test, context.project) or _through_hook(test)) if is_plain else None
    found = proved or _as_made(test, context.project) or _through_store(test, context.project)
    if found and not is_reworked(found, context.project):
        reason = say(
            "It hands {} a value and reads the same value back, and no logic lies between the two. Delete it, or "
            "test code that uses the value.",
            found.name,
        )
        is_bare = test.idioms.is_record(found, context.project) and not context.project.bases(found)
        is_sure = proved or (is_bare and is_plain and not _says(TAKEN_AS_GIVEN, test))
        deletion = advised_if_promised(finding(test, checks[0], reason, proposes=Verdict.DELETE), test, context.project)
        yield advised_if(not is_sure or _may_be_meant(test), deletion)


def _may_be_meant(test: TestFacts) -> bool:
    """An accessor that is written out can name the wrong field, and a compiler checks the type of what is stored."""
    called = (call.definition for call in test.calls if call.phase is Phase.BODY or fields_filled(call.definition))
    return any(one and one.is_code and test.idioms.may_deserve_a_test(one) for one in called) or pins_a_type(test)


def _says(phrases: Phrases, test: TestFacts) -> bool:
    return phrases.within(test.title) or phrases.within(test.docstring)


def _as_made(test: TestFacts, project: Project) -> Definition | None:
    """Through a constructor that does more, or has a base."""
    found = restated(test, project)
    if not found or not all(one.is_given for one in found):
        return None
    cls, code = found[0].of, project.code(found[0].of)
    may_decide = (
        code.raises or code.branches or project.bases(cls) or any(map(test.idioms.checks_fields, cls.members.values()))
    )
    return None if may_decide and (_says(IS_ACCEPTED, test) or _says(TAKEN_AS_GIVEN, test)) else cls


def _read_from(value: Value) -> Member | None:
    """`made.field`, or the method of `made.getter()`."""
    read = value.callee if type(value) is Result else value
    return read if type(read) is Member and read.key is None else None


def _through_object(test: TestFacts, project: Project) -> Definition | None:
    results = (link for link in chain(test.real_checks[0].subject) if type(link) is Result)
    made = next((one for one in results if one.instance_of or _is_from_a_builder(one, test)), None)
    if made is None or type(made.callee) is not Own or (cls := class_of(made, project)) is None:
        return None
    if not test.idioms.is_plain_class(cls, project) or (later := _stored_later(cls, made, test, project)) is None:
        return None
    fields = (
        _constructed(cls, made, test, project) if made.instance_of else _built(made.callee.definition, made, project)
    )
    if fields is None:
        return None
    for one in dropwhile(lambda check: not made.instance_of and _only_wants(made, check), test.real_checks):
        held = fields | {name: value for order, name, value in later if order < one.order}
        if not is_expected(one, held.get(_field_read(one.subject, made) or "")) and not _looks_into(one, held, made):
            return None
    return cls


def _is_from_a_builder(made: Result, test: TestFacts) -> bool:
    """A function that is only a struct's literal, as Go has in place of a constructor."""
    builder = made.callee.definition
    is_checked_here = all(check.direct for check in test.real_checks)  # else the helper may be what is tested
    return bool(builder and test.idioms.may_deserve_a_test(builder) and fields_filled(builder) and is_checked_here)


def _built(builder: Definition, made: Result, project: Project) -> Fields:
    filled, given = fields_filled(builder), zip(project.code(builder).parameters, made.args, strict=False)
    return {filled[name]: value for name, value in given if name in filled}


def _only_wants(made: Result, check: Check) -> bool:
    return check.subject is made and check.relation is Relation.NULL and check.negated


def _looks_into(check: Check, held: Fields, made: Result) -> bool:
    """It asks for a part of what was stored, its length or its sign, which says as little."""
    links = list(takewhile(lambda link: link is not made, chain(check.subject)))
    if not links or any(type(link) is Result for link in links) or any(value.origin for value in check.expected):
        return False
    stored = held.get(_field_read(links[-1], made) or "")
    is_whole = len(links) == 1 and check.relation in READS_BACK and not check.negated
    return stored is not None and not stored.origin & REAL and not is_whole


def _stored_later(
    cls: Definition, made: Result, test: TestFacts, project: Project
) -> list[tuple[int, str, Value]] | None:
    """When, where and what; None when anything with logic happens to the object."""
    if any(made in call.given for call in test.calls if call.order > made.order):
        return None
    stores = []
    for call in to_product(test.calls):
        if call.order > made.order:
            if (stored := _stored_by(call, made, project)) is None:
                return None
            stores += [(call.order, name, value) for name, value in stored.items()]
    for write in test.writes:
        if write.holder is made:
            if (name := _field_written(cls, write.name, project)) is None:
                return None
            stores.append((write.order, name, write.value))
        elif made in chain(write.holder):
            return None
    return sorted(stores, key=lambda store: store[0])


def _field_written(cls: Definition, name: str, project: Project) -> str | None:
    """None when a setter has logic."""
    if setter := project.member(cls, SETTER + name):
        kept = storage(setter)
        return next(iter(kept.stores.values()), None) if kept.only_stores else None
    return None if _is_code(project.member(cls, name)) else name


def _stored_by(call: Call, made: Result, project: Project) -> Fields | None:
    """None unless it is an accessor of that object."""
    if type(call.callee) is not Member or call.callee.base is not made or call.definition is None:
        return None
    kept = storage(call.definition)
    given = dict(zip(project.code(call.definition).parameters, call.args, strict=False)) | call.keywords
    is_accessor = kept.only_stores or kept.returns_field is not None
    return {kept.stores[name]: value for name, value in given.items() if name in kept.stores} if is_accessor else None


def _constructed(cls: Definition, made: Result, test: TestFacts, project: Project) -> Fields | None:
    """The fields that construction fills with its arguments; None when it has checks that the test may be about."""
    if constructor := cls.members.get(test.site.module.language.constructors[0]):
        return _by_constructor(constructor.taking(len(made.args)), made, test, project)
    plain = test.idioms.plain_fields(cls, project)
    declared = (name for name, member in cls.members.items() if not member.is_function)
    given = dict(zip(declared, made.args, strict=False)) | made.keywords
    if plain is None or any(is_named_after(test, name) for name in given if name not in plain):
        return None
    return {name: value for name, value in given.items() if name in plain}


def _by_constructor(constructor: Definition, made: Result, test: TestFacts, project: Project) -> Fields | None:
    code, members = project.code(constructor), constructor.top.members
    given = dict(zip(code.parameters, made.args, strict=False)) | made.keywords
    checked = {name for branch in code.exits for name in branch.names} & given.keys()
    if (
        code.asserts
        or any(call.startswith("self.") for call in code.calls)
        or any(is_named_after(test, n) for n in checked)
    ):
        return None
    stores = {name: field for name, field in storage(constructor).stores.items() if SETTER + field not in members}
    return {stores[name]: value for name, value in given.items() if name in stores}


def _field_read(value: Value, made: Result) -> str | None:
    read = _read_from(value)
    if read is None or read.base is not made:
        return None
    returned = storage(read.definition).returns_field if read.definition else None
    return returned if _is_code(read.definition) or read is not value else read.name


def _is_code(member: Definition | None) -> bool:
    return member is not None and member.is_code


def _through_hook(test: TestFacts) -> Definition | None:
    if test.idioms.state_read(test.real_checks[0].subject) is None:
        return None
    calls = to_product(test.calls)
    hook = calls[0].definition if calls[1:] and calls[0].deferred else None
    states = test.idioms.bare_states(hook) if hook else {}
    if not states or any(call.callee.name not in states or len(call.args) != 1 for call in calls[1:]):
        return None
    held = {states[call.callee.name]: call.args[0] for call in calls[1:]}
    reads_back = (is_expected(one, held.get(test.idioms.state_read(one.subject) or "")) for one in test.real_checks)
    return hook if all(reads_back) else None


def _through_store(test: TestFacts, project: Project) -> Definition | None:
    paths = [test.idioms.path_in_store(one.subject) for one in test.real_checks]
    if not test.reached or not all(paths):
        return None
    store, held = test.reached[0], Fields()
    setters = project.remember(("plain setters", store), lambda: test.idioms.plain_setters(store, project))
    for call in to_product(test.body_calls):
        if call.callee.name in setters and len(call.args) == 1:
            held[setters[call.callee.name]] = call.args[0]
        elif store not in (call.definition, *(part.definition for part in call.callee.parts())):
            return None  # another action, which may have logic
    is_all_read = held.keys() == set(paths)  # else the point is that one setter leaves another's field alone
    return store if is_all_read and all(map(is_expected, test.real_checks, map(held.get, paths))) else None


def _runs_a_real_constructor(test: TestFacts) -> bool:
    """One that does more than store, so the test also shows that it gets through."""
    name = test.site.module.language.constructors[0]
    constructors = ((call.definition.members.get(name), len(call.args)) for call in test.calls if call.definition)
    members = (one for call in test.calls if call.definition for one in call.definition.members.values())
    does_more = any(one is not None and not storage(one.taking(count)).only_stores for one, count in constructors)
    return does_more or any(map(test.idioms.checks_fields, members))


RULE = Rule(
    "trivial-accessor",
    Axis.WORTHINESS,
    "this test only reads back what it stored",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=_runs_a_real_constructor,
    bearing=Bearing(restates="it only reads back a value that it stored"),
)

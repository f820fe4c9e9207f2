"""It checks at run time only what a declaration already says."""

from collections.abc import Iterator

from scoring.facts.events import EQUALITIES, Call, Check, Relation
from scoring.facts.origin import PRODUCT, REAL
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import (
    Collection,
    Computed,
    Literal,
    Member,
    Namespace,
    Own,
    Result,
    Value,
    ancestry,
    chain,
    constant,
    is_computed_by,
    string_of,
)
from scoring.report import Axis, Finding, Verdict
from scoring.report.prose import say
from scoring.report.scores import Bearing
from scoring.repository.code import CodeKind
from scoring.repository.modules import Definition, Imported
from scoring.syntax.nodes import Call as Made
from scoring.syntax.nodes import Import, Raise, With
from scoring.syntax.operators import Operator
from scoring.syntax.queries import holds, last_name, walk
from scoring.worthiness.declarations import advised_if_promised, is_fixed, is_hollow_error, only_makes_an_object
from scoring.worthiness.intent import (
    AN_ERROR,
    AN_INTERFACE,
    IMPORTS,
    IS_ACCEPTED,
    LOOKS_UP,
    PUBLIC_CONTRACT,
    denies_errors,
    tries_its_types,
)
from scoring.worthiness.queries import body_call_behind, to_product
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, finding
from scoring.worthiness.shapes import each_of


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    project = context.project
    if not test.real_checks or test.writes:
        return
    if (
        hollow := _only_hollow_errors(test, project)
        or _only_catches_its_own(test, project)
        or _only_lineage(test, project)
    ):
        declared: list[str | None] = [hollow]
    elif not (calls := _runs(test)) or _only_make_objects(calls, test, project):
        declared = [_declared(one, test, project) or _of_an_instance(one, test, project) for one in test.real_checks]
    else:
        return
    is_for_loading = IMPORTS.in_titles(test) or denies_errors(test)
    tries_an_import = is_for_loading and (holds(test.site.node, Import) or not _names_an_import(test))
    if all(declared) and not _is_a_contract(test) and not tries_an_import:
        reason = say(
            "It checks only what the declaration of {} already says, and runs none of its code. Call it and assert the "
            "outcome, or delete the test.",
            declared[0] or "",
        )
        yield advised_if_promised(finding(test, test.real_checks[0], reason, proposes=Verdict.DELETE), test, project)


def _runs(test: TestFacts) -> list[Call]:
    """Its calls into the product. To go over a list of the product's functions is none."""
    calls = to_product(test.body_calls)
    return [call for call in calls if call.callee.name != "forEach" or Collection not in map(type, call.callee.parts())]


def _is_a_contract(test: TestFacts) -> bool:
    """Of what a module exports. What a class declares is no such thing, whatever its suite is called."""
    if PUBLIC_CONTRACT.in_titles(test):
        return True
    return AN_INTERFACE.in_titles(test) and not any(one.top.is_class for one in test.reached)


def _names_an_import(test: TestFacts) -> bool:
    """One at the top of its file, without which none of the file's tests would run."""
    module, node = test.site.module, test.site.node
    bindings = map(module.bindings.get, module.parsed.names(node.start, node.end))
    imported = {one.name for one in bindings if isinstance(one, Imported)}
    return all(one.top.name in imported for one in test.reached)


def _only_make_objects(calls: list[Call], test: TestFacts, project: Project) -> bool:
    is_idle = all(only_makes_an_object(call, test, project) for call in calls)
    return is_idle and not IS_ACCEPTED.within(test.title) and not denies_errors(test)


def _only_hollow_errors(test: TestFacts, project: Project) -> str | None:
    """The test makes, raises or compares error classes that have no code, and touches nothing else of the product."""
    if not test.reached or not all(is_hollow_error(one, project) for one in test.reached) or test.gaps:
        return None
    if test.origin & REAL != PRODUCT or any(call.callee.package not in (None, "") for call in test.calls):
        return None
    if any(one.relation is Relation.RAISES for one in test.real_checks) and not holds(test.site.node, Raise):
        return None  # other code raises it
    named = [value for value in ancestry(*(v for one in test.real_checks for v in one.values)) if type(value) is Own]
    names = [_plain(value, test, project) for value in named]
    return names[0] if names and all(names) else None


def _only_catches_its_own(test: TestFacts, project: Project) -> str | None:
    """It raises one of the product's errors itself, and catches that by its class or by a base of the product's."""
    if any(one.relation is not Relation.RAISES or one.negated or len(one.expected) != 1 for one in test.real_checks):
        return None
    blocks = (node.body.statements for node in walk(test.site.node) if type(node) is With)
    raised = [block[0].value for block in blocks if len(block) == 1 and type(block[0]) is Raise]
    calls = to_product(test.body_calls)
    is_all = len(raised) == len(test.real_checks) and [call.site.node for call in calls] == raised
    if not is_all or not all(one.expected[0].definition for one in test.real_checks):
        return None
    are_classes = all(call.definition and call.definition.is_class for call in calls)
    return _plain(calls[0].callee, test, project) if are_classes else None


def _only_lineage(test: TestFacts, project: Project) -> str | None:
    """It makes errors, and asks only whether each is of a class that its declaration extends."""
    if not test.idioms.lineage_is_as_declared:
        return None
    made = [one for check in test.real_checks for one in each_of(check.subject)]
    classes = [one.instance_of for one in made if type(one) is Result and one.instance_of]
    if len(classes) < len(made) or any(
        one.relation is not Relation.INSTANCE or one.negated for one in test.real_checks
    ):
        return None
    if not all(call.definition in classes for call in to_product(test.calls)):
        return None
    return classes[0].full_name if all(AN_ERROR.within(cls.name) for cls in classes) else None


def _of_an_instance(check: Check, test: TestFacts, project: Project) -> str | None:
    """That an object which was just made is there, is of its class, or has a method that the class declares."""
    if check.negated != (check.relation is Relation.NULL):
        return None
    asked = _asked_of(check, test)
    made = asked.base if type(asked) is Member else asked
    if type(made) is not Result or (cls := made.instance_of) is None or not _plain(made.callee, test, project):
        return None
    if made is not asked or check.relation is Relation.HAS_MEMBER:
        return _method_asked_for(check, asked, cls, test)
    if check.relation is Relation.TRUTHY and any(project.member(cls, name) for name in test.idioms.truth_methods):
        return None
    # Where the set-up makes it, this may be the one test that shows that it can be made.
    is_made_here = body_call_behind(made, test) is not None
    return cls.full_name if is_made_here and _only_asks_for(cls, check, test) else None


def _asked_of(check: Check, test: TestFacts) -> Value:
    if is_computed_by(check.subject, Operator.TYPE_OF) and check.relation in EQUALITIES:
        return check.subject.parts()[0]
    return _asked_about(check, test) or check.subject


def _method_asked_for(check: Check, asked: Value, cls: Definition, test: TestFacts) -> str | None:
    if type(asked) is Member:
        names = [asked.name if asked is not check.subject or _asked_about(check, test) else None]
    else:
        names = [string_of(one) for wanted in check.expected[:1] for one in each_of(wanted)]
    methods = [method for name in names if (method := cls.members.get(name or "")) and method.is_function]
    return methods[0].full_name if methods and len(methods) == len(names) else None


def _only_asks_for(cls: Definition, check: Check, test: TestFacts) -> bool:
    """That there is an object, or one of this class. Whether it can be called is more than that."""
    if check.relation is Relation.INSTANCE and [kind.definition for kind in check.expected] == [cls]:
        return True
    return is_computed_by(check.subject, Operator.TYPE_OF) or _asked_about(check, test) is check.subject


def _declared(check: Check, test: TestFacts, project: Project) -> str | None:
    """The name whose declaration makes this check true."""
    subject, relation = check.subject, check.relation
    if check.negated != (relation is Relation.NULL):
        return None
    if any(link.name == test.idioms.annotations_member for link in chain(subject)):
        return _annotated(subject, test, project)
    if type(subject) is Computed and subject.operator is Operator.TYPE_OF and relation in EQUALITIES:
        return _typed(check, subject.operands[0], test, project)
    if relation is Relation.HAS_MEMBER and len(check.expected) == 1:
        names = [string_of(one) or "" for one in each_of(check.expected[0])]
        members = [_declared_member(holder, name, test, project) for holder in each_of(subject) for name in names]
        if all(members):
            return members[0]
    if relation in (Relation.DEFINED, Relation.NULL) and _is_an_imported_object(subject, test):
        return subject.path
    asked_about = _subclass(check, test, project) or _inspected(check, test) or _asked_about(check, test)
    if type(asked_about) is Member and len(holders := each_of(asked_about.base)) > 1:
        members = [_declared_member(holder, asked_about.name, test, project) for holder in holders]
        return members[0] if all(members) else None
    plain = [_plain(one, test, project) for one in each_of(asked_about)] if asked_about else []
    return plain[0] if plain and all(plain) else None


def _is_an_imported_object(value: Value, test: TestFacts) -> bool:
    """A context, a store or a singleton, which was made before any test of the file could run."""
    if type(value) is not Own or value.reexported or test.idioms.entry_file.search(value.definition.file):
        return False
    made = value.definition.node
    is_an_object = type(made) is Made and not LOOKS_UP.within(last_name(made.callee))
    return is_an_object and value.definition.owner is None and _names_an_import(test)


def _declared_member(holder: Value, name: str, test: TestFacts, project: Project) -> str | None:
    if not isinstance(holder, Own | Namespace):
        return None
    if isinstance(holder, Own):
        member = holder.definition.members.get(name)
        return member.full_name if member and _plain(holder, test, project) else None
    return next((_plain(Own(one), test, project) for one in project.definitions(holder.file) if one.name == name), None)


def _asked_about(check: Check, test: TestFacts) -> Value | None:
    """The value of which the check only asks whether it is there, or of what kind it is."""
    subject, relation = check.subject, check.relation
    if type(subject) is Result and test.idioms.asks_the_kind.fullmatch(subject.callee.path) and subject.args:
        return subject.args[0] if _is_affirmed(check) else None
    is_of_built_in_type = relation is Relation.INSTANCE and [kind.package for kind in check.expected] == [""]
    return subject if is_of_built_in_type or relation in (Relation.DEFINED, Relation.NULL, Relation.TRUTHY) else None


def _is_affirmed(check: Check) -> bool:
    return check.relation is Relation.TRUTHY or list(map(constant, check.expected)) == [True]


def _subclass(check: Check, test: TestFacts, project: Project) -> Value | None:
    """A class of which the check asks for a base that it declares. Callers rely on catching a built-in error."""
    subject = check.subject
    if type(subject) is not Result or not test.idioms.asks_for_a_base.fullmatch(subject.callee.path):
        return None
    if len(subject.args) != 2 or not _is_affirmed(check):
        return None
    cls, base = subject.args
    is_named = base.path == "Exception" if base.package == "" else base.definition is not None
    declared = project.bases(cls.definition) if cls.definition and is_named else []
    for one in declared if base.definition else ():
        declared += [more for more in project.bases(one) if more not in declared] if isinstance(one, Definition) else []
    return cls if declared == [base.definition] or (base.definition and base.definition in declared) else None


def _inspected(check: Check, test: TestFacts) -> Value | None:
    """The one function or class whose parameters or fields the check compares with what the test spells out."""
    behind = ancestry(*check.values, limit=30)
    own = {value.definition: value for value in behind if type(value) is Own}
    reads = any(test.idioms.reads_declaration.fullmatch(value.path) for value in behind)
    is_spelt_out = not any(value.origin for value in check.expected) and not check.repeated
    return next(iter(own.values())) if reads and is_spelt_out and len(own) == 1 else None


def _annotated(subject: Value, test: TestFacts, project: Project) -> str | None:
    *reads, owner = chain(subject)
    is_direct = reads and type(reads[-1]) is Member and reads[-1].name == test.idioms.annotations_member
    if not is_direct or type(owner) is not Own or any(type(link) is Result for link in reads):
        return None
    may_be_rewritten = any(project.bases(owner.definition)) and not test.idioms.is_record(owner.definition, project)
    return None if may_be_rewritten else owner.path


def _typed(check: Check, typed: Value, test: TestFacts, project: Project) -> str | None:
    parts = ancestry(typed)
    if not typed.origin and all(
        isinstance(one, Literal | Collection) or is_computed_by(one, Operator.ITEM) for one in parts
    ):
        return check.subject_site.text.removeprefix("typeof ") if check.subject_site else None
    return _plain(typed, test, project)


def _plain(value: Value, test: TestFacts, project: Project) -> str | None:
    """Something that the test imports from the file that declares it, so no public entry is at stake."""
    if type(value) is not Own or value.reexported or test.idioms.entry_file.search(value.definition.file):
        return None
    declared, code = value.definition, project.code(value.definition)
    is_code = (declared.is_function or declared.is_class) and (
        not code.decorators or test.idioms.is_record(declared, project)
    )
    is_constant = code.kind is CodeKind.CONSTANT and declared.owner is None and declared.name.isupper()
    is_constant = is_constant and is_fixed(declared, test, project)
    return declared.full_name if is_code or is_constant else None


def _is_about_lineage(test: TestFacts) -> bool:
    """Callers catch an error, and accept an object, by its base. A library's owners pin that on purpose."""
    kinds = (kind for one in test.real_checks if one.relation is Relation.INSTANCE for kind in one.expected)
    named = (*(call.callee for call in test.body_calls), *kinds)
    is_raised = any(one.relation is Relation.RAISES for one in test.real_checks)
    return is_raised or any(
        test.idioms.asks_for_a_base.fullmatch(one.path) or AN_ERROR.within(one.name) for one in named
    )


def _may_be_meant(test: TestFacts) -> bool:
    is_made_as_it_loads = any(type(one.node) is Made for one in test.reached[:1])
    constructors = test.site.module.language.constructors
    runs_a_constructor = any(
        name in call.definition.members for call in test.body_calls if call.definition for name in constructors
    )
    is_said = AN_INTERFACE.in_titles(test) or AN_INTERFACE.within(test.file) or tries_its_types(test)
    return is_made_as_it_loads or runs_a_constructor or _is_about_lineage(test) or is_said or _pins_a_value(test)


def _pins_a_value(test: TestFacts) -> bool:
    """A default, the text of a tag or the layout of a table is behaviour that a declaration happens to hold."""
    reads = ancestry(*(one.subject for one in test.real_checks), limit=30)
    return any(test.idioms.reads_declared_value.fullmatch(link.name) for link in reads)


RULE = Rule(
    "type-only",
    Axis.WORTHINESS,
    "this test restates a declaration",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=_may_be_meant,
    bearing=Bearing(restates="it only restates a declaration", impact=1),
)

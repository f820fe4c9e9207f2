"""How Go runs, and the libraries that are modelled for it."""

import re

from scoring.common.words import word_set
from scoring.facts.values import Computed, External, Literal, Member, Mock, Own, Result, Unknown, Value
from scoring.languages.go import branches, flow, structs
from scoring.languages.go.libraries import checkers, ginkgo, mocking, standard, testify, testing
from scoring.languages.go.packages import GoResolver, package_name
from scoring.languages.go.syntax.declarations import RECEIVER
from scoring.languages.typed.assertions import call_statement
from scoring.languages.typed.objects import cell, escape_result
from scoring.repository.language import Dependency, Located
from scoring.syntax import nodes as n
from scoring.tracing.interpreter import Interpreter, Semantics, Tables
from scoring.tracing.library import LANGUAGE, TOP, Catalogue, Library
from scoring.tracing.names import value_of
from scoring.tracing.values import Closure, Instance, Invocation, LocalClass

_BUILT_IN = structs.NUMBERS | word_set(
    """any bool string error complex64 complex128 append cap clear close complex copy delete imag len make max min new
    panic print println real recover"""
)
_GLOBALS = {name: External(name, "") for name in _BUILT_IN}

_allocation = Library(LANGUAGE)


@_allocation.function("new", on=TOP)
def _new(it: Interpreter, call: Invocation) -> Value:
    kind = call.argument(0)
    is_named = kind is not None and (type(kind) is LocalClass or kind.package or kind.definition)
    return structs.build(it, Invocation(kind, [], {}, call.node)) if kind and is_named else cell(*call.args)


@_allocation.function("make", on=TOP)
def _make(it: Interpreter, call: Invocation) -> Value:
    return cell(*[one for one in call.args if type(one) is not LocalClass])


def _global_value(it: Interpreter, name: str) -> Value:
    if name in _GLOBALS:
        return _GLOBALS[name]
    module, repository = it.scope.module, it.repository
    if name[:1].isupper():
        known, key = it.state(_DotImports).homes, (module.path, name)
        if key not in known:
            sources = [repository.locate(module, specifier) for specifier in module.stars]
            known[key] = _home_of(name, [one.package for one in sources if isinstance(one, Dependency)])
        return External(f"{package_name(home)}.{name}", home) if (home := known[key]) else Unknown(name)
    # A package need not be named after its folder.
    resolver = repository.resolver(module.language)
    assert isinstance(resolver, GoResolver)
    for one in module.imports:
        source = repository.locate(module, one.module)
        if isinstance(source, Located) and resolver.name_of(source.path) == name:
            return value_of(it, source, name)
    return Unknown(name)


class _DotImports:
    """Which library supplies each name that a file takes from them."""

    def __init__(self, it: Interpreter) -> None:
        self.homes: dict[tuple[str, str], str | None] = {}


def _home_of(name: str, packages: list[str]) -> str | None:
    runners = [package for package in packages if package.startswith(ginkgo.GINKGO)]
    others = [package for package in packages if not package.startswith((ginkgo.GINKGO, ginkgo.GOMEGA))]
    if runners and name in ginkgo.GINKGO_NAMES:
        return runners[0]
    if ginkgo.GOMEGA in packages and ginkgo.is_of_gomega(name):
        return ginkgo.GOMEGA
    return others[0] if len(others) == 1 else None


SEMANTICS = Semantics(
    tables=Tables(
        expressions={n.Call: flow.call, n.Class: structs.define, n.Index: flow.index, n.Operation: flow.operation},
        statements={n.Assign: flow.declare, n.Call: call_statement, n.If: branches.branch},
        patterns={
            n.Cast: flow.bind_reporter,
            n.Member: flow.bind_field,
            n.Operation: flow.bind_pointee,
            n.Sequence: flow.bind_several,
        },
        members={
            **dict.fromkeys((Value, Result, Member, Computed, Own), structs.read_from_result),
            External: standard.read_from_library,
            Instance: structs.read_field,
            Literal: structs.read_from_nil,
            Mock: mocking.read_member,
        },
        calls={Closure: flow.call_helper, LocalClass: structs.convert, Mock: mocking.call_mock},
        escapes={Result: escape_result},
    ),
    libraries=Catalogue(
        _allocation,
        testify.library,
        checkers.library,
        mocking.library,
        ginkgo.library,
        testing.library,
        standard.library,
    ),
    global_value=_global_value,
    mutators=(),
    lengths=("len",),
    implicit_members=re.compile(r"(?!)"),
    receiver_name=RECEIVER,
    entries_are_members=True,
    has_block_scope=True,
    on_discard=standard.on_discard,
)

"""Finds a file's tests as JUnit and TestNG would, and those that were meant as tests and never run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scoring.facts.site import Site
from scoring.languages.java import classes
from scoring.languages.java.syntax.declarations import Header, header_of
from scoring.languages.java.syntax.expressions import VOID
from scoring.report.prose import Prose, say
from scoring.repository.modules import Module
from scoring.syntax import nodes as n
from scoring.syntax.queries import dotted, name_of
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.names import top_level
from scoring.tracing.values import LocalClass

_MAKES_A_TEST = re.compile(r"(?!Before|After|Not|Disabled|Ignore)\w*Test$|(TestFactory|TestTemplate|Theory|Property)$")
_READS_AS_A_TEST = re.compile(r"^(test|should)|^(?!assert|verify|check|expect).*(When|Then|Should|Returns|Throws)[A-Z]")
_SWITCHED_OFF = re.compile(rb"//\s*@\w*Test\b.*(\n\s*//.*)*\s*$")
_ASSERTS = re.compile(rb"\b(assert\w+|verify\w*|fail)\s*\(")


class Collected(NamedTuple):
    statement: n.Assign
    function: n.Function
    classes: tuple[LocalClass, ...]  # around it, outermost first
    holder: LocalClass  # the class that declares it, which may be a base
    never_runs: tuple[Prose, Site] | None


def marks_of(node: n.Function | n.Class) -> dict[str, n.Node]:
    """Its annotations, by their last names."""
    return {name_of_mark(one): one for one in node.decorators}


def name_of_mark(annotation: n.Node) -> str:
    return dotted(annotation).rpartition(".")[2]


def header(cls: LocalClass, node: n.Node | None = None) -> Header:
    return header_of(cls.scope.module.parsed, node or cls.node)


def methods_of(cls: LocalClass) -> Iterator[tuple[n.Assign, n.Function]]:
    for member in cls.node.body.statements:
        if type(member) is n.Assign and type(member.value) is n.Function and member.value.name.isidentifier():
            yield member, member.value


def _is_mentioned_again(module: Module, name: str) -> bool:
    return len(re.findall(rf"\b{re.escape(name)}\b".encode(), module.source.data)) > 1


def _is_called(module: Module, name: str) -> bool:
    return len(re.findall(rf"(?<![.\w]){re.escape(name)}\(".encode(), module.source.data)) > 1


def collect_tests(it: Interpreter) -> Iterator[Collected]:
    for statement in it.module.parsed.statements:
        if type(statement) is n.Assign and type(statement.value) is n.Class:
            cls = top_level(it, it.module, statement.value.name)
            if type(cls) is LocalClass:
                yield from _in_class(it, (cls,), None)


def _in_class(it: Interpreter, around: tuple[LocalClass, ...], idle: tuple[Prose, Site] | None) -> Iterator[Collected]:
    cls, seen = around[-1], set[str]()
    is_abstract = not header(cls).words.isdisjoint(("abstract", "interface"))
    for holder in cls.local_classes[:1] if is_abstract else cls.local_classes:
        for statement, function in methods_of(holder):
            is_test = _is_test(cls, holder, function)
            if holder is not cls and (not is_test or function.name in seen):
                continue
            seen.add(function.name)
            if is_test:
                hidden = _is_hidden(holder, function)
                if not hidden or not _is_called(holder.scope.module, function.name):  # then it is a helper
                    yield Collected(statement, function, around, holder, idle or hidden)
            elif not is_abstract and _lacks_its_annotation(holder, function):
                why = say("it has no @Test, as the class's other tests have. Add it.")
                yield Collected(statement, function, around, holder, (why, Site(it.module, statement)))
    for member in cls.node.body.statements:
        if type(member) is n.Assign and type(member.value) is n.Class and _may_hold_tests(it.module, member.value):
            with it.aside(cls.scope):
                inner = classes.read_field(it, cls, name_of(member.target), member)
            if type(inner) is LocalClass and inner not in around:
                yield from _in_class(it, (*around, inner), idle or _lacks_nested(it.module, inner))


def _may_hold_tests(module: Module, node: n.Class) -> bool:
    return "Nested" in marks_of(node) or b"Test" in module.source.data[node.start : node.end]


def _is_test(cls: LocalClass, holder: LocalClass, function: n.Function) -> bool:
    marks = marks_of(function)
    if any(map(_MAKES_A_TEST.match, marks)):
        return True
    is_case = function.name.startswith("test") and any(base.name.endswith("TestCase") for base in cls.foreign_bases)
    is_marked = any("Test" in marks_of(one.node) for one in holder.local_classes)  # TestNG's, which is inherited
    if not is_case and (not is_marked or any(re.match("Before|After|Data|Fac", m) for m in marks)):
        return False
    words = header(holder, function).words
    return "public" in words and "static" not in words and function.returns == VOID and not function.parameters


def _is_of_jupiter(module: Module) -> bool:
    """Whether its `@Test` is JUnit 5's."""
    named = [one.module for one in module.imports if one.module.endswith(".Test")]
    return named == ["org.junit.jupiter.api.Test"] if named else "org.junit.jupiter.api.*" in module.stars


def _is_hidden(holder: LocalClass, function: n.Function) -> tuple[Prose, Site] | None:
    module, site = holder.scope.module, Site(holder.scope.module, function)
    if [mark for mark in marks_of(function) if _MAKES_A_TEST.match(mark)] != ["Test"]:
        return None
    if _is_of_jupiter(module):
        if function.returns != VOID:
            return say("JUnit leaves out a method that returns a value. Make it void."), site
        words = module.source.text(function.start, function.end).partition(f" {function.name}(")[0]
        word = ("private" in words or "static" in words) and header(holder, function).words & {"private", "static"}
        return (say(f"JUnit leaves out a {min(word)} method. Remove that word."), site) if word else None
    is_of_junit_3 = [base.path for base in holder.bases] == ["junit.framework.TestCase"] and not holder.node.decorators
    is_of_junit_4 = any(one.module == "org.junit.Test" for one in module.imports)
    if (
        is_of_junit_3
        and is_of_junit_4
        and not function.name.startswith("test")
        and "abstract" not in header(holder).words
    ):
        return say("in a TestCase, only methods named test... are run. Remove the base class."), site
    return None


def _lacks_nested(module: Module, inner: LocalClass) -> tuple[Prose, Site] | None:
    """Another class may extend it, and an annotation of the project's may stand for @Nested."""
    own = header(inner)
    if not own.words.isdisjoint(("static", "abstract", "interface")) or set(own.annotations) - {"DisplayName", "Tag"}:
        return None
    if not _is_of_jupiter(module) or inner.bases:
        return None
    if re.search(
        rf"(extends|new)\s+{re.escape(inner.name)}\b|\b{re.escape(inner.name)}\.class".encode(), module.source.data
    ):
        return None
    return say("the inner class {} has no @Nested. Add it.", inner.name), Site(module, inner.node)


def _lacks_its_annotation(holder: LocalClass, function: n.Function) -> bool:
    """It looks like the annotated tests beside it, checks something, and nothing calls it."""
    module, data = holder.scope.module, holder.scope.module.source.data
    if function.decorators or function.returns != VOID or not _ASSERTS.search(data, function.start, function.end):
        return False
    own, beside = header(holder, function), [one for _, one in methods_of(holder) if "Test" in marks_of(one)]
    if not beside or own.annotations or own.words & {"private", "protected", "static"} or function.parameters:
        return False
    is_inherited = any(function.name in base.declared for base in holder.local_classes[1:]) or holder.foreign_bases
    is_named_so = bool(_READS_AS_A_TEST.search(function.name))
    is_switched_off = _SWITCHED_OFF.search(data, max(0, function.start - 200), function.start)
    return is_named_so and not (is_inherited or is_switched_off or _is_mentioned_again(module, function.name))

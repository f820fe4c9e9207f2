"""Suites on a library's base class, which runs whatever the suite declares for it."""

import re

from scoring.facts.origin import DEPENDENCY, MAYBE_PRODUCT
from scoring.facts.values import External
from scoring.syntax import nodes as n
from scoring.tracing.classes import class_member
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.values import Closure, Instance, LocalClass

# Their bases read only settings, and call only the hooks that are followed anyway.
_PLAIN = ("", "abc", "typing", "unittest", "django", "rest_framework")
_FOR_THE_RUNNER = re.compile(r"test|(async)?(set_?up|tear_?down)|pytestmark", re.I)


def hand_to_library_base(it: Interpreter, suite: Instance) -> None:
    """As with `TRANSFORM = Rename`, or `def get_app`."""
    if all(type(base) is not External or base.package in _PLAIN for base in suite.of.foreign_bases):
        return
    for holder in suite.of.local_classes:
        for name in holder.declared:
            if _is_for_the_base(holder, name):
                member = it.touch(class_member(it, holder, name))
                called = member.bound_to(suite) if type(member) is Closure else member
                it.log.origin |= (member.origin | it.escape(called, DEPENDENCY)) & MAYBE_PRODUCT


def _is_for_the_base(holder: LocalClass, name: str) -> bool:
    """Nothing in its own file reads it. A method that takes arguments may be a helper for another file."""
    value = holder.declared[name].value
    is_a_helper = type(value) is n.Function and (len(value.parameters) > 1 or bool(value.decorators))
    is_read = f".{name}".encode() in holder.scope.module.source.data
    return not (is_a_helper or is_read or _FOR_THE_RUNNER.match(name))

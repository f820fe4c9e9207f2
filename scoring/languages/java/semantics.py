"""How Java runs, and the libraries that are modelled for it."""

import re

from scoring.facts.values import Computed, External, Member, Own, Result, Value
from scoring.languages.java import classes, flow, names
from scoring.languages.java.libraries import assertions, clients, fluent, mockito, standard
from scoring.languages.java.syntax.expressions import THIS
from scoring.languages.typed.objects import escape_result, typed_member
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.tracing.interpreter import Interpreter, Semantics, Tables
from scoring.tracing.library import Catalogue
from scoring.tracing.members import external_member
from scoring.tracing.values import Closure, Instance, LocalClass


def _read_from_library(it: Interpreter, base: External, name: str, node: Node) -> Value:
    return base if name == "class" else external_member(it, base, name, node)


SEMANTICS = Semantics(
    tables=Tables(
        expressions={
            n.Call: flow.call,
            n.Cast: flow.cast,
            n.Class: classes.define,
            n.Member: flow.field,
            n.Name: names.read,
            n.Opaque: flow.opaque,
        },
        statements={
            n.Assert: flow.assert_statement,
            n.Assign: flow.declare,
            n.Call: flow.call_and_drop,
            n.Return: flow.give_back,
            n.Try: flow.attempt,
        },
        patterns={n.Member: flow.bind_field, n.Name: names.assign},
        members={
            **dict.fromkeys((Value, Result, Member, Computed), typed_member),
            **dict.fromkeys((Instance, LocalClass), classes.read_field),
            External: _read_from_library,
            Own: flow.read_from_product,
        },
        calls={Closure: flow.call_helper, LocalClass: classes.construct},
        escapes={LocalClass: classes.escape_class, Result: escape_result},
    ),
    libraries=Catalogue(
        assertions.library, fluent.library, mockito.library, clients.library, assertions.by_name, standard.library
    ),
    global_value=names.global_value,
    mutators=(),
    lengths=("size", "length"),
    implicit_members=re.compile(r"(?!)"),
    receiver_name=THIS,
    any_error=("Exception", "Throwable"),
    has_block_scope=True,
    fail_throws=True,
    is_transparent=lambda annotation: True,
    catches=flow.catches,
    on_discard=standard.on_discard,
)

"""HTTP clients, and supertest's assertions on what they get back."""

from scoring.facts.events import Effect, Flaw, Form, Relation
from scoring.facts.values import Member, Value
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.tracing import naming
from scoring.tracing.calls import foreign
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_OBJECT, LANGUAGE, Library
from scoring.tracing.values import Invocation

library = Library("supertest superagent axios got ky undici node-fetch http https ws socket.io-client")
library.inert()
library.effect(Effect.HTTP)
library.effect(Effect.HTTP, "fetch", of=LANGUAGE)


@library.function("expect", of=ANY_OBJECT)
def _expect(it: Interpreter, call: Invocation) -> Value | None:
    if type(call.callee) is not Member:
        return None
    result = foreign(it, call, Effect.HTTP, trusted=True)
    it.note_check(Relation.EQUAL, result, call.args, call.node, "expect").form = Form.CHAINED
    return result


def note_unsent(it: Interpreter, request: Value, node: Node) -> None:
    """supertest sends a request once it is awaited, or is handed a callback."""
    if request.package != "supertest" or request.name != "expect()" or type(node) is not n.Call:
        return
    if _makes_its_request(node) and all(isinstance(given, n.Literal | n.Mapping) for given in node.arguments):
        for check in it.log.checks:
            if check.form is Form.CHAINED and it.site(node).holds(check.site):
                check.spoil(Flaw.NOT_AWAITED, it.site(node))


def _makes_its_request(link: Node) -> bool:
    """One that a variable holds may be sent by a later statement."""
    while type(link) is n.Call and type(link.callee) is n.Member:
        if link.callee.name in naming.HTTP_VERBS:
            return True
        link = link.callee.base
    return False

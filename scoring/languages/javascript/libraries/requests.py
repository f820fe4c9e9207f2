"""HTTP clients, and supertest's assertions on what they get back."""

from scoring.facts.events import Effect, Form, Relation
from scoring.facts.values import Member, Value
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

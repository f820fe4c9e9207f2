"""The injectors of Angular and Nest, which make an object of the class that they are asked for."""

from scoring.facts.values import External, Own, Value
from scoring.tracing.calls import foreign
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import Invocation

library = Library("@angular/core @nestjs/testing")


@library.function("inject get", on="TestBed *.compile()")
def _inject(it: Interpreter, call: Invocation) -> Value:
    wanted, made = call.argument(0), foreign(it, call)
    if type(wanted) is External:
        made.path, made.package = f"{wanted.path}()", wanted.package
    elif type(wanted) is Own:
        made.declared_type, made.path, made.package = wanted.definition, f"{wanted.path}()", None
    return made

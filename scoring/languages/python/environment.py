"""What pytest does around every test of a file: the automatic fixtures and the hooks of its plugins."""

import re
from functools import partial

from scoring.facts.values import Unknown
from scoring.languages.python.fixtures import Fixture, Fixtures, declared_in
from scoring.languages.python.plugins import plugins_for
from scoring.languages.python.semantics import SEMANTICS
from scoring.repository.modules import Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.tracing.environment import Environment
from scoring.tracing.state import Log
from scoring.tracing.tracer import Tracer, interpreter_for
from scoring.tracing.values import Closure, Invocation

# The hooks that run with each test, and so can fail it.
_AROUND_EACH_TEST = re.compile(r"pytest_(runtest_(call|teardown|protocol)|pyfunc_call)$")


def environment_of(repository: Repository, module: Module) -> Environment:
    plugins = plugins_for(repository, module)
    found, overridden = (
        Environment(modules=plugins.modules, unread=plugins.unread),
        set(declared_in(repository, module)),
    )
    for plugin in plugins.modules:
        fixtures = declared_in(repository, plugin)
        parts: list[Fixture | n.Function] = [
            one for one in fixtures.values() if one.is_automatic and one.name not in overridden
        ]
        hooks = (one.node for one in repository.definitions(plugin.path) if _AROUND_EACH_TEST.match(one.name))
        parts += [hook for hook in hooks if type(hook) is n.Function]
        for part in parts:
            found.add(repository.remember(("around each test", part), partial(_summarise, repository, plugin, part)))
        found.add_unlowered(plugin)
        overridden.update(fixtures)
    found.add_unlowered(module)
    return found


def _summarise(repository: Repository, plugin: Module, part: Fixture | n.Function) -> Log:
    it = interpreter_for(repository, plugin, SEMANTICS)
    with Tracer(it) as tracer:
        if isinstance(part, Fixture):
            return tracer.summarise(lambda: it.state(Fixtures).make(part))
        return tracer.summarise(lambda: it.apply(Invocation(Closure(part, it.scope), [], {}, part, Unknown())))

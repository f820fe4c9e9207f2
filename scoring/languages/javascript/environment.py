"""The set-up files that a runner loads before each test file, and the hooks in them."""

from functools import partial

from scoring.facts.tests import Trait
from scoring.facts.values import External
from scoring.languages.javascript.declaring import call_hooks, read_top_level
from scoring.languages.javascript.hosts import adds_its_matchers
from scoring.languages.javascript.registration import Declarations
from scoring.languages.javascript.runner import CONTEXT
from scoring.languages.javascript.semantics import SEMANTICS
from scoring.languages.javascript.settings import RunnerSettings
from scoring.repository.files import ancestors
from scoring.repository.language import Dependency, Located
from scoring.repository.modules import Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.tracing.calls import is_inert
from scoring.tracing.environment import Environment
from scoring.tracing.state import Log
from scoring.tracing.tracer import Tracer

MAX_SET_UP_FILES = 20


def environment_of(repository: Repository, module: Module) -> Environment:
    """That of every runner's settings above the file, since which of them runs it is not always said."""
    settings = repository.remember("runner settings", lambda: RunnerSettings(repository.files))
    listed = tuple(entry for folder in ancestors(module.path) for entry in settings.set_up_in(folder))
    return repository.remember(("environment", listed), partial(_read, repository, module, listed))


def _read(repository: Repository, test_file: Module, listed: tuple[tuple[str, str | None], ...]) -> Environment:
    found, resolver, pending = Environment(), repository.resolver(test_file.language), list(listed)
    for importer, specifier in pending:
        source = specifier and (resolver.resolve(importer, f"./{specifier}") or resolver.resolve(importer, specifier))
        module = repository.module(source.path) if isinstance(source, Located) else None
        if isinstance(source, Dependency):
            if not is_inert(
                repository, source.package, SEMANTICS.libraries.meaning(External(source.path, source.package))
            ):
                found.unread_packages.append(source.package)
        elif module is None or module.parsed.errors or len(found.modules) >= MAX_SET_UP_FILES:
            if not isinstance(source, Located) or repository.language(source.path):
                found.unread.append(specifier or importer)
        elif module not in found.modules:
            found.modules.append(module)
            for log in repository.remember(("set-up file", module), partial(_summarise, repository, module)):
                found.add(log)
                found.traits.update([Trait.TESTS_FRAMEWORK] if adds_its_matchers(log.calls) else [])
            pending += [(module.path, node.module) for node in module.imports if not node.names]
    return found


def _summarise(repository: Repository, module: Module) -> list[Log]:
    """What it does as it loads, and what its hooks do."""
    it = read_top_level(repository, module)
    loading, suite = it.log, it.state(Declarations).suites[0]
    loading.checks.clear()  # they run once, and check no test
    with Tracer(it) as tracer:
        return [loading, tracer.summarise(lambda: call_hooks(it, suite.before + suite.after, CONTEXT, n.Nothing(0, 0)))]

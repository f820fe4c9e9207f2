"""How Python runs, and the libraries that are modelled for it."""

import re

from scoring.common.words import word_set
from scoring.facts.values import Mock
from scoring.languages.python import context_managers
from scoring.languages.python.libraries import (
    assertions,
    builtins,
    clients,
    inert,
    mock,
    numpy,
    playwright,
    predicates,
    pytest,
    responses,
    standard,
    threads,
    unittest,
)
from scoring.syntax import nodes as n
from scoring.syntax.queries import dotted
from scoring.tracing.interpreter import Semantics, Tables
from scoring.tracing.library import Catalogue

_TRANSPARENT_DECORATORS = re.compile(
    r"(^|\.)(staticmethod|classmethod|property|cached_property|setter|(async)?contextmanager|(yield_)?fixture|wraps"
    r"|abstractmethod|inlineCallbacks|override|patch(\.\w+)?|mark\.\w+(\.with_args)?|skip(If|Unless\w*)?|expectedFailure)$"
)

SEMANTICS = Semantics(
    tables=Tables(
        statements={
            n.Assert: assertions.assert_statement,
            n.Return: assertions.return_statement,
            n.With: context_managers.with_statement,
        },
        calls={Mock: mock.call_on_mock},
    ),
    libraries=Catalogue(
        builtins.library,
        pytest.library,
        unittest.library,
        mock.library,
        assertions.by_name,
        playwright.library,
        clients.library,
        responses.library,
        threads.library,
        numpy.library,
        predicates.library,
        standard.library,
        inert.library,
    ),
    global_value=builtins.global_value,
    mutators=word_set(
        """append extend insert remove discard update setdefault pop popitem add clear sort reverse set __setitem__
        __delitem__ __iadd__ __ior__ difference_update intersection_update symmetric_difference_update"""
    ),
    implicit_members=re.compile(r"__(?!init_|a?enter_|a?exit_)\w+__$"),
    root_class="object",
    any_error=("Exception", "BaseException"),
    import_errors=("ImportError", "ModuleNotFoundError"),
    lengths=("len", "abs", "count"),
    class_method="classmethod",
    read_hook="__getattr__",
    subclass_hook="__init_subclass__",
    descriptor_hook="__get__",
    write_hook="__setattr__",
    operators_are_calls=True,
    assert_word="assert",
    is_transparent=lambda decorator: bool(_TRANSPARENT_DECORATORS.search(dotted(decorator))),
    may_inherit=unittest.may_inherit,
    catches=assertions.catches,
    configures_mock=mock.configures,
    on_discard=unittest.on_discard,
)

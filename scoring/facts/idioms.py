"""What the rules need to know of a language's habits. Each default is the answer that accuses nobody."""

import re
from collections.abc import Callable, Collection, Mapping

from scoring.common.classes import record
from scoring.facts.values import Value
from scoring.repository.modules import Definition, Module
from scoring.repository.repository import Repository

NEVER = re.compile(r"(?!)")
ALWAYS = re.compile("")


@record
class Idioms:
    # Packages. The language's own globals are the empty one.
    runners: Collection[str] = ()
    standard_library: Collection[str] = ()
    pure_packages: Collection[str] = ()  # they compute, and touch nothing
    passive_packages: Collection[str] = ()  # they make data, and call no mock
    methodless_packages: Collection[str] = ()  # they call no method of a bare record that they are handed
    array_libraries: Collection[str] = ()
    file_systems: Collection[str] = ()
    frameworks: Collection[str] = ()  # a repository that is the home of one of these is a test framework
    screen_libraries: tuple[str, ...] = ()  # the starts of names of those whose strings are text on a screen
    has_open_builtins: bool = True  # a program can add methods to the language's own types
    overloads_operators: bool = False  # a class can say what `==` means for it
    lineage_is_as_declared: bool = False  # no compiler or constructor has a say in what an error is an instance of
    unpacking_counts: bool = False  # `[one] = rows` raises unless there is exactly one
    imports_are_copies: bool = False  # a name that was imported stays as it was when its module's is replaced
    returns_errors: bool = False  # a call that fails gives its error back, so a step may stand inside a check
    pins_constants: bool = False  # their numbers and order are commonly codes, which stored data or callers rely on
    # Patterns for a value's dotted path.
    ambient: re.Pattern[str] = ALWAYS  # holds state that the project may have set, or loads the project by name
    raises_on_failure: re.Pattern[str] = NEVER
    drops_errors: re.Pattern[str] = NEVER  # what is raised within it goes no further
    asks_the_kind: re.Pattern[str] = NEVER
    asks_for_a_base: re.Pattern[str] = NEVER  # of its first argument
    reads_declaration: re.Pattern[str] = NEVER
    lists_members: re.Pattern[str] = NEVER
    reads_file: re.Pattern[str] = NEVER
    finds_file: re.Pattern[str] = NEVER  # its last name only
    reads_source: re.Pattern[str] = NEVER
    locale_call: re.Pattern[str] = NEVER  # in product code, as written
    plain_response: re.Pattern[str] = NEVER  # in product code; its status is 200 unless it is given another
    locale_library: re.Pattern[str] = NEVER
    own_date_patterns: tuple[str, ...] = ()  # locale calls that the project hands a pattern
    # Patterns for names.
    standard_matcher: re.Pattern[str] = NEVER  # beside those with a relation of their own
    reads_declared_value: re.Pattern[str] = NEVER  # of a field, a parameter or a type
    reads_private: re.Pattern[str] = NEVER  # a call whose last argument names a field that only reflection can read
    private_name: re.Pattern[str] = NEVER
    names_the_test: re.Pattern[str] = NEVER  # in test code, as written: it tells which test is running
    advances: re.Pattern[str] = NEVER  # a call, as written, that leaves its object or its argument changed
    hook_name: re.Pattern[str] = NEVER
    user_event: re.Pattern[str] = NEVER
    drives_component: re.Pattern[bytes] = re.compile(b"")  # in a file's text
    runnable_example: re.Pattern[str] = NEVER  # in a docstring
    equality_methods: tuple[str, ...] = ()
    failure_types: tuple[str, ...] = ()  # a handler for one of these catches a failed assertion
    error_names: tuple[str, ...] = ()  # of the variables that take the error which a call gives back
    truth_methods: tuple[str, ...] = ()  # these say whether an object counts as true
    annotations_member: str | None = None
    own_file_member: str | None = None
    # Patterns for paths of files.
    type_checked: re.Pattern[str] = NEVER
    entry_file: re.Pattern[str] = ALWAYS
    hidden_module: re.Pattern[str] = NEVER
    companion_file: re.Pattern[str] = NEVER  # a suite or story that may drive a component beside it
    # Questions about a library's values.
    spelt_out: Callable[[Value], Value] = lambda value: value  # a list that a call builds, as if it were written out
    library_bases: Callable[[Value], Collection[str]] = lambda cls: ()  # by name
    # Questions about product code.
    prints_function: Callable[[Value], bool] = lambda callee: False
    is_component_state: Callable[[Value], bool] = lambda value: False
    exposed_names: Callable[[Module, Repository], Collection[str]] = lambda test_file, repository: ()
    is_reassigned: Callable[[Definition], bool] = lambda variable: False
    is_enumeration: Callable[[Definition, Repository], bool] = lambda cls, repository: False
    is_plain_class: Callable[[Definition, Repository], bool] = lambda cls, repository: False
    plain_fields: Callable[[Definition, Repository], Collection[str] | None] = lambda cls, repository: None
    is_record: Callable[[Definition, Repository], bool] = lambda cls, repository: False  # built from its fields
    checks_fields: Callable[[Definition], bool] = lambda member: False  # a record runs it when it is made
    intercepts_fields: Callable[[Definition], bool] = lambda cls: False  # it has a say in every assignment
    is_bare_record: Callable[[Definition, Repository], bool] = lambda cls, repository: False  # building it runs no code
    may_deserve_a_test: Callable[[Definition], bool] = lambda accessor: False  # as its language's users see it
    is_in_a_stable_library: Callable[[str, Repository], bool] = lambda path, repository: False  # by its manifest
    is_fixture: Callable[[Definition], bool] = lambda definition: False
    bare_states: Callable[[Definition], Mapping[str, str]] = lambda hook: {}
    state_read: Callable[[Value], str | None] = lambda value: None
    plain_setters: Callable[[Definition, Repository], Mapping[str, str]] = lambda store, repository: {}
    path_in_store: Callable[[Value], str] = lambda value: ""
    handed_down: Callable[[Definition], Mapping[str, Mapping[str, str]]] = lambda component: {}

"""Python's habits, for the rules."""

import re
import sys
from collections.abc import Collection

from scoring.common.words import word_set
from scoring.facts.idioms import Idioms
from scoring.languages.python.public_api import is_in_a_stable_library
from scoring.repository.language import Dependency
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.queries import dotted, last_name, walk

_HOOKS = word_set(
    "__post_init__ model_post_init __setattr__ __getattribute__ __new__ __enter__ __aenter__ model_config Config"
)
_PLAIN_BASES = re.compile(r"pydantic\.BaseModel|typing\.(NamedTuple|Generic)|abc\.ABC")
_MODEL_BASES = re.compile(
    r"pydantic\.BaseModel|sqlmodel\.SQLModel|sqlalchemy\.[\w.]*(DeclarativeBase|declarative_base)"
)
_PLAIN_TYPE = re.compile(r"((str|int|float|bool|None|Optional|Any|[Ll]ist|[Dd]ict|[\[\],|]) ?)+")
_CONVERTS_TEXT = re.compile(r"(any)?str_(to_)?(lower|upper|strip_whitespace)")
_FIELD_NOTES = ("default", "default_factory", "description", "title", "examples", "example")


def _is_plain_class(cls: Definition, repository: Repository) -> bool:
    if any(hook in cls.members for hook in _HOOKS) or _lets_other_code_in(cls, repository):
        return False
    bases, decorators = repository.bases(cls), repository.code(cls).decorators
    has_plain_bases = all(isinstance(base, Dependency) and _PLAIN_BASES.match(base.path) for base in bases)
    return has_plain_bases and all(name.endswith("dataclass") for name in decorators)


def _lets_other_code_in(cls: Definition, repository: Repository) -> bool:
    """Through a metaclass or a descriptor."""
    if type(cls.node) is not n.Class or cls.module is None:
        return False
    made = (dotted(member.node) for member in cls.members.values() if type(member.node) is n.Call)
    makers = (repository.follow(cls.module, path) for path in made)
    return any(type(base) is n.Pair for base in cls.node.bases) or any(isinstance(one, Definition) for one in makers)


def _intercepts_fields(cls: Definition) -> bool:
    written = cls.node.bases if type(cls.node) is n.Class else ()
    has_a_metaclass = any(type(base) is n.Pair and last_name(base.value) != "ABCMeta" for base in written)
    settings = (cls.members[name].node for name in ("model_config", "Config") if name in cls.members)
    keys = (one.key if type(one) is n.Pair else last_name(one) for one in walk(*filter(None, settings)))
    has_a_hook = any(hook in cls.members for hook in ("__setattr__", "__getattribute__", "__new__"))
    return has_a_metaclass or has_a_hook or any(map(_CONVERTS_TEXT.match, keys))


def _is_record(cls: Definition, repository: Repository) -> bool:
    bases = repository.bases(cls)
    bases += [further for base in bases if isinstance(base, Definition) for further in repository.bases(base)]
    own = (one for one in bases if isinstance(one, Definition))  # `Base = declarative_base()`
    bases += [repository.follow(one.module, dotted(one.node)) for one in own if one.module and type(one.node) is n.Call]
    is_a_model = any(isinstance(one, Dependency) and _MODEL_BASES.fullmatch(one.path) for one in bases)
    return is_a_model or any(name.endswith("dataclass") for name in repository.code(cls).decorators)


def _checks_fields(member: Definition) -> bool:
    decorators = member.node.decorators if type(member.node) is n.Function else ()
    return member.name.rstrip("_").endswith("post_init") or any("valid" in dotted(one) for one in decorators)


def _plain_fields(cls: Definition, repository: Repository) -> Collection[str] | None:
    """Those of a dataclass or model that convert nothing and set no limit; None when it has a validator."""
    if any(map(_checks_fields, cls.members.values())):
        return None
    is_dataclass = bool(repository.code(cls).decorators)
    return [name for name, member in cls.members.items() if _is_plain_field(member, is_dataclass)]


def _is_plain_field(member: Definition, of_dataclass: bool) -> bool:
    statement, value = member.statement, member.node
    if type(statement) is not n.Assign or statement.annotation is None:
        return False
    if of_dataclass:
        return value is None or type(value) is n.Literal or dotted(value).endswith("field")
    if type(value) is n.Call:
        notes = (type(one) is n.Literal or (type(one) is n.Pair and one.key in _FIELD_NOTES) for one in value.arguments)
        if last_name(value.callee) != "Field" or not all(notes):
            return False
    return bool(_PLAIN_TYPE.fullmatch(statement.annotation))


def _is_reassigned(variable: Definition) -> bool:
    statement = rf"\bglobal\b.*\b{re.escape(variable.name)}\b".encode()
    return variable.module is not None and re.search(statement, variable.module.source.data) is not None


def _is_enumeration(cls: Definition, repository: Repository) -> bool:
    return any(isinstance(base, Dependency) and base.package == "enum" for base in repository.bases(cls))


def _is_fixture(definition: Definition) -> bool:
    decorators = definition.node.decorators if type(definition.node) is n.Function else ()
    return any(dotted(decorator).endswith("fixture") for decorator in decorators)


IDIOMS = Idioms(
    imports_are_copies=True,
    overloads_operators=True,
    lineage_is_as_declared=True,
    unpacking_counts=True,
    runners=("pytest", "unittest"),
    standard_library=sys.stdlib_module_names,
    pure_packages=word_set("math decimal statistics re base64 hashlib hmac uuid datetime"),
    passive_packages=word_set("datetime decimal json pandas uuid"),
    array_libraries=("numpy", "pandas", "torch", "jax"),
    file_systems=("os", "shutil"),
    frameworks=("_pytest", "mock"),
    has_open_builtins=False,
    ambient=re.compile(
        r"(os|sys|site|sysconfig|importlib|pkgutil|pkg_resources|inspect|ast|gc|logging|warnings|locale|codecs"
        r"|mimetypes|socket|ssl|signal|pathlib|glob|shutil|platform|ctypes|pickle|copyreg|doctest|sqlite3|fixture"
        r"|django|rest_framework|flask|celery|alembic|sqlalchemy|sqlmodel|psycopg\w*|asyncpg|redis|pymongo|boto3"
        r"|firebase\w*|__file__|smtplib|ftplib|xmlrpc|gettext)\b"
    ),
    raises_on_failure=re.compile(r"importlib\.import_module"),
    drops_errors=re.compile(r"contextlib\.suppress$"),
    asks_the_kind=re.compile(
        r"callable|inspect\.is(function|class|coroutinefunction)|(asyncio\.iscoroutinefunction|dataclasses\.is_dataclass)"
    ),
    lists_members=re.compile(r"(list|set|sorted|tuple)$"),
    asks_for_a_base=re.compile("issubclass"),
    reads_declared_value=re.compile(r"default|default_factory|get_args|__(table|mapper)__|inspect\(\)"),
    reads_declaration=re.compile(
        r"inspect\.(signature|getfullargspec)|dataclasses\.fields|typing\.get_type_hints"
        r"|\w+\.(model_fields|__fields__|__dataclass_fields__|__table__|__mapper__)|sqlalchemy\.inspect"
    ),
    plain_response=re.compile(r"(Json|JSON|Http)?Response|jsonify"),
    reads_file=re.compile(r"open|.*\.read_(text|bytes)"),
    finds_file=re.compile("exists|is_?file"),
    reads_source=re.compile(r"inspect\.getsource"),
    locale_library=re.compile(r"(babel\.\w+\.format_\w+|humanize\.\w+|locale\.(currency|format_string))$"),
    standard_matcher=re.compile(r"assert(?!_?[tT]ype)|pytest\."),
    private_name=re.compile(r"_[A-Za-z]"),
    names_the_test=re.compile(
        r"\b(_testMethod(Name|Doc)|shortDescription|request\.(node|function|keywords)|PYTEST_CURRENT_TEST|self\.id$"
        r"|inspect\.(stack|currentframe)|_getframe)"
    ),
    advances=re.compile(r"^next$|\.(append|extend|insert|add|pop\w*|remove|rotate|send)$"),
    runnable_example=re.compile(r"^\s*(>>>|In \[\d+\]:) ", re.M),
    equality_methods=("__eq__", "__cmp__", "equals"),
    failure_types=("AssertionError", "Exception", "BaseException"),
    truth_methods=("__bool__", "__len__"),
    annotations_member="__annotations__",
    own_file_member="__file__",
    entry_file=re.compile(r"(^|/)(index|main|mod|__init__|route|page|layout|middleware)\.py$"),
    is_reassigned=_is_reassigned,
    is_enumeration=_is_enumeration,
    is_record=_is_record,
    intercepts_fields=_intercepts_fields,
    checks_fields=_checks_fields,
    is_plain_class=_is_plain_class,
    plain_fields=_plain_fields,
    is_in_a_stable_library=is_in_a_stable_library,
    is_fixture=_is_fixture,
)

"""JavaScript's habits, for the rules."""

import re

from scoring.facts.idioms import Idioms
from scoring.facts.values import Member, Own, Value
from scoring.languages.javascript import react, vue
from scoring.languages.javascript.libraries import zustand
from scoring.languages.javascript.packages import GLOBALS, NODE_MODULES
from scoring.languages.javascript.public_api import is_in_a_stable_library
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository

_RUNNERS = (GLOBALS, "vitest", "@jest/globals", "bun:test", "mocha")
_COMPONENT_STATE = ("state()", "instance()", "vm")


def _prints_function(callee: Value) -> bool:
    function = callee.base if type(callee) is Member and callee.name == "toString" else None
    return type(function) is Own and function.definition.is_function


def _is_plain_class(cls: Definition, repository: Repository) -> bool:
    return not repository.bases(cls) and not repository.code(cls).decorators


IDIOMS = Idioms(
    runners=_RUNNERS,
    standard_library=NODE_MODULES,
    pure_packages=("uuid",),
    passive_packages=(*_RUNNERS, "uuid"),
    file_systems=("fs", "os"),
    plain_response=re.compile(r"(Next)?Response(\.json)?"),
    frameworks=("jest", "vitest", "mocha", "chai", "sinon", "expect"),
    screen_libraries=("@testing-library",),
    ambient=re.compile(
        r"(os|fs|fs-extra|glob|module|net|process|globalThis|document|location|navigator|localStorage|sessionStorage"
        r"|dispatchEvent|history|console|require|import|__dirname|socket|sqlite3|redis|pg|mysql2?|knex|mongoose|ioredis"
        r"|@prisma/client|@?firebase.*|@supabase.*|aws-cdk.*|i18next|eslint|typescript|webpack|vite|rollup|esbuild"
        r"|@babel.*|prettier|mongodb|@aws-sdk.*)\b"
    ),
    raises_on_failure=re.compile(r"child_process\.exec|fs.*\.(l?stat|access)(Sync)?$|events\.once|execa|zx\."),
    asks_the_kind=re.compile(r"Array\.isArray"),
    reads_file=re.compile(r"fs(-extra|/promises)?\b.*\breadFile(Sync)?"),
    finds_file=re.compile("existsSync"),
    lists_members=re.compile(r"Object\.(keys|values)$"),
    locale_call=re.compile(r"^Intl\.\w+|toLocale(Date|Time)?String$|^(dayjs|moment)(?=\.(format|fromNow)$)"),
    locale_library=re.compile(r"date-fns\S*[./](format|intlFormat)\w*$"),
    own_date_patterns=("date-fns", "dayjs", "moment"),
    standard_matcher=re.compile(
        r"assert(?!Type)|to(Be(CloseTo|NaN|InTheDocument|Visible|Disabled)|MatchObject|Have(TextContent|Attribute|Class))$"
    ),
    private_name=re.compile(r"_[A-Za-z]"),
    names_the_test=re.compile(
        r"\b(currentTest(Name)?|this\.test|(task|t|ctx|context)\.(name|title|fullName)|testInfo|test\.info)\b"
    ),
    advances=re.compile(r"\.(push|pop|shift|unshift|splice|add|next|reverse)$"),
    hook_name=re.compile(r"use[A-Z]"),
    user_event=re.compile(
        r"on(?=[A-Z])\w*(Click|Change|Submit|Press|KeyDown|KeyUp|Input|Select|Toggle|Drop|Close|Dismiss|Confirm|Cancel"
        r"|Delete|Remove|Save)$"
    ),
    drives_component=re.compile(
        rb"fireEvent|userEvent|user-event|\.click\(|dispatchEvent|\bsimulate\w*\(|\.trigger\(|\bplay\b|\.on[A-Z]\w*\("
        rb"|stdin\.write|\.set(Value|Checked)\(|\$emit\(|\bpress\w*\(|['\"]on[A-Z]\w*['\"]\)\s*\("
    ),
    equality_methods=("equals",),
    type_checked=re.compile(r"tsx?$"),
    entry_file=re.compile(r"(^|/)(index|main|mod|route|page|layout|middleware)\.\w+$"),
    hidden_module=re.compile(r"\.server(\.\w+$|/)|(^|/)internals(\.\w+$|/)"),
    companion_file=re.compile(r"\.(test|spec|cy|stories)\."),
    prints_function=_prints_function,
    is_component_state=lambda value: value.package in ("enzyme", "@vue/test-utils") and value.name in _COMPONENT_STATE,
    exposed_names=vue.exposed_names,
    is_plain_class=_is_plain_class,
    is_in_a_stable_library=is_in_a_stable_library,
    plain_fields=lambda cls, repository: (),
    bare_states=react.bare_states,
    state_read=lambda value: value.name if ".current." in value.path else None,
    plain_setters=zustand.plain_setters,
    path_in_store=zustand.path_read,
    handed_down=react.handed_down,
)

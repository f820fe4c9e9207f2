"""Python, as the engine sees it."""

from scoring.facts.project import FrontEnd
from scoring.languages.python.discovery import select_tests
from scoring.languages.python.idioms import IDIOMS
from scoring.languages.python.plugins import is_a_plugin
from scoring.languages.python.public_api import is_offered
from scoring.languages.python.resolver import TEST_FRAMEWORKS, PythonResolver
from scoring.languages.python.suites import collect
from scoring.languages.python.syntax.files import parse, shed_tree
from scoring.repository.language import Language, Tidying

PYTHON = FrontEnd(
    Language(
        name="python",
        parse=parse,
        resolver=PythonResolver,
        select_tests=select_tests,
        test_frameworks=TEST_FRAMEWORKS,
        import_separator=".",
        star_import=b"import *",
        stars_bind_names=True,
        receivers=("self", "cls"),
        constructors=("__init__", "__post_init__"),
        freezers=("frozenset", "MappingProxyType", "types.MappingProxyType"),
        line_comment="#",
        statement_lists=("module", "block"),
        empty_block="pass",
        shed_tree=shed_tree,
        tidying=Tidying(
            hooks=r"(sys|os|warnings|logging|django)\.[\w.]+|(unittest|pytest)\.(main|importorskip)|print",
            entry_points=r"(Test|test_)\w*|load_tests",
            strings_name_things=True,
        ),
    ),
    IDIOMS,
    collect,
    is_offered,
    is_a_plugin,
)

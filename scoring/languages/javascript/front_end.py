"""JavaScript and TypeScript, as the engine sees them."""

from scoring.facts.project import FrontEnd
from scoring.languages.javascript.discovery import select_tests
from scoring.languages.javascript.hosts import extends_its_host
from scoring.languages.javascript.idioms import IDIOMS
from scoring.languages.javascript.packages import TEST_FRAMEWORKS
from scoring.languages.javascript.public_api import is_offered
from scoring.languages.javascript.resolver import JavaScriptResolver
from scoring.languages.javascript.suites import collect
from scoring.languages.javascript.syntax.common_js import declared_by
from scoring.languages.javascript.syntax.components import ENDINGS, parse_component
from scoring.languages.javascript.syntax.prototypes import classes_of_prototypes
from scoring.languages.javascript.syntax.statements import parse
from scoring.languages.javascript.syntax.tokens import words_of_token
from scoring.repository.language import Language, Tidying

_TIDYING = Tidying(
    hooks=(
        r"(before|after)(Each|All)?|(suite)?([sS]etup|[tT]eardown)"
        r"|(test|it|t)\.(before|after|use|setTimeout|slow|describe\.configure)\w*|(vi|jest|this)\.\w+"
        r"|(Object|console|process|expect|chai)\.[\w.]+"
    ),
    empty_files_fail=True,
    implied_uses=tuple(
        (name, syntax) for name in ("React", "h", "jsx") for syntax in ("jsx_element", "jsx_self_closing_element")
    ),
)

JAVASCRIPT = FrontEnd(
    Language(
        name="javascript",
        parse=lambda source: parse_component(source) if source.path.lower().endswith(ENDINGS) else parse(source),
        resolver=JavaScriptResolver,
        select_tests=select_tests,
        test_frameworks=TEST_FRAMEWORKS,
        import_separator="/",
        star_import=b"t * from",
        stars_bind_names=False,
        receivers=("this", "self"),
        constructors=("constructor",),
        freezers=("Object.freeze",),
        line_comment="//",
        statement_lists=("program", "statement_block"),
        declared_by=declared_by,
        declared_apart=classes_of_prototypes,
        test_calls=("it", "test"),
        words_of_token=words_of_token,
        tidying=_TIDYING,
    ),
    IDIOMS,
    collect,
    is_offered,
    extends_its_host,
)

"""Java, as the engine sees it."""

from scoring.facts.project import FrontEnd
from scoring.languages.java.idioms import IDIOMS
from scoring.languages.java.packages import TEST_FRAMEWORKS, JavaResolver, select_tests
from scoring.languages.java.suites import collect
from scoring.languages.java.syntax.declarations import parse
from scoring.languages.java.syntax.expressions import CONSTRUCTOR, THIS
from scoring.repository.language import Language

JAVA = FrontEnd(
    Language(
        name="java",
        parse=parse,
        resolver=JavaResolver,
        select_tests=select_tests,
        test_frameworks=TEST_FRAMEWORKS,
        import_separator=".",
        star_import=b".*;",
        stars_bind_names=True,
        receivers=(THIS,),
        constructors=(CONSTRUCTOR,),
        freezers=(),
        line_comment="//",
        statement_lists=("program", "class_body", "interface_body", "block"),
        packages_span_files=True,
        receiver_is_implicit=True,
    ),
    IDIOMS,
    collect,
)

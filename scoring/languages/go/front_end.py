"""Go, as the engine sees it."""

from scoring.facts.project import FrontEnd
from scoring.languages.go.dot_imports import unused_dot_imports
from scoring.languages.go.idioms import IDIOMS
from scoring.languages.go.packages import TEST_FRAMEWORKS, GoResolver, select_tests
from scoring.languages.go.suites import collect
from scoring.languages.go.syntax.declarations import RECEIVER, parse
from scoring.repository.language import Language, Tidying

GO = FrontEnd(
    Language(
        name="go",
        parse=parse,
        resolver=GoResolver,
        select_tests=select_tests,
        test_frameworks=TEST_FRAMEWORKS,
        import_separator="/",
        star_import=b'. "',
        stars_bind_names=True,
        receivers=(RECEIVER,),
        constructors=("",),  # it has none
        freezers=(),
        line_comment="//",
        statement_lists=("source_file", "statement_list"),
        packages_span_files=True,
        test_calls=("It",),
        tidying=Tidying(
            hooks=r"\w+\.(Parallel|Cleanup|Helper|Setenv)|(Just)?(Before|After)(Each|All)",
            rejects_unused=True,
            unused_stars=unused_dot_imports,
            entry_points=r"init|TestMain|(Test|Benchmark|Example|Fuzz).*",
        ),
    ),
    IDIOMS,
    collect,
)

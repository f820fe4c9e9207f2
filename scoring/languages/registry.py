"""The languages that testworth reads, by their files' endings. Each is imported when its first file is met."""

from collections.abc import Callable, Mapping

from scoring.facts.project import FrontEnd


def _go() -> FrontEnd:
    from scoring.languages.go.front_end import GO

    return GO


def _java() -> FrontEnd:
    from scoring.languages.java.front_end import JAVA

    return JAVA


def _javascript() -> FrontEnd:
    from scoring.languages.javascript.front_end import JAVASCRIPT

    return JAVASCRIPT


def _python() -> FrontEnd:
    from scoring.languages.python.front_end import PYTHON

    return PYTHON


FRONT_ENDS: Mapping[str, Callable[[], FrontEnd]] = {
    **dict.fromkeys(("ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "vue", "svelte"), _javascript),
    "py": _python,
    "go": _go,
    "java": _java,
}

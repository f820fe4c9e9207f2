"""Which dot imports a file no longer uses. Like any unused import, such a one does not compile."""

from collections.abc import Iterator

from tree_sitter import Node as Syntax

from scoring.languages.go.libraries.ginkgo import GINKGO, GINKGO_NAMES, GOMEGA, is_of_gomega
from scoring.languages.go.packages import GoResolver
from scoring.repository.language import Dependency, Resolver
from scoring.syntax import nodes as n
from scoring.syntax.source import Parsed


def unused_dot_imports(parsed: Parsed, resolver: Resolver) -> Iterator[str]:
    assert isinstance(resolver, GoResolver)
    path, source = parsed.source.path, parsed.source
    imports = [one for one in parsed.statements if type(one) is n.Import and (n.EVERYTHING,) * 2 in one.names]
    tokens = filter(_may_be_imported, parsed.tokens(0, len(source.data))) if imports else ()
    names = {name for one in tokens if (name := source.text(one.start_byte, one.end_byte))[:1].isupper()}
    folders = {declarer.rpartition("/")[0] for name in names for declarer in resolver.declarers(path, name)}
    foreign = [name for name in names if not resolver.declarers(path, name)]
    for one in imports:
        found = resolver.resolve(path, one.module)
        if isinstance(found, Dependency):
            is_used = any(_may_export(found.package, name) for name in foreign)
        else:
            is_used = found is None or found.path in folders
        if not is_used:
            yield one.module


def _may_be_imported(token: Syntax) -> bool:
    """Neither `Name` in `Ticket{Name: "a"}` nor `T` in `testing.T` is."""
    around = token.parent
    if token.type not in ("identifier", "type_identifier") or around is None or around.type == "qualified_type":
        return False
    return around.type != "literal_element" or around.next_sibling is None or around.next_sibling.type != ":"


def _may_export(package: str, name: str) -> bool:
    if package.startswith(GOMEGA):
        return name not in GINKGO_NAMES
    return name in GINKGO_NAMES or not (package.startswith(GINKGO) and is_of_gomega(name))

"""A place in a file."""

from scoring.common.classes import record
from scoring.report import Evidence
from scoring.repository.modules import Module
from scoring.syntax.nodes import Node, Nodes
from scoring.syntax.queries import spans
from scoring.syntax.shape import shape

_QUOTE_LIMIT = 200


@record
class Site:
    module: Module
    node: Node

    @property
    def file(self) -> str:
        return self.module.path

    @property
    def line(self) -> int:
        return self.module.source.line_of(self.node.start)

    @property
    def end_line(self) -> int:
        return self.module.source.line_of(max(self.node.start, self.node.end - 1))

    @property
    def text(self) -> str:
        return self.module.source.text(self.node.start, self.node.end)

    @property
    def shape(self) -> str:
        """Equal for code that differs only in layout."""
        return shape(self.node)

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.file, self.line, self.module.source.line(self.line).strip()[:_QUOTE_LIMIT])

    def holds(self, other: "Site") -> bool:
        return self.module is other.module and self.node.start <= other.node.start and other.node.end <= self.node.end


def enclosing(site: Site) -> list[Node]:
    """The nodes that hold a site, outermost first."""
    path: list[Node] = []
    options: Nodes = site.module.parsed.statements
    while site.node not in options and (holders := [one for one in options if spans(one, site.node)]):
        path.append(min(holders, key=lambda one: (not one.children(), one.end - one.start)))  # an absent part is empty
        options = path[-1].children()
    return path

"""Valid code that a grammar lacks is parsed in a disguise of the same length, so that no offset moves."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tree_sitter import Language, Parser, Range, Tree


class Disguise(NamedTuple):
    pattern: bytes  # its group `hide` is covered, or else all of it
    start: bytes = b""
    filler: bytes = b" "

    def over(self, data: bytes) -> bytes:
        covered = bytearray(data)
        for match in re.finditer(self.pattern, data, re.M):
            first, end = match.span("hide" if "hide" in match.re.groupindex else 0)
            covered[first:end] = self.start.ljust(end - first, self.filler)
        return bytes(covered)


def parse_leniently(grammar: Language, data: bytes, disguises: Iterable[Disguise], only: Sequence[Range] = ()) -> Tree:
    parser = Parser(grammar, included_ranges=list(only))
    tree, shown = parser.parse(data), data
    for disguise in disguises:
        if tree.root_node.has_error and (changed := disguise.over(shown)) != shown:
            tree, shown = parser.parse(changed), changed
    return tree

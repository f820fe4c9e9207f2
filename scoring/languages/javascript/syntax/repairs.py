"""Valid code that the grammar lacks. It is parsed in a disguise of the same length, so that no offset moves."""

import re
from collections.abc import Callable

from tree_sitter import Language, Parser, Tree


def _filled(filler: bytes) -> Callable[[re.Match[bytes]], bytes]:
    return lambda match: filler * len(match[0])


_DISGUISES = (
    (re.compile(rb"<\s*typeof\s+import\([^()]*\)\s*>(?=\()"), _filled(b" ")),  # f<typeof import("x")>()
    (re.compile(rb"(?<=\w)<(?:[^`<>\n]|<[^`<>\n]*>)*>(?=`)"), _filled(b" ")),  # sql<Row>`...`
    (re.compile(rb"\bimport\([^()\n]*\)(?=(\.\w+)+[<\[])"), _filled(b"_")),  # import("fs").Dirent<string>
    (re.compile(rb"(?<!&)&(?!&|#?\w+;)"), _filled(b"|")),  # <p>R&D</p>
)


def parse_leniently(grammar: Language, data: bytes) -> Tree:
    tree, shown = Parser(grammar).parse(data), data
    for pattern, disguise in _DISGUISES:
        if tree.root_node.has_error and (changed := pattern.sub(disguise, shown)) != shown:
            tree, shown = Parser(grammar).parse(changed), changed
    return tree

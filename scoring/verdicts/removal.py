"""The edits that take tests out of their file and leave the file whole."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from scoring.facts.site import Site
from scoring.report import Edit
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import arguments_of


def removals(tests: Sequence[Site]) -> list[Edit | None]:
    """One for each of these tests of one file, any number of which may be applied. None where whole lines cannot."""
    if not tests:
        return []
    remover = _Remover(tests)
    return [remover.removal(test) for test in tests]


class _Remover:
    def __init__(self, tests: Sequence[Site]) -> None:
        self._module = module = tests[0].module
        self._source, self._comment = module.source, module.language.line_comment
        self._rest_of_line = re.compile(rf"\s*;?\s*({re.escape(self._comment)}.*)?")
        gone = {line for test in tests for line in range(test.line, test.end_line + 1)}
        lines = (number for number in range(1, module.source.line_count + 1) if number not in gone)
        self._code_lines = [number for number in lines if self._is_code(module.source.line(number))]

    def _is_code(self, line: str) -> bool:
        return bool(line.strip()) and not line.lstrip().startswith(self._comment)

    def removal(self, test: Site) -> Edit | None:
        suite = self._suite_of_only(test.node)  # a runner may fail a suite that is left empty
        return (suite and self.removal(Site(self._module, suite))) or self._of_lines(test)

    def _suite_of_only(self, test: Node) -> Node | None:
        around = self._module.parsed.statements
        while position := bisect_right(around, test.start, key=lambda node: node.start):
            outer = around[position - 1]
            block = next(reversed(arguments_of(outer)), None)
            if outer is test or type(block) is not n.Function:
                break
            if block.body == [test]:
                return outer
            around = block.body
        return None

    def _of_lines(self, test: Site) -> Edit | None:
        source, language, first, last = self._source, self._module.language, test.line, test.end_line
        indent, rest = (
            source.text(source.start_of(first), test.node.start),
            source.text(test.node.end, source.start_of(last + 1) - 1),
        )
        if indent.strip() or not self._rest_of_line.fullmatch(rest) or not self._is_statement(test):
            return None
        is_alone = bool(language.empty_block and indent) and self._is_alone(first, indent)
        return Edit(first, last, (indent + language.empty_block,) if is_alone else ())

    def _is_statement(self, test: Site) -> bool:
        """It stands in a list of statements, and no call is chained to it on a later line."""
        # Where indentation ends a block, the grammar's statement also holds the comments below it.
        end = self._source.start_of(
            self._source.line_count + 1 if self._module.language.empty_block else test.end_line + 1
        )
        syntax = self._module.parsed.tree.root_node.descendant_for_byte_range(test.node.start, test.node.end)
        while syntax and syntax.parent and syntax.start_byte == test.node.start and syntax.end_byte <= end:
            if syntax.parent.type in self._module.language.statement_lists:
                return True
            syntax = syntax.parent
        return False

    def _is_alone(self, line: int, indent: str) -> bool:
        """In a block that indentation marks, once all the tests are gone."""
        position = bisect_right(self._code_lines, line)
        neighbours = self._code_lines[max(position - 1, 0) : position + 1]
        before = "".join(self._source.line(number) for number in neighbours if number < line)
        after = "".join(self._source.line(number) for number in neighbours if number > line)
        return before.partition(self._comment)[0].rstrip().endswith(":") and not after.startswith(indent)

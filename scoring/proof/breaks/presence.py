"""Conditions that only ask whether a value is there, as opposed to those that decide something."""

import re

from tree_sitter import Node

from scoring.common.words import words
from scoring.proof.breaks import grammar as g

_PROBES = re.compile(
    r"isinstance|hasattr|callable|isNaN|Array\.isArray|Number\.is\w+|(.*\.)?(exists(Sync)?|is_(file|dir))"
)
_FLAG = re.compile(r"\b(is|has|can|should|was|allow|use|enable|force)\b")
_ASKED_AGAIN = r"(if|not|and|or|&&|\|\||!) ?\(?{}(?![\w.\[])"
SIZE = re.compile(r"len\(.*\)|.*\.(length|size)", re.S)


def asks_for_presence(test: Node) -> bool:
    test = g.bare(test)
    if test.type == "not_operator" or g.text(g.field(test, "operator")) == "!":
        return asks_for_presence(g.parts(test)[0])
    if test.type in g.BINARIES:
        return len(g.parts(test)) == 2 and _compares_with_nothing(test)
    if SIZE.fullmatch(g.text(test)) or (test.type in g.CALLS and _PROBES.fullmatch(g.callee(test))):
        return True
    is_a_flag = _FLAG.search(words(g.text(test).rpartition(".")[2].strip("'\"])")))
    return not is_a_flag and _is_used_later(g.text(test), test)


def _compares_with_nothing(test: Node) -> bool:
    left, right = g.parts(test)
    sign = " ".join(g.text(child) for child in test.children if not child.is_named)
    if sign in g.LOGICAL:
        return asks_for_presence(left) and asks_for_presence(right)
    if sign.endswith("in"):
        return _is_used_later(f"{g.text(right)}[{g.text(left)}]", test)
    if g.text(right) == "0":
        return bool(SIZE.fullmatch(g.text(left))) or _is_used_later(f"/ {g.text(left)}", test)
    is_nothing = right.type in g.NOTHINGS or g.text(right) in ('""', "''")
    return is_nothing or sign == "instanceof" or g.text(left).startswith("typeof ")


def _is_used_later(spelling: str, test: Node) -> bool:
    """As a value, below it or in the other part of its conditional expression."""
    function = g.function_around(test)
    if function is None:
        return False
    choice = next((outer for outer in g.ancestors(test) if outer.type == "conditional_expression"), None)
    later = (function.text or b"")[test.end_byte - function.start_byte :].decode(errors="replace")
    later += f" {g.text(g.parts(choice)[0])}" if choice else ""
    name = re.escape(spelling.replace("?.", "."))
    later = re.sub(_ASKED_AGAIN.format(name), "", later.replace("?.", "."))
    return bool(re.search(rf"(?<![\w.]){name}(?!\w)", later))

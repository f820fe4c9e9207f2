"""Conditions that only ask whether a value is there, as opposed to those that decide something."""

import re

from tree_sitter import Node

from scoring.common.words import words
from scoring.proof.breaks import grammar as g

_PROBES = re.compile(r"isinstance|hasattr|callable|Array\.isArray|Number\.is\w+|(.*\.)?(exists(Sync)?|is_(file|dir))")
_FLAG = re.compile(r"\b(is|has|can|should|was|allow|use|enable|force)\b")
_ASKED_AGAIN = r"(if|not|and|or|&&|\|\||!) ?\(?{}(?![\w.\[])"
SIZE = re.compile(r"len\(.*\)|.*\.(length|size)", re.S)
_WITH_ZERO = {">": True, "!=": True, "!==": True, "<=": False, "==": False, "===": False}
_EMPTY = re.compile(r"""None|null|undefined|""|''|\[]|\{}|\(\)|(set|list|dict)\(\)|new (Set|Map)\(\)""")


def when_present(test: Node) -> bool | None:
    """What it comes to when all that it asks for is there. None if it asks anything else."""
    test = g.bare(test)
    if test.type == "not_operator" or g.text(g.field(test, "operator")) == "!":
        inner = when_present(g.parts(test)[0])
        return None if inner is None else not inner
    if test.type in g.BINARIES:
        return _of_operation(test)
    if test.type in g.CALLS and _PROBES.fullmatch(g.callee(test)):
        return True
    is_a_flag = _FLAG.search(words(g.text(test).rpartition(".")[2].strip("'\"])")))
    return True if SIZE.fullmatch(g.text(test)) or (not is_a_flag and _is_used_later(g.text(test), test)) else None


def _of_operation(test: Node) -> bool | None:
    if len(g.parts(test)) != 2:
        return None
    left, right = g.parts(test)
    sign = " ".join(g.text(child) for child in test.children if not child.is_named)
    if sign in g.LOGICAL:
        answers = {when_present(left), when_present(right)}
        return answers.pop() if len(answers) == 1 else None
    is_negative = "not" in sign or "!" in sign
    if right.type in g.NOTHINGS or g.text(right) in ('"undefined"', "'undefined'", '""', "''"):
        return is_negative
    if sign == "instanceof" or g.text(left).startswith("typeof "):
        return not is_negative
    if sign.endswith("in"):
        return not is_negative if _is_used_later(f"{g.text(right)}[{g.text(left)}]", test) else None
    is_an_amount = SIZE.fullmatch(g.text(left)) or _is_used_later(f"/ {g.text(left)}", test)
    return _WITH_ZERO.get(sign) if g.text(right) == "0" and is_an_amount else None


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


def is_empty(value: Node) -> bool:
    """Nothing, an empty text or collection, or a tuple or object of such."""
    value = g.bare(value)
    if value.type in (*g.COLLECTIONS, "expression_list"):
        return all(is_empty(g.field(part, "value") or part) for part in g.parts(value))
    return bool(_EMPTY.fullmatch(g.text(value)))

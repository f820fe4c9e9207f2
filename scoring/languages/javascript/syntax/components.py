"""A Vue or Svelte file, as a module whose default export is one function: its script, and then its markup."""

import re
from collections.abc import Iterator

from scoring.languages.javascript.syntax.statements import parse_script
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.syntax.queries import name_of
from scoring.syntax.source import Parsed, Source

ENDINGS = (".vue", ".svelte")
_ATTRIBUTES = rb"""(?:"[^"]*"|'[^']*'|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\}|[^<>"'{])*+"""
_SCRIPT = re.compile(rb"^[ \t]*<script\b(?P<attributes>%s)>(?P<code>.*?)(?:</script>|\Z)" % _ATTRIBUTES, re.S | re.M)
_NOT_MARKUP = re.compile(rb"<(script|style)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)", re.S)
_TAG = re.compile(rb"<(?P<name>[A-Za-z][\w.:-]*+)(?P<attributes>%s)>|\{[#:](?P<block>if|else if|each)\b" % _ATTRIBUTES)
_EVENT = re.compile(rb"(?<!\S)(?:@|v-on:|on:?)([A-Za-z][\w:-]*)")
_BRANCH = re.compile(rb"(?<!\S)v-(?:else-)?(if|for)\b")
_DEFAULT = n.EXPORT + n.DEFAULT_EXPORT


def parse_component(source: Source) -> Parsed:
    scripts, shown = list(_SCRIPT.finditer(source.data)), bytearray(b"\n" * len(source.data))
    for script in scripts:
        shown[script.start("code") : script.end("code")] = script["code"]
    parsed = parse_script(source, bytes(shown), has_markup=any(b"sx" in one["attributes"] for one in scripts))
    per_instance = [range(*one.span()) for one in scripts if _runs_for_each_instance(one["attributes"], source.path)]
    outside, inside = list[Node](), list[Node]()
    for node in parsed.statements:
        if type(node) is n.Assign and name_of(node.target) == _DEFAULT and node.value:
            inside.append(node.value)
        else:
            is_inside = type(node) is not n.Import and any(node.start in span for span in per_instance)
            (inside if is_inside else outside).append(node)
    end = len(source.data)
    component = n.Function(0, end, "", lambda: n.Code([], n.Block(0, end, [*inside, *_markup(source.data)])))
    parsed.statements = [*outside, n.Assign(0, end, Binding.BLOCK, n.Name(0, 0, _DEFAULT), component)]
    return parsed


def _runs_for_each_instance(attributes: bytes, path: str) -> bool:
    return b"setup" in attributes if path.lower().endswith(".vue") else b"module" not in attributes


def _markup(data: bytes) -> Iterator[Node]:
    """Its tags, their events and its branches. The expressions in them are not read."""
    for tag in _TAG.finditer(_NOT_MARKUP.sub(lambda match: b" " * len(match[0]), data)):
        start, end = tag.span()
        nothing, empty = n.Nothing(start, end), n.Block(start, end, [])
        for word in [tag["block"]] if tag["block"] else _BRANCH.findall(tag["attributes"]):
            is_loop = word in (b"each", b"for")
            yield (
                n.Loop(start, end, "for", nothing, nothing, empty)
                if is_loop
                else n.If(start, end, nothing, empty, empty)
            )
        if name := (tag["name"] or b"").decode():
            events = (n.Pair(start, end, _as_prop(one.decode()), nothing) for one in _EVENT.findall(tag["attributes"]))
            made_by = n.Name(start, end, name) if name[0].isupper() else n.Literal(start, end, name)
            yield n.Element(start, end, made_by, n.Mapping(start, end, [*events]), [])


def _as_prop(event: str) -> str:
    """As JSX would name it."""
    parts = re.split(r"[:-]|(?<=^key)", event)
    return "on" + "".join(part[:1].upper() + part[1:] for part in parts)

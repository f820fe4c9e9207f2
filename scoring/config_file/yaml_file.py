"""YAML as people save it, read within limits, with the line of every key kept for error messages."""

import codecs
from dataclasses import dataclass, field

import yaml

MAX_BYTES = 100_000
MAX_VALUES = 20_000  # counted with aliases expanded, which is what stops an alias bomb
MAX_DEPTH = 20

Location = tuple[str | int, ...]

_NULL = "tag:yaml.org,2002:null"
_MERGE = "tag:yaml.org,2002:merge"


class YamlError(Exception):
    def __init__(self, problem: str, line: int = 1, location: Location = ()) -> None:
        super().__init__(problem, line, location)
        self.problem, self.line, self.location = problem, line, location


@dataclass
class Document:
    """Every scalar in `value` is text, for the schema to convert: `off` is a switch in one place, a word in another."""

    value: object = None
    lines: dict[Location, int] = field(default_factory=dict)

    def line_of(self, location: Location) -> int:
        while location and location not in self.lines:
            location = location[:-1]
        return self.lines.get(location, 1)


def read_yaml(data: bytes) -> Document:
    if len(data) > MAX_BYTES:
        raise YamlError(f"the file is larger than {MAX_BYTES // 1000} kB")
    text = _decode(data).replace("\xa0", " ")  # text pasted from a web page is indented with no-break spaces
    try:
        _refuse_deep_nesting(text)
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text) from None
    except yaml.reader.ReaderError as error:
        raise YamlError("the file holds a control character", text.count("\n", 0, error.position) + 1) from None
    except (ValueError, OverflowError):
        raise YamlError("a quoted text holds an escape that names no character") from None
    reader = _Reader()
    reader.document.value = reader.read(root, ()) if root else None
    return reader.document


def _decode(data: bytes) -> str:
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise YamlError("the file is not UTF-8; save it as UTF-8", data.count(b"\n", 0, error.start) + 1) from None


def _refuse_deep_nesting(text: str) -> None:
    """PyYAML's parser is a loop, but its composer recurses."""
    depth = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise YamlError(
                f"values are nested more than {MAX_DEPTH} deep", event.start_mark.line + 1 if event.start_mark else 1
            )


def _explain(error: yaml.MarkedYAMLError, text: str) -> YamlError:
    mark = error.problem_mark or error.context_mark
    line = mark.line + 1 if mark else 1
    problem = ", ".join(filter(None, (error.context, error.problem)))
    if "alias" in problem:
        problem += "; put quotes around a glob that starts with *"
    elif mark and text[mark.index : mark.index + 1] == "\t":
        problem = "found a tab; indent with spaces"
    elif error.context_mark and "end of stream" in problem:
        line = error.context_mark.line + 1
    return YamlError(f"not valid YAML: {problem}", line)


class _Reader:
    def __init__(self) -> None:
        self.document = Document()
        self.values = 0

    def read(self, node: yaml.Node, location: Location, depth: int = 0) -> object:
        line = node.start_mark.line + 1
        self.document.lines.setdefault(location, line)
        self.values += 1
        if self.values > MAX_VALUES or depth > MAX_DEPTH:
            raise YamlError(f"with aliases expanded, there are more than {MAX_VALUES:,} values", line, location[:1])
        if not node.tag.startswith("tag:yaml.org,2002:") or "python/" in node.tag:
            raise YamlError("YAML tags are not allowed; put quotes around a glob that starts with !", line, location)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, location, depth + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, (*location, index), depth + 1) for index, item in enumerate(node.value)]
        return None if node.tag == _NULL else node.value

    def _mapping(self, node: yaml.MappingNode, location: Location, depth: int) -> dict[str, object]:
        merged: dict[str, object] = {}
        own: dict[str, object] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise YamlError("a key must be plain text", line, location)
            if key.tag == _MERGE:
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    entries = self.read(source, location, depth)
                    if not isinstance(entries, dict):
                        raise YamlError("<< needs a mapping to merge", line, location)
                    merged = entries | merged
                continue
            here = (*location, key.value)
            if key.value in own:
                raise YamlError(f"this key is already set on line {self.document.lines[here]}", line, here)
            self.document.lines[here] = line
            own[key.value] = self.read(value, here, depth)
        return merged | own

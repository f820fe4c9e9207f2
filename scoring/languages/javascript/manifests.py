"""Reads `package.json` and `tsconfig.json` as people write them: with comments and trailing commas."""

import json
import re
from typing import Any

from scoring.repository.files import Files, ancestors, inside

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.S)
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*")|,(?=\s*[}\]])')


def package_folder(path: str, files: Files) -> str | None:
    """That of the nearest `package.json` above a file."""
    return next((folder for folder in ancestors(path) if inside(folder, "package.json") in files.paths), None)


def manifest_in(folder: str, files: Files) -> dict[str, Any]:
    return read_json(files.text(inside(folder, "package.json")))


def read_json(text: str) -> dict[str, Any]:
    """A file that is not a JSON object counts as empty: settings that we cannot read only make us quieter."""
    for pattern in (_STRING_OR_COMMENT, _STRING_OR_TRAILING_COMMA):
        text = pattern.sub(lambda match: match[1] or "", text)
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """Every string in a setting that may be one, a list, or a table of conditions."""
    if isinstance(value, str):
        return [value]
    held = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [text for part in held for text in strings(part)]

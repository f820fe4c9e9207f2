"""From the bytes of `.github/testworth.yml` to a `Config`, or to an error that names the line and the key."""

import dataclasses
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError

from scoring.config import CONFIG_PATHS, Config, compile_globs
from scoring.config_file.yaml_file import Location, YamlError, read_yaml
from scoring.report.changes import CHANGE_RULES
from scoring.report.prose import Prose, join, say
from scoring.worthiness.catalog import RULES

__all__ = ["CONFIG_PATHS", "ConfigError", "config_schema", "parse_config"]

# A glob becomes a backtracking pattern whose cost grows with the power of its wildcards.
MAX_WILDCARDS = 6

_HEADLINES = {rule.id: rule.headline for rule in RULES.values()} | CHANGE_RULES
_EXPECTED = {
    "bool_parsing": "should be on or off",
    "bool_type": "should be on or off",
    "int_parsing": "should be a whole number",
    "int_type": "should be a whole number",
    "string_type": "should be text",
    "tuple_type": "should be a list",
    "dict_type": "should hold keys with values",
    "dataclass_type": "should hold keys with values",
    "missing": "is missing",
    "too_short": "should not be empty",
    "string_too_short": "should not be empty",
}


class ConfigError(ValueError):
    """`key` is dotted, as in `overrides[0].rules`, and None when the fault is not one key's."""

    def __init__(self, problem: Prose, line: int, key: str | None = None) -> None:
        super().__init__(problem, line, key)
        self.problem, self.line, self.key = problem, line, key

    @property
    def prose(self) -> Prose:
        """The whole message, with the file's own text kept in quotes."""
        place = say(f"line {self.line}, key {{}}:", self.key) if self.key else say(f"line {self.line}:")
        return join([place, self.problem])

    def __str__(self) -> str:
        return str(self.prose)


class _Fault(Exception):
    def __init__(self, problem: Prose, location: Location) -> None:
        self.problem, self.location = problem, location


def parse_config(data: bytes) -> Config:
    try:
        document = read_yaml(data)
    except YamlError as error:
        raise ConfigError(_words(error.problem), error.line, _dotted(error.location)) from None
    try:
        config = _validate(_tidy({} if document.value is None else document.value, Config, ()))
        _check_rules(config)
        _check_globs(config)
    except _Fault as fault:
        raise ConfigError(fault.problem, document.line_of(fault.location), _dotted(fault.location)) from None
    return config


def config_schema() -> dict[str, Any]:
    schema = _adapter().json_schema()
    switch = {"anyOf": [{"type": "boolean"}, {"enum": ["on", "off"]}]}
    for section in (schema, schema["$defs"]["Override"]):
        section["properties"]["rules"] |= {
            "properties": {rule: {**switch, "description": f"Reports: {line}."} for rule, line in _HEADLINES.items()},
            "additionalProperties": False,
        }
    del schema["properties"]["risk_standard"]["default"]  # long, and its parts show their own
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "testworth"}


@cache
def _adapter() -> TypeAdapter[Config]:
    return TypeAdapter(Config)


def _tidy(value: object, expected: Any, location: Location) -> object:
    """Refuse unknown keys, and forgive what has one meaning: a lone text for a list, capitals in a fixed word."""
    origin, arguments = get_origin(expected), get_args(expected)
    if dataclasses.is_dataclass(expected) and isinstance(value, dict):
        hints = get_type_hints(expected)
        known = {field.name: hints[field.name] for field in dataclasses.fields(expected)}
        for key in value:
            if key not in known:
                raise _Fault(_unknown("key", key, known), (*location, key))
        return {key: _tidy(item, known[key], (*location, key)) for key, item in value.items() if item is not None}
    if origin is tuple and isinstance(value, str) and arguments[0] is str:
        return [value]
    if origin is tuple and isinstance(value, list):
        return [_tidy(item, arguments[0], (*location, index)) for index, item in enumerate(value)]
    if origin is dict and isinstance(value, dict):
        return {key: _tidy(item, arguments[1], (*location, key)) for key, item in value.items()}
    return value.lower() if origin is Literal and isinstance(value, str) else value


def _validate(value: object) -> Config:
    try:
        return _adapter().validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        problem = _words(_EXPECTED.get(first["type"]) or first["msg"].removeprefix("Input "))
        if first["type"] == "value_error":  # a section's own check, whose message may quote the file
            problem = say("{}", first["msg"].removeprefix("Value error, "))
        if isinstance(first["input"], str):
            problem = join([problem, say("not {}", first["input"])], ", ")
        raise _Fault(problem if first["loc"] else join([say("the file"), problem]), first["loc"]) from None


def _check_rules(config: Config) -> None:
    tables: list[tuple[Location, dict[str, bool]]] = [(("rules",), config.rules)]
    tables += [(("overrides", index, "rules"), override.rules) for index, override in enumerate(config.overrides)]
    for location, rules in tables:
        for rule in rules:
            if rule not in _HEADLINES:
                raise _Fault(_unknown("rule", rule, _HEADLINES), (*location, rule))


def _check_globs(config: Config) -> None:
    for location, globs in _glob_lists(config):
        for index, glob in enumerate(globs):
            if glob.replace("**", "*").count("*") > MAX_WILDCARDS:
                raise _Fault(say(f"{{}} has more than {MAX_WILDCARDS} wildcards", glob), (*location, index))
            if any("," in group.partition("}")[0] for group in glob.split("{")[1:]):
                raise _Fault(say("{} would match nothing: write one glob for each choice", glob), (*location, index))
            try:
                compile_globs((glob,))
            except Exception:  # pathspec lets the errors of its regex backends through
                raise _Fault(say("{} is not a valid glob", glob), (*location, index)) from None


def _glob_lists(config: Config) -> Iterator[tuple[Location, tuple[str, ...]]]:
    yield ("tests", "include"), config.tests.include
    yield ("tests", "ignore"), config.tests.ignore
    yield ("worthiness", "paths"), config.worthiness.paths
    for index, override in enumerate(config.overrides):
        yield ("overrides", index, "paths"), override.paths
    for index, priority in enumerate(config.context.business_priorities):
        yield ("context", "business_priorities", index, "paths"), priority.paths


def _unknown(kind: str, name: str, known: Collection[str]) -> Prose:
    if close := get_close_matches(name.lower()[:100], known, n=1):
        return say(f"unknown {kind}; did you mean {{}}?", close[0])
    return say(f"unknown {kind}; the {kind}s here are {', '.join(known)}")


def _words(text: str) -> Prose:
    return say(text.replace("{}", "{ }")[:200])


def _dotted(location: Location) -> str | None:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)[1:] or None

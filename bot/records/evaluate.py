"""Evaluating a hand-off against a checkout, and recording the result."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any

from bot.records.folder import RecordError, RecordFolder
from scoring.config import CONFIG_PATHS, Config
from scoring.config_file import ConfigError, parse_config
from scoring.risk.requirements.document import read_document, stated_rf_id
from scoring.risk.requirements.evaluation import evaluate
from scoring.risk.requirements.inputs import (
    SIZE_LIMIT,
    Handoff,
    check_rf_id,
    decode,
    handoff_for,
    invalid,
    read_handoff,
    rf_id_in_name,
)

_REQUIREMENT = "The requirement file"


def evaluate_handoff(handoff_file: Path, repo: Path, records: Path, now: datetime) -> dict[str, Any]:
    """The hand-off for the next stage. Raises InvalidInput, and writes nothing, when anything mandatory is missing."""
    is_markdown = handoff_file.suffix.lower() in (".md", ".markdown")
    handoff, text = _from_markdown(handoff_file, repo) if is_markdown else _from_json(handoff_file, repo)
    folder = RecordFolder(records)
    try:
        history = folder.history()
        unread = [path.name for path in history.unreadable]
        record = evaluate(handoff, text, _config(repo), history.records, now, unread)
        paths = folder.add(record)
        folder.verify(record, paths)
    except RecordError as error:
        raise invalid("The records cannot be written", f"{error}.") from error
    return {
        "risk_metadata": record.risk_metadata(),
        "justification": record.justification.model_dump(mode="json"),
        "risk_evaluator_artifacts_generated": {
            "history_json_payload": str(paths.history),
            "handoff_json_payload_backup": str(paths.backup),
            "risk_jsonl_updated": str(paths.index),
        },
    }


def _from_json(file: Path, repo: Path) -> tuple[Handoff, str]:
    handoff = read_handoff(_read(file, "The hand-off"))
    check_rf_id(handoff.rf_id)
    _require_folder(repo)
    return handoff, decode(_read(_inside(repo, handoff.path, _REQUIREMENT), _REQUIREMENT), _REQUIREMENT)


def _from_markdown(file: Path, repo: Path) -> tuple[Handoff, str]:
    """The hand-off is made from the file, as it is in a pull request."""
    _require_folder(repo)
    file = file if os.path.lexists(file) or not os.path.lexists(repo / file) else repo / file
    text = decode(_read(file, _REQUIREMENT), _REQUIREMENT)
    whole, root = Path(os.path.abspath(file)), os.path.abspath(repo)
    path = (whole.relative_to(root) if whole.is_relative_to(root) else file).as_posix()
    document = read_document(text)
    rf_id = rf_id_in_name(path) or stated_rf_id(document)
    if rf_id is None:
        raise invalid("The requirement file lacks its RF-ID", f"State one, such as RF-012, in the title of {path}.")
    return handoff_for(rf_id, document.user_story, path), text


def _require_folder(repo: Path) -> None:
    if not os.path.isdir(repo):
        raise invalid("The repository was not found", f"{repo} is not a folder.")


def _config(repo: Path) -> Config:
    name = next((name for name in CONFIG_PATHS if os.path.lexists(repo / name)), None)
    if name is None:
        return Config()
    try:
        return parse_config(_read(_inside(repo, name, "The config"), "The config"))
    except ConfigError as error:
        raise invalid("The config is not valid", f"{name}, {error}") from error


def _inside(repo: Path, path: str, what: str) -> Path:
    if "\0" in path:
        raise invalid(f"{what} has an invalid path", f"{path!r} holds a NUL character.")
    resolved = Path(os.path.realpath(repo / path))
    if not resolved.is_relative_to(os.path.realpath(repo)):
        raise invalid(f"{what} is outside the repository", f"{path} leads out of {repo}.")
    if not os.path.isfile(resolved):
        raise invalid(f"{what} was not found", f"{repo} has no file {path}.")
    return resolved


def _read(path: Path, what: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise invalid(f"{what} cannot be read", f"{path}: {error.strerror}.") from error
    if len(content) > SIZE_LIMIT:
        raise invalid(f"{what} is too large", f"{path} is over the limit of {SIZE_LIMIT:,} bytes.")
    return content

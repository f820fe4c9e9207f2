"""The repository's config as a pull request meets it. A broken one is a result that we show."""

import re

from handlers.ports import Comparison, ConfigFile
from handlers.state import Problem
from handlers.text.escape import code, prose
from handlers.text.layout import paragraphs
from scoring.config import CONFIG_PATHS, Config
from scoring.config_file import ConfigError, parse_config
from scoring.snapshot import Unreadable

_ASKS_FOR_GATE = re.compile(rb"""^\W*gate\W*:\s*["']?(?!none|off|false|no\b)\w""", re.MULTILINE | re.IGNORECASE)


def read(file: ConfigFile | None) -> Config | str:
    """The config, or what is wrong with it, as Markdown."""
    if file is None:
        return Config()
    if isinstance(file.data, Unreadable):
        return f"{code(file.path)} cannot be read: {code(file.data.reason)}"
    try:
        return parse_config(file.data)
    except ConfigError as error:
        return f"{code(file.path)}, {prose(error.prose)}"


def proposed(comparison: Comparison) -> Config | str | None:
    """The config as the pull request would leave it, or None if it leaves it alone."""
    if not any(change.path in CONFIG_PATHS or change.old_path in CONFIG_PATHS for change in comparison.changes):
        return None
    path = next((path for path in CONFIG_PATHS if path in comparison.head.paths), None)
    return read(ConfigFile(path, comparison.head.read([path])[path]) if path else None)


def broken(file: ConfigFile, fault: str, comparison: Comparison, *, held: bool) -> Problem:
    """Defaults would comment on what the team turned off, so nothing is audited. A gate stays shut, but for a cure.

    Even a cure does not open one that an earlier audit's finding has `held`.
    """
    cured = isinstance(proposed(comparison), Config)
    gated = isinstance(file.data, bytes) and bool(_ASKS_FOR_GATE.search(file.data))
    advice = (
        "This pull request mends it. Audits resume once it is merged."
        + " Its own findings still hold the gate: once they are dismissed, re-run this check." * held
        if cured
        else "Mend it on the base branch (`testworth config check` helps), then re-run this check."
    )
    detail = paragraphs("No tests were audited, because the config on the base branch is broken.", fault, advice)
    return Problem("The config is broken", detail, blocks=held or (gated and not cured))


def warning(comparison: Comparison) -> list[str]:
    fault = proposed(comparison)
    return [f"⚠️ **This pull request breaks the config.** {fault}"] if isinstance(fault, str) else []

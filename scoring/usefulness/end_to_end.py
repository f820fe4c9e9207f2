"""Choosing the few end-to-end files that are worth analysing for a route, a screen or a command."""

import re
from functools import lru_cache, partial

from scoring.common.words import Term, holds, stems
from scoring.facts.project import Project
from scoring.repository.files import is_vendored

MAX_FILES_READ = 20
MAX_FILES_ANALYSED = 3
_FOLDER = re.compile(
    r"(?:^|/)(?:\.?(?:cypress|playwright)|(?:[\w.]+[-_])?(?:e2e|end[-_]?to[-_]?end)(?:[-_]\w+)?|acceptance"
    r"|(?:functional|system|browser)[-_]tests?|tests?/(?:functional|system|browser))/",
    re.IGNORECASE,
)
_FILE = re.compile(r"\.e2e[-.]")
# A segment of a path in a string, or a word on a command line.
_MENTION = r"""(?<!\.)/([A-Za-z][\w-]*)(?=[/"'`?#])|[\[,(] ?["'](?:[\w.-]+ )*([a-z][\w:-]*)["'](?=[,\])])"""
_RUNS_COMMANDS = r"subprocess|child_process|execa|spawn|\brun\w*\("


def is_end_to_end(path: str) -> bool:
    return bool(_FOLDER.search(path) or _FILE.search(path))


def has_end_to_end_tests(project: Project) -> bool:
    return bool(_files(project))


def files_that_mention(key: Term, texts: frozenset[str], project: Project) -> list[str]:
    """Those whose name or routes hold the key, and whose code holds all these texts."""
    near = project.remember(("end-to-end", key), partial(_near, key, project))
    return [path for path in near if all(text in _text(path, project) for text in texts)][:MAX_FILES_ANALYSED]


def _near(key: Term, project: Project) -> list[str]:
    files = _files(project)
    ranked = sorted(files, key=lambda path: -len(set(key).intersection(files[path])))
    if len(ranked) > MAX_FILES_READ:
        ranked = [path for path in ranked[:MAX_FILES_READ] if not set(key).isdisjoint(files[path])]
    mentions = {path: project.remember(("mentions", path), partial(_mentions, path, project)) for path in ranked}
    return [path for path in ranked if key in mentions[path] or holds(files[path], key)]


def _mentions(path: str, project: Project) -> set[Term]:
    text = _text(path, project)
    runs_commands = bool(re.search(_RUNS_COMMANDS, text))
    return {stems(segment or word) for segment, word in re.findall(_MENTION, text) if segment or runs_commands}


def _text(path: str, project: Project) -> str:
    return project.remember(("text", path), partial(project.files.text, path))


def _files(project: Project) -> dict[str, Term]:
    """With the words of their names."""

    def find() -> dict[str, Term]:
        tests = project.select_tests(_in_folders(project.files.paths))
        return {path: stems(" ".join(path.split("/")[-2:])) for path in tests}

    return project.remember("end-to-end files", find)


@lru_cache(maxsize=2)
def _in_folders(paths: frozenset[str]) -> list[str]:
    folder_of = {path: path[: path.rfind("/") + 1] for path in paths}
    folders = {folder for folder in set(folder_of.values()) if is_end_to_end(folder) and not is_vendored(folder)}
    return [
        path for path, folder in folder_of.items() if folder in folders or (".e2e" in path and not is_vendored(path))
    ]

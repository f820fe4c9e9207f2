"""A throw-away copy of the working tree, which is all that is ever broken or run."""

import os
import shutil
import stat
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from bot.local.git import Git, decode

LARGEST_IGNORED_BYTES = 50_000_000
_CACHES = ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".cache", ".vite", ".vite-temp")
_LEFT_BEHIND = (*_CACHES, ".git", ".tox", ".nox", ".stryker-tmp", "htmlcov")


class Copy:
    """Dependencies, and whatever else is ignored and large, are linked rather than copied."""

    def __init__(self, original: Path, root: Path) -> None:
        self.original, self.root = original, root
        self.ignored: list[str] = []  # the ignored files that were copied, such as a build's output
        self._rewritten: set[str] = set()
        self._stamp = time.time()

    def fill(self, paths: Iterable[str]) -> None:
        self.root.mkdir(parents=True)
        git, paths = Git(self.original), list(paths)
        listing = git.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        others = {path.rstrip("/") for path in decode(listing).split("\0") if path}
        modules = git.ask("config", "--file", ".gitmodules", "--get-regexp", r"\.path$") or ""
        others |= {line.partition(" ")[2] for line in modules.splitlines()}
        for path in paths:
            above, found, _ = f"/{path}/".partition("/node_modules/")
            if found and self.original.joinpath(above[1:], "package.json").exists():
                others.add(f"{above}/node_modules"[1:])
            else:
                self._file(path)
        for path in sorted(others):
            self._other(path)
        # Node also looks for packages in the folders above the repository.
        if above_it := next((one for one in self.original.parents if (one / "node_modules").is_dir()), None):
            (self.root.parent / "node_modules").symlink_to(above_it / "node_modules")

    def rewrite(self, contents: Mapping[str, bytes]) -> None:
        """These take the place of the files of an earlier call, which become as they were."""
        for path in self._rewritten - contents.keys():
            self._write(path, (self.original / path).read_bytes())
        self._stamp += 2  # Python tells a changed file by its size and the second of its last change
        for path, content in contents.items():
            self._write(path, content)
        self._rewritten = set(contents)

    def _write(self, path: str, content: bytes) -> None:
        target = self.root / path
        if target.parent.resolve().is_relative_to(self.root) and target.is_file() and not target.is_symlink():
            target.chmod(target.stat().st_mode | stat.S_IWUSR)
            target.write_bytes(content)
            os.utime(target, (self._stamp, self._stamp))

    def _file(self, path: str) -> None:
        source, target = self.original / path, self.root / path
        if source.is_symlink():
            self._link(path)
        elif source.is_file() and os.access(source, os.R_OK) and not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)

    def _link(self, path: str) -> None:
        """What leads into the working tree leads into the copy, as a workspace's package has to."""
        source, target = self.original / path, self.root / path
        destination = Path(os.path.realpath(source))
        if source.is_symlink() and destination.is_relative_to(self.original):
            destination = self.root / destination.relative_to(self.original)
        if not os.path.lexists(target) and not _is_behind_link(target, self.root):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.symlink_to(destination)

    def _other(self, path: str) -> None:
        source = self.original / path
        if (
            source.name in _LEFT_BEHIND
            or self.root.is_relative_to(source)
            or _is_behind_link(self.root / path, self.root)
        ):
            return
        if source.name == "node_modules":
            self._packages(path)
        elif source.is_symlink() or (files := _files_in(source)) is None:
            self._link(path)
        else:
            for file in files:
                relative = str(file.relative_to(self.original))
                if file.name == "node_modules":
                    self._packages(relative)
                else:
                    self.ignored.append(relative)
                    self._file(relative)

    def _packages(self, folder: str) -> None:
        """A folder of our own, so that what tools cache in it stays in the copy."""
        for entry in (self.original / folder).glob("*"):
            if entry.name.startswith("@") or entry.name == ".bin":
                self._packages(f"{folder}/{entry.name}")
            elif entry.name not in _CACHES:
                self._link(f"{folder}/{entry.name}")


def _is_behind_link(target: Path, root: Path) -> bool:
    return not Path(os.path.realpath(target.parent)).is_relative_to(root)


def _files_in(top: Path) -> list[Path] | None:
    """None for a virtual environment, or for what is too large to copy."""
    found, size, pending = [], 0, [top]
    while pending:
        path = pending.pop()
        if path.is_symlink() or path.name == "node_modules" or not path.is_dir():
            found.append(path)
            size += max(10_000, path.lstat().st_size if os.path.lexists(path) else 0)
        elif (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists() or not os.access(path, os.R_OK):
            return None
        else:
            pending += [child for child in path.iterdir() if child.name not in _LEFT_BEHIND]
        if size > LARGEST_IGNORED_BYTES:
            return None
    return found

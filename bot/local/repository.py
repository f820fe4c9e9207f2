"""Finding a repository, naming its revisions, and listing what changed between them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Self

from bot.blob_ids import is_blob
from bot.local.git import Git, RepositoryError, decode
from bot.local.objects import ObjectStore
from bot.local.snapshots import SUBMODULE_MODE, CommitSnapshot, LocalSnapshot, StagedFiles, WorkingTree
from scoring.snapshot import Change, MemorySnapshot, Snapshot

_USUAL_BRANCHES = ("main", "master", "trunk", "develop")
_NO_FILE_MODES = ("000000", SUBMODULE_MODE)


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    parent: str | None  # the first
    subject: str


class Repository:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise RepositoryError(f"{folder} is not a folder")
        try:
            answer = Git(folder).run("rev-parse", "--is-inside-work-tree", "--is-shallow-repository", "--show-cdup")
        except RepositoryError as error:
            if "not a git repository" in str(error):
                raise RepositoryError(f"{folder.absolute()} is not a git repository") from None
            raise
        inside, shallow, *way_up = decode(answer).splitlines()
        self.has_working_tree = inside == "true"
        self.shallow = shallow == "true"
        self.folder = folder.resolve()
        self.root = self.folder.joinpath(*way_up).resolve() if self.has_working_tree else self.folder
        self._git = Git(self.root)
        self._objects = ObjectStore(self._git)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._objects.close()

    def find(self, revision: str) -> str | None:
        # Two steps, since a suffix would become part of the pattern in a revision like `:/message`.
        named = self._git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        if not named or not named.isalnum():
            return None
        return self._git.ask("rev-parse", "--verify", "--quiet", f"{named}^{{commit}}")

    def resolve(self, revision: str) -> str:
        if commit := self.find(revision):
            return commit
        if revision == "HEAD":
            raise RepositoryError("this repository has no commit yet")
        hint = " (this clone is shallow; `git fetch --unshallow` gets the rest)" if self.shallow else ""
        raise RepositoryError(f"unknown revision: {revision}{hint}")

    def default_branch(self) -> str | None:
        """The branch that a change would be merged into, as far as this clone knows."""
        listing = self._git.ask("for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
        targets = dict(line.split(" ", 1) for line in (listing or "").split("\n") if line)
        in_workflow = os.environ.get("GITHUB_BASE_REF")
        candidates = [f"refs/remotes/origin/{in_workflow}"] if in_workflow else []
        candidates += [
            f"refs/remotes/{at}/{name}" for at in ("upstream", "origin") for name in ("HEAD", *_USUAL_BRANCHES)
        ]
        candidates += [f"refs/heads/{name}" for name in _USUAL_BRANCHES]
        found = next((targets[name] or name for name in candidates if name in targets), None)
        return found and found.split("/", 2)[2]

    def describe(self, head: LocalSnapshot) -> tuple[str, str]:
        """Its name and the revision, for people. Only the path of a remote's address shows, never a credential."""
        remote = re.search(r"[:/]([\w.-]+/[\w.-]+?)(\.git)?/?$", self._git.ask("config", "remote.origin.url") or "")
        name = remote[1] if remote else self.root.name.removesuffix(".git")
        if isinstance(head, CommitSnapshot):
            return name, f"commit {head.commit[:10]}"
        what, tip = "the working tree" if isinstance(head, WorkingTree) else "the staged files", self.find("HEAD")
        return name, f"{what} on commit {tip[:10]}" if tip else what

    def merge_base(self, one: str, other: str) -> str | None:
        return self._git.ask("merge-base", one, other)

    def history(self, commit: str, count: int) -> list[Commit]:
        """Newest first, along first parents, so that a merge stands for the whole branch that it brought in."""
        listing = self._git.run("rev-list", "--first-parent", f"--max-count={count}", "--format=%P%x00%s", commit, "--")
        lines = decode(listing).split("\n")
        commits = []
        for header, details in zip(lines[0::2], lines[1::2], strict=False):
            parents, _, subject = details.partition("\0")
            commits.append(Commit(header.removeprefix("commit "), parents.partition(" ")[0] or None, subject))
        return commits

    def parent_of(self, commit: Commit) -> str | None:
        """None for a first commit. At the edge of a shallow clone, git only pretends that there is no parent."""
        header = (self._git.ask("cat-file", "commit", commit.id) or "") if commit.parent is None else ""
        if "\nparent " in header.partition("\n\n")[0]:
            raise RepositoryError(f"this shallow clone ends at {commit.id[:7]}; `git fetch --unshallow` gets the rest")
        return commit.parent

    def at(self, commit: str) -> CommitSnapshot:
        return CommitSnapshot(self._git, self._objects, commit)

    def before(self, commit: str | None) -> Snapshot:
        """The base of a change, which is empty for a repository's first commit."""
        return self.at(commit) if commit else MemorySnapshot({})

    def working_tree(self) -> WorkingTree:
        return WorkingTree(self._git, self._objects)

    def staged(self) -> StagedFiles:
        if not self.has_working_tree:
            raise RepositoryError("a bare repository has no staged files")
        return StagedFiles(self._git.with_index_of_hook(), self._objects)

    def current(self) -> CommitSnapshot | WorkingTree:
        return self.working_tree() if self.has_working_tree else self.at(self.resolve("HEAD"))

    def changes(self, base: str | None, head: LocalSnapshot) -> list[Change]:
        if base is None:
            return [Change(path, None) for path in head.paths]
        if isinstance(head, CommitSnapshot):
            return [change for change, _ in _diff(self._git, "diff-tree", "-r", base, head.commit)]
        if isinstance(head, StagedFiles):
            git = self._git.without_filters().with_index_of_hook()
            return [change for change, _ in _diff(git, "diff-index", "--cached", base)]
        untracked = dict.fromkeys(head.untracked)
        changes = []
        for change, old_blob in _diff(self._git.without_filters(), "diff-index", base):
            if change.path is None and change.old_path in untracked:  # dropped from the index, still on disk
                change = Change(change.old_path, change.old_path)
                untracked.pop(change.old_path or "")
            # Git lists every file whose timestamp moved; only a refresh of the index, which is a write, would not.
            if change.path is None or change.path != change.old_path or not _holds(head, change.path, old_blob):
                changes.append(change)
        return changes + [Change(path, None) for path in untracked]


def _diff(git: Git, command: str, *revisions: str) -> list[tuple[Change, str]]:
    options = ("--raw", "-z", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
    try:
        listing = git.run(command, *options, "--find-renames", *revisions, "--")
    except RepositoryError:  # comparing contents needs blobs that this clone may lack
        listing = git.run(command, *options, "--no-renames", *revisions, "--")
    fields = iter(decode(listing).split("\0")[:-1])
    changes = []
    for header in fields:
        old_mode, new_mode, old_blob, _, status = header[1:].split()
        old_path = next(fields)
        path = next(fields) if status[0] in "RC" else old_path
        change = Change(None if new_mode in _NO_FILE_MODES else path, None if old_mode in _NO_FILE_MODES else old_path)
        if change.path or change.old_path:
            changes.append((change, old_blob))
    return changes


def _holds(tree: WorkingTree, path: str, blob: str) -> bool:
    content = tree.read([path])[path]
    return isinstance(content, bytes) and is_blob(content, blob)

"""Commits, trees and diffs, in memory, in the shapes that GitHub gives them."""

import difflib
import hashlib
import re
from dataclasses import dataclass

SYMLINK, SUBMODULE = "120000", "160000"


@dataclass(frozen=True)
class File:
    content: bytes
    mode: str = "100644"

    @property
    def id(self):
        return hashlib.sha1(b"blob %d\0" % len(self.content) + self.content).hexdigest()

    @property
    def lines(self):
        return self.content.decode(errors="replace").removesuffix("\n").split("\n") if self.content else []


def as_file(content):
    if isinstance(content, File):
        return content
    return File(content.encode() if isinstance(content, str) else content)


class Repository:
    def __init__(self):
        self.commits, self.blobs, self.parents = {}, {}, {}
        self.tree_limit = 100_000
        self.without_patch = set()

    def commit(self, parent, changes):
        """A value of None deletes that file."""
        files = self.commits.get(parent, {}) | {path: text and as_file(text) for path, text in changes.items()}
        files |= {path: File(b"") for path, text in changes.items() if text in ("", b"")}
        sha = hashlib.sha1(f"commit {len(self.commits)}".encode()).hexdigest()
        self.commits[sha] = {path: file for path, file in files.items() if file is not None}
        self.parents[sha] = [parent] if parent else []
        self.blobs |= {file.id: file for file in self.commits[sha].values()}
        return sha

    def history(self, sha):
        """Newest first."""
        return [sha, *(earlier for parent in self.parents[sha] for earlier in self.history(parent))]

    def find(self, expression):
        commit, _, path = expression.partition(":")
        return self.commits[commit].get(path) if path else self.blobs.get(expression)

    def tree(self, name, recursive):
        """A folder's id is its commit and its path in hex."""
        commit, _, encoded = name.partition("-")
        folder, rows = bytes.fromhex(encoded).decode(), {}
        for full_path, file in sorted(self.commits[commit].items()):
            if not full_path.startswith(folder):
                continue
            path = full_path.removeprefix(folder)
            first, slash, _ = path.partition("/")
            if slash:
                rows[first] = {
                    "type": "tree",
                    "mode": "040000",
                    "sha": f"{commit}-{f'{folder}{first}/'.encode().hex()}",
                }
            if recursive or not slash:
                kind = "commit" if file.mode == SUBMODULE else "blob"
                rows[path] = {"type": kind, "mode": file.mode, "sha": file.id, "size": len(file.content)}
        listed = [{"path": path, **row} for path, row in rows.items()]
        return {"tree": listed[: self.tree_limit], "truncated": len(listed) > self.tree_limit}

    def changed_files(self, base, head):
        old, new = self.commits[base], self.commits[head]
        gone = {path: file for path, file in old.items() if path not in new}
        rows = []
        for path, file in sorted(new.items()):
            if old.get(path) == file:
                continue
            row = {"filename": path, "sha": file.id, "status": "modified" if path in old else "added"}
            before = old.get(path)
            if before is None and (source := next((name for name in gone if _alike(gone[name], file)), None)):
                before = gone.pop(source)
                row |= {"status": "renamed", "previous_filename": source}
            rows.append(row | self._patch(path, before.lines if before else [], file.lines))
        removed = {path: {"filename": path, "sha": file.id, "status": "removed"} for path, file in gone.items()}
        return rows + [row | self._patch(path, gone[path].lines, []) for path, row in removed.items()]

    def _patch(self, path, before, after):
        patch = "\n".join(list(difflib.unified_diff(before, after, lineterm=""))[2:])
        return {"patch": patch} if patch and path not in self.without_patch else {}

    def patch(self, base, head, path):
        return next((row.get("patch", "") for row in self.changed_files(base, head) if row["filename"] == path), "")

    def in_one_hunk(self, base, head, path, first, last, side):
        pattern = r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@" if side == "RIGHT" else r"^@@ -(\d+)(?:,(\d+))? "
        hunks = re.findall(pattern, self.patch(base, head, path), re.MULTILINE)
        return any(int(start) <= first and last < int(start) + int(length or 1) for start, length in hunks)

    def removes_within(self, base, head, path, first, last):
        """A suggestion on such a range cannot be applied."""
        line = 0
        for row in self.patch(base, head, path).split("\n"):
            if row.startswith("-") and first < line <= last:
                return True
            line = int(re.findall(r"\+(\d+)", row)[0]) if row.startswith("@@") else line + (not row.startswith("-"))
        return False

    def shift(self, old, new, path, first, last):
        """How far some lines moved between two commits, or None if they were edited."""
        if path not in self.commits[new]:
            return None
        before, after = self.commits[old][path].lines, self.commits[new][path].lines
        if before == after:
            return 0
        for start, moved_to, length in difflib.SequenceMatcher(None, before, after, False).get_matching_blocks():
            if start < first and last <= start + length:
                return moved_to - start
        return None


def _alike(one, other):
    return difflib.SequenceMatcher(None, one.lines, other.lines).ratio() > 0.5

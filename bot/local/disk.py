"""Reading a working tree's files, without following a link out of it."""

import os
import stat

from bot.local.git import encode
from bot.local.objects import MAX_FILE_BYTES, TOO_LARGE
from scoring.snapshot import Unreadable

SYMLINK = Unreadable("a symbolic link")


class Disk:
    def __init__(self, root: str) -> None:
        self._root = encode(os.path.realpath(root))
        self._linked_folders: dict[bytes, bool] = {self._root: False}

    def read(self, path: str) -> bytes | Unreadable | None:
        """None for a file that is not there."""
        location = os.path.join(self._root, encode(path))
        try:
            status = os.lstat(location)
            if stat.S_ISLNK(status.st_mode) or self._is_behind_a_link(os.path.dirname(location)):
                return SYMLINK
            if not stat.S_ISREG(status.st_mode):
                return Unreadable("not a regular file")
            if status.st_size > MAX_FILE_BYTES:
                return TOO_LARGE
            with open(location, "rb", buffering=0) as file:
                return file.read()
        except FileNotFoundError:
            return None
        except OSError as error:
            return Unreadable(f"it could not be read ({error.strerror})")

    def _is_behind_a_link(self, folder: bytes) -> bool:
        if folder not in self._linked_folders:
            parent = os.path.dirname(folder)
            is_plain = len(parent) < len(folder) and not folder.endswith(b"/..") and not os.path.islink(folder)
            self._linked_folders[folder] = not is_plain or self._is_behind_a_link(parent)
        return self._linked_folders[folder]

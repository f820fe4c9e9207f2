"""Changing a user's files so that none is ever half written."""

import contextlib
import os
import stat
from collections.abc import Mapping
from pathlib import Path

from bot.local.git import RepositoryError


def replace_files(contents: Mapping[Path, bytes | None]) -> None:
    """None deletes a file. Every new content is on disk before any file changes, so a full disk changes none."""
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in contents.items():
            if path.exists() and not (path.is_file() and os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
                raise RepositoryError(f"{path} cannot be written: it is read-only, or not a regular file")
            if content is not None:
                drafts[path] = path.with_name(f".testworth-{os.urandom(6).hex()}")
                _write(drafts[path], content, like=path)
        for path in contents:
            if path in drafts:
                os.replace(drafts[path], path)
            else:
                path.unlink()
    except OSError as error:
        raise RepositoryError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def _write(draft: Path, content: bytes, like: Path) -> None:
    with draft.open("xb") as file:
        if like.exists():
            status = like.stat()
            with contextlib.suppress(PermissionError):  # only root may give a file away
                os.fchown(file.fileno(), status.st_uid, status.st_gid)
            os.fchmod(file.fileno(), stat.S_IMODE(status.st_mode))
        file.write(content)
        file.flush()
        os.fsync(file.fileno())

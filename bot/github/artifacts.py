"""The file that a workflow run uploaded for us. Its author is not trusted, so nothing of it is written to disk."""

import io
import zipfile
import zlib

from bot.github.app import Uninstalled
from bot.github.installation import Session
from handlers.ports import Refused
from scoring.snapshot import Unreadable

NAME = "testworth-proof"
SIZE_LIMIT = 5_000_000  # bytes, packed or not

_TOO_LARGE = Unreadable(f"it is larger than {SIZE_LIMIT // 10**6} MB")


def proof_file(session: Session, api: str, run: int) -> bytes | Unreadable | None:
    """None where the run has none, or the App may not read Actions."""
    try:
        listed = session.get(f"{api}/actions/runs/{run}/artifacts?name={NAME}")["artifacts"]
        ours = [each for each in listed if each["name"] == NAME and not each.get("expired")]
        if not (newest := max(ours, key=lambda each: each["id"], default=None)):
            return None
        if newest["size_in_bytes"] > SIZE_LIMIT:
            return _TOO_LARGE
        # This redirects to a storage host, and httpx drops our token on the way there.
        return _unpacked(session.get_raw(f"{api}/actions/artifacts/{int(newest['id'])}/zip"))
    except Refused as refusal:
        if isinstance(refusal, Uninstalled):
            raise
        return None


def _unpacked(archive: bytes) -> bytes | Unreadable:
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as folder:
            files = [each for each in folder.infolist() if not each.is_dir()]
            files = files if len(files) == 1 else [each for each in files if each.filename == f"{NAME}.json"]
            # Only these two methods can be stopped at the limit.
            if len(files) != 1 or files[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                return Unreadable(f"it does not hold {NAME}.json")
            with folder.open(files[0]) as file:
                content = file.read(SIZE_LIMIT + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return Unreadable("it is not a sound zip file")
    return content if len(content) <= SIZE_LIMIT else _TOO_LARGE

"""The temporary folder of one run, which goes, with every process that was started in it, even after `kill -9`."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.prove import processes

_WHEN_INPUT_ENDS = 'read _; exec "$@"'


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="testworth-")).resolve()
    clear_up = [sys.executable, "-P", processes.__file__, str(folder)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        ["/bin/sh", "-c", _WHEN_INPUT_ENDS, "sh", *clear_up],
        stdin=subprocess.PIPE,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    ) as janitor:
        try:
            yield folder
        finally:
            processes.end_processes(str(folder))
            shutil.rmtree(folder, ignore_errors=True)
            janitor.kill()

"""Finds and ends what the tests left running, by the folder that each process names in its environment.

Run as a program, this also clears up after a `prove` that was killed.
"""

import contextlib
import shutil
import sys

import psutil

FOLDER_VARIABLE = "TESTWORTH_PROVE"
BREAKS_VARIABLE = "TESTWORTH_BREAKS"  # only what a test starts has this one


def end_processes(folder: str, *, only_of_tests: bool = False) -> None:
    """Also those that left their process group, as a daemon does."""
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            environment = process.environ()
            is_ours = f"{environment.get(FOLDER_VARIABLE)}/".startswith(f"{folder}/")
            if is_ours and (BREAKS_VARIABLE in environment or not only_of_tests):
                process.kill()


def resident_bytes(pid: int) -> int:
    """Of the largest process that descends from it."""
    sizes = [0]
    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                sizes.append(process.memory_info().rss)
    return max(sizes)


if __name__ == "__main__":
    end_processes(sys.argv[1])
    shutil.rmtree(sys.argv[1], ignore_errors=True)

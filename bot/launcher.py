"""The `testworth` command's entry point, installed as `testworth/__main__.py` beside our three packages."""

import gc
import os
import site
import sys


def main() -> None:
    home = os.path.dirname(os.path.abspath(__file__))
    site_packages = os.path.dirname(home)
    # The working directory and PYTHONPATH often lead into the audited repository, whose code must never be imported.
    foreign = {os.path.abspath(entry) for entry in ["", *os.environ.get("PYTHONPATH", "").split(os.pathsep)]}
    foreign -= {site_packages, os.path.dirname(os.__file__)}
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) not in foreign]
    if os.path.isdir(os.path.join(home, "bot")):
        sys.path.insert(0, home)  # first, so that another project's `bot` or `handlers` never wins
    else:
        site.addsitedir(site_packages)  # an editable install, whose checkout may just have been dropped
    gc.set_threshold(100_000)  # importing makes no garbage, yet the default would search for it a hundred times
    from bot.cli import main as run

    try:
        run()
    finally:
        gc.freeze()  # or Python would search every object for garbage on its way out


if __name__ == "__main__":
    main()

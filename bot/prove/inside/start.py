"""Called by a `sitecustomize`, and so in every Python that the tests start."""

import builtins
import importlib.util
import os
import sys
from importlib.machinery import PathFinder

from . import guards, imports, switch


def start() -> None:
    vars(builtins)["__tw__"] = switch.on
    imports.install()
    guards.install()
    home = os.path.dirname(os.path.dirname(__file__))
    hidden = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != home])
    if hidden is not None and hidden.loader is not None:
        hidden.loader.exec_module(importlib.util.module_from_spec(hidden))

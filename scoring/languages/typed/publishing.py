"""Whether code is handed out for others to build on."""

import re

from scoring.repository.modules import Module

_NOTICE = re.compile(rb"copyright|\blicen[cs]e", re.I)


def has_a_licence_notice(module: Module) -> bool:
    head = module.source.data.partition(b"\npackage ")[0]
    return not head.startswith(b"package ") and _NOTICE.search(head) is not None

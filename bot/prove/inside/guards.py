"""Keeps the tests off the network, notes what they share, and takes the switches along into child processes."""

from __future__ import annotations

import errno
import functools
import os
import re
import subprocess
import sys
from typing import Any
from weakref import WeakSet

from . import switch

# These reach their database from C, where no audit event is raised.
_DRIVERS = ("psycopg", "psycopg2", "MySQLdb", "_mysql_connector", "mariadb", "pyodbc", "cx_Oracle", "grpc", "zmq")
_LOOPBACK = re.compile(r"|(.*\.)?localhost(\.localdomain)?\.?|(::ffff:)?127(\.\d+){3}|0\.0\.0\.0|::1?", re.I)
_NUMERIC = re.compile(r"[\d.]+|.*:.*")
_NOBODY_ELSES = re.compile(r"^/dev/|/__pycache__|/\.hypothesis|/\.pytest_cache|^:memory:$|^$|mode=memory")
_HOME = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_HOSTNAME = os.uname().nodename

_private = [switch.FOLDER]
_told: set[str] = set()
_own_sockets: WeakSet[Any] = WeakSet()  # each on a port that the system picked


def install() -> None:
    sys.addaudithook(_audit)
    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def start_with_switches(self: Any, *arguments: Any, **options: Any) -> None:
        options.update({"env": _with_switches(options.get("env"))} if len(arguments) < 11 else {})
        start(self, *arguments, **options)

    subprocess.Popen.__init__ = start_with_switches  # type: ignore[method-assign]


def start_over() -> None:
    _told.clear()
    if any(name in sys.modules for name in _DRIVERS):
        _shares("connection")


def _with_switches(given: Any) -> dict[str, str]:
    found = {os.fsdecode(name): os.fsdecode(value) for name, value in (os.environ if given is None else given).items()}
    others = [entry for entry in found.get("PYTHONPATH", "").split(os.pathsep) if entry and entry != _HOME]
    found["PYTHONPATH"] = os.pathsep.join([_HOME, *others])
    found[switch.FOLDER_VARIABLE] = switch.FOLDER
    found[switch.BREAKS_VARIABLE] = " ".join(map(str, switch.active))
    return found


def _shares(what: str) -> None:
    if what not in _told:
        _told.add(what)
        switch.tell("shares", what=what)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if handler := _HANDLERS.get(event):
        handler(*arguments)


def _refuse_unless_local(host: object) -> None:
    name = host.decode(errors="replace") if isinstance(host, bytes) else str(host or "")
    if not switch.SETTINGS["network"] and name != _HOSTNAME and not _LOOPBACK.fullmatch(name):
        raise OSError(errno.ENETUNREACH, f"testworth prove allows only loopback, not {name}; see --allow-network")


def _connects(socket: object, address: object) -> None:
    if isinstance(address, tuple):
        _refuse_unless_local(address[0])
    if not (isinstance(address, tuple) and address[1] in _own_ports()):
        _shares("connection")


def _own_ports() -> list[int]:
    return [one.getsockname()[1] for one in list(_own_sockets) if one.fileno() >= 0]


def _looks_up(host: object, *rest: object) -> None:
    if not (isinstance(host, str) and _NUMERIC.fullmatch(host)):
        _refuse_unless_local(host)


def _binds(socket: object, address: object) -> None:
    if isinstance(address, tuple) and address[1] == 0 and hasattr(socket, "__weakref__"):
        _own_sockets.add(socket)
    else:
        _shares("connection")


def _is_shared(path: Any) -> bool:
    name = "" if isinstance(path, int) else os.fsdecode(path)
    return not _NOBODY_ELSES.search(name) and not name.startswith(tuple(_private))


def _opens(path: Any, mode: object, flags: int) -> None:
    if flags & (os.O_WRONLY | os.O_RDWR) and _is_shared(path) and not os.path.isdir(path):
        _shares("file")


def _makes_folder(path: Any, *rest: object) -> None:
    if _is_shared(path) and not os.path.isdir(path):
        _shares("file")


def _opens_database(path: Any) -> None:
    if _is_shared(path):
        _shares("connection")


def _keeps_private(path: Any) -> None:
    _private.append(os.fsdecode(path))


_HANDLERS: dict[str, Any] = {
    **dict.fromkeys(("socket.connect", "socket.sendto"), _connects),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), _looks_up),
    **dict.fromkeys(("tempfile.mkstemp", "tempfile.mkdtemp"), _keeps_private),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.posix_spawn", "os.exec"), lambda *_: _shares("process")),
    "socket.bind": _binds,
    "open": _opens,
    "os.mkdir": _makes_folder,
    "sqlite3.connect": _opens_database,
}

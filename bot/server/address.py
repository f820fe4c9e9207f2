"""Whether GitHub could deliver to an address, judged from its text. Nothing is looked up or connected to."""

import contextlib
import re
import socket
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import SplitResult, urlsplit

_HOST_NAME = re.compile(r"(?:(?!-)[a-z0-9_-]{1,63}(?<!-)\.)*(?![0-9]+$)[a-z0-9-]{1,63}")
_OWN_MACHINE = re.compile(r"(.*\.)?localhost(\.localdomain)?")
_PRIVATE_NAME = re.compile(r"[^.]*|.*\.(local|localdomain|internal|intranet|lan|home|corp|home\.arpa|svc)")
_USE_A_TUNNEL = "Give this server's public address, or start a tunnel and give that."


def webhook_url(given: str, *, private_allowed: bool) -> str:
    """The address with `/webhook` at its end. A ValueError says why GitHub could not use it."""
    url = _parsed(given.strip())
    host = (url.hostname or "").removesuffix(".")
    number = _as_number(host)
    name = "" if number else _as_name(host)
    if _OWN_MACHINE.fullmatch(name) or (number and (number.is_loopback or number.is_unspecified)):
        raise ValueError(f"GitHub cannot reach {host}: to GitHub, that is its own machine. {_USE_A_TUNNEL}")
    if number and (number.is_link_local or number.is_multicast or number.is_reserved):
        raise ValueError(f"GitHub cannot reach {host}: no other network leads to it. {_USE_A_TUNNEL}")
    if not private_allowed and (not number.is_global if number else _PRIVATE_NAME.fullmatch(name)):
        raise ValueError(f"GitHub cannot reach {host}: it is a private address. {_USE_A_TUNNEL}")
    return url._replace(path=url.path.rstrip("/").removesuffix("/webhook") + "/webhook", fragment="").geturl()


def _parsed(text: str) -> SplitResult:
    if " " in text or not text.isprintable():
        raise ValueError("The address holds a space or an invisible character.")
    if not re.match(r"https?://", text, re.IGNORECASE):
        raise ValueError("The address should start with https://.")
    if re.match(r"\w+://https?:?/", text, re.IGNORECASE):
        raise ValueError("The address has https:// twice.")
    try:
        url = urlsplit(text)
        has_port = url.port != 0
    except ValueError:
        has_port = False
    if not has_port:
        raise ValueError("The address has no valid host and port.")
    if "@" in url.netloc:
        raise ValueError("Leave out the user name and password. GitHub signs each delivery instead.")
    return url


def _as_number(host: str) -> IPv4Address | IPv6Address | None:
    with contextlib.suppress(ValueError):
        number = IPv6Address(host)
        return number.ipv4_mapped or number
    with contextlib.suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))  # which also reads 127.1 and 0x7f000001
    return None


def _as_name(host: str) -> str:
    with contextlib.suppress(UnicodeError):
        if _HOST_NAME.fullmatch(name := host.encode("idna").decode()):
            return name
    raise ValueError("The address has no valid host name.")

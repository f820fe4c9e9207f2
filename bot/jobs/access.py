"""Lets go of the repositories that an installation has lost without saying which."""

import itertools

from bot.github.client import PAGE_SIZE
from bot.github.installation import Session
from bot.storage.watchlist import Watchlist


def review_access(session: Session, watchlist: Watchlist, installation: int) -> None:
    lost = watchlist.repositories(installation)
    for page in itertools.count(1):
        if not lost:
            return
        granted = session.get(f"/installation/repositories?per_page={PAGE_SIZE}&page={page}")["repositories"]
        lost -= {repository["id"] for repository in granted}
        if len(granted) < PAGE_SIZE:
            break
    watchlist.revoke(installation, sorted(lost))

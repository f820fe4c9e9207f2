"""Maintainers' answers, by reaction or by command."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from handlers import ledger
from handlers.ports import GitHub, OwnComment, PullContext
from handlers.state import PullState, Thread, Tracked, Vote
from handlers.text import markers


@dataclass(frozen=True)
class Sighting:
    """Our inline comments as GitHub has them now, with the thumbs on each where those could be read."""

    comments: dict[int, OwnComment]
    thumbs: dict[int, list[Vote] | None]

    @property
    def fingerprint(self) -> str:
        seen = [
            (key, self.comments[key].span, sorted((vote.login, vote.answer) for vote in self.thumbs[key] or ()))
            for key in sorted(self.comments)
        ]
        return hashlib.sha256(ascii(seen).encode()).hexdigest()

    @cached_property
    def by_key(self) -> dict[str | None, list[OwnComment]]:
        """A review that landed late, after its retry, leaves two copies of each comment."""
        copies: dict[str | None, list[OwnComment]] = {}
        for comment in self.comments.values():
            copies.setdefault(markers.thread_key(comment.body), []).append(comment)
        return copies

    def copies(self, thread: Thread) -> list[OwnComment]:
        own = self.comments.get(thread.comment_id or 0)  # whose marker a maintainer may have edited away
        return [*dict.fromkeys([*([own] if own else []), *self.by_key.get(thread.key, [])])]


def look(github: GitHub) -> Sighting:
    comments = [comment for comment in github.own_inline_comments() if markers.takes_answers(comment.body)]
    # One person's thumb replaced by another's keeps the count, so every comment that has thumbs is asked.
    thumbs = {comment.id: github.thumbs(comment.id) if comment.has_thumbs else [] for comment in comments}
    return Sighting({comment.id: comment for comment in comments}, thumbs)


def barred_as_author(state: PullState, login: str) -> bool:
    return login == state.author and not state.allow_author


def count_reactions(context: PullContext, sighting: Sighting) -> list[ledger.Entry]:
    state, entries = context.state, []
    can_write = cache(context.github.can_write)
    for finding in state.findings:  # a thumb on a resolved one must not wait to answer for its return
        copies = sighting.copies(state.threads[finding.thread]) if finding.thread else []
        seen = [sighting.thumbs[copy.id] for copy in copies]
        if not seen or None in seen:
            continue  # deleting a comment takes nobody's decision back
        thumbs = [*dict.fromkeys(vote for votes in seen for vote in votes or ())]
        # A thumb that once counted goes on counting, even if its owner has since lost access.
        added = [
            vote
            for vote in thumbs
            if vote not in finding.votes and not barred_as_author(state, vote.login) and can_write(vote.login)
        ]
        overruled = {vote.login for vote in added if not _has_spoken_since(finding, vote, by_command=True)}
        kept = [vote for vote in finding.votes if (vote.login not in overruled if vote.by_command else vote in thumbs)]
        entries += _set_votes(state, finding, kept + added)
    return entries


def count_command(state: PullState, findings: Iterable[Tracked], vote: Vote) -> list[ledger.Entry]:
    """A command that comes late does not undo what the same person has said since."""
    entries = []
    for finding in findings:
        if not any(_has_spoken_since(finding, vote, by_command=kind) for kind in (True, False)):
            others = [other for other in finding.votes if not (other.by_command and other.login == vote.login)]
            entries += _set_votes(state, finding, [*others, vote])
    return entries


def _has_spoken_since(finding: Tracked, vote: Vote, *, by_command: bool) -> bool:
    """Within one second only two commands can be told apart. Otherwise the one that we see last counts."""
    places = 2 if by_command and vote.by_command else 1
    return any(
        (other.login, other.by_command) == (vote.login, by_command) and other.order[:places] > vote.order[:places]
        for other in finding.votes
    )


def _set_votes(state: PullState, finding: Tracked, votes: list[Vote]) -> list[ledger.Entry]:
    before, finding.votes = finding.stances, votes
    after, commit = finding.stances, state.audit.head if state.audit else ""
    entries = [ledger.about(finding, "withdrawn", commit, login) for login in before if login not in after]
    for login, vote in after.items():
        if before.get(login) != vote:
            entries.append(ledger.about(finding, vote.answer.value, commit, login, vote.reason))
    if entries:
        finding.last_answer = finding.answer
    return entries

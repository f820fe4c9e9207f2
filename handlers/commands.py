"""Someone wrote a command."""

import contextlib
import math
import re
from dataclasses import dataclass, field

from handlers import decisions, ledger, pull_request
from handlers.command_parser import Command, mentions, parse_commands
from handlers.ports import CommentsRefused, GitHub, PullContext, Remark
from handlers.state import Answer, PullState, Tracked, Vote
from handlers.text import markers, replies
from handlers.text.layout import BODY_LIMIT, fit, paragraphs
from handlers.tracking import ID_LENGTH

AUTHOR_AUDITS_PER_HOUR = 5
CLOCK_GRAIN = 1  # second, to which GitHub rounds its times down
REMEMBERED = 200  # commands, and paths that they named

_ANSWERS = {"confirm": Answer.CONFIRMED, "dismiss": Answer.DISMISSED}
_TARGET = re.compile(rf"[\s,]*`?(all|[0-9a-f]{{{ID_LENGTH}}})`?(?:[,.:;]|(?=\s)|$)", re.IGNORECASE)


def acknowledge(github: GitHub, remark: Remark) -> None:
    """Strangers get nothing at all, so that they cannot spend the installation's writes."""
    if github.can_write(remark.login) or (_is_author(remark) and github.spend_allowance(remark.login, "eyes")):
        with contextlib.suppress(CommentsRefused):
            github.acknowledge(remark)


def obey(context: PullContext, remark: Remark, token: str) -> None:
    state, orders = context.state, _Orders(context, remark, context.github.can_write(remark.login))
    allowance = None
    if not orders.is_maintainer and orders.key not in state.commands_done:
        allowance = context.github.spend_allowance(remark.login, "commands") if _is_author(remark) else 0
        if not allowance:
            return
    state.author = remark.pull_author
    answers = [orders.carry_out(command) for command in parse_commands(remark.body)]
    state.commands_done = [*state.commands_done, orders.key][-REMEMBERED:]
    context.save(orders.entries)
    if orders.audit:
        pull_request.audit(context, token, asked=True)
        answers += _after_audit(state, orders.paths)
    else:
        pull_request.refresh(context, token)
    if allowance == 1:
        answers.append(replies.ALLOWANCE_SPENT)
    if text := [f"{answer}\n" for answer in dict.fromkeys(answers) if answer]:
        _reply_once(context.github, remark, fit(text, BODY_LIMIT))


def overhear(context: PullContext, remark: Remark, token: str) -> None:
    """A comment with no command. Someone is here, and may have reacted too."""
    state, github = context.state, context.github
    pull_request.refresh(context, token)
    if state.hinted or not state.open:
        return
    unanswered = any(finding.open and not finding.answer for finding in _in_thread(state, remark))
    if (unanswered or mentions(remark.body, github.own_name())) and github.can_write(remark.login):
        _reply_once(github, remark, replies.HINT_IN_THREAD if unanswered else replies.HINT)
        state.hinted = True
        context.save()


def _is_author(remark: Remark) -> bool:
    return remark.login == remark.pull_author


def _in_thread(state: PullState, remark: Remark) -> list[Tracked]:
    keys = {thread.key for thread in state.threads.values() if remark.thread and thread.comment_id == remark.thread}
    return [finding for finding in state.present if finding.thread in keys]


def _written_by(remark: Remark) -> float:
    """The latest that it can have been written. Our own clock is the finer, but a delivery can be late."""
    times = (remark.written_at and remark.written_at + CLOCK_GRAIN, remark.received_at)
    return min(filter(None, times), default=math.inf)


def _unresolved_at(state: PullState, moment: float) -> list[Tracked]:
    return [finding for finding in state.findings if not finding.resolved_in or moment < finding.resolved_at]


def _after_audit(state: PullState, paths: list[str]) -> list[str]:
    if not state.open:
        return [replies.CLOSED]
    if not state.audit or (state.check and state.check.problem):
        return []
    report = state.audit.report
    read = {test.file for test in report.tests} | {file.file for file in report.skipped}
    return [replies.no_tests_in(path) for path in paths if not any(f"{file}/".startswith(f"{path}/") for file in read)]


def _reply_once(github: GitHub, remark: Remark, text: str) -> None:
    marker = markers.reply(remark.id)
    earlier = github.own_inline_comments() if remark.thread else github.own_conversation_comments()
    if not any(comment.body.startswith(marker) for comment in earlier):
        with contextlib.suppress(CommentsRefused):
            github.post_comment(f"{marker}\n\n{text}", remark.thread)


@dataclass(slots=True)
class _Orders:
    """The commands of one comment. Each returns what to say in reply, if anything."""

    context: PullContext
    remark: Remark
    is_maintainer: bool
    entries: list[ledger.Entry] = field(default_factory=list)
    audit: bool = False
    paths: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        return f"{'thread' if self.remark.thread else 'conversation'} {self.remark.id}"

    def carry_out(self, command: Command) -> str:
        match command.name:
            case "audit":
                return self._audit(command.argument)
            case "confirm" | "dismiss":
                return self._decide(command)
            case "explain":
                return self._explain(command)
            case "stats":
                return replies.stats(self.context.store.rule_counts())
            case "help":
                return replies.HELP
        return replies.unknown_command(command.name)

    def _audit(self, argument: str) -> str:
        state, now = self.context.state, self.context.now
        if not self.is_maintainer and self.key not in state.author_audits:
            state.author_audits = {key: time for key, time in state.author_audits.items() if time > now - 3600}
            if len(state.author_audits) >= AUTHOR_AUDITS_PER_HOUR:
                return replies.too_many_audits(AUTHOR_AUDITS_PER_HOUR)
            state.author_audits[self.key] = now
        self.audit = True
        if path := argument.strip("`\"'").rstrip(".").removeprefix("./").strip("/")[:1_000]:
            self.paths.append(path)
            state.named_paths = [*dict.fromkeys([*state.named_paths, path])][-REMEMBERED:]
        return ""

    def _decide(self, command: Command) -> str:
        state, login = self.context.state, self.remark.login
        if not self.is_maintainer:
            return replies.MAINTAINERS_ONLY
        if decisions.barred_as_author(state, login):
            return replies.NOT_THE_AUTHOR
        findings, reason, complaint = self._targets(command)
        written = _written_by(self.remark)
        unseen = [finding for finding in findings if finding.since > written]
        if self.key not in state.commands_done:  # a retry must not undo what was said since
            order = self.remark.written_at, self.remark.id
            vote = Vote(login, _ANSWERS[command.name], by_command=True, reason=reason[:500], order=order)
            self.entries += decisions.count_command(state, (each for each in findings if each.since <= written), vote)
            for finding in findings:
                self._catch_up(finding, vote, written)
        return paragraphs(complaint, replies.newer_than_command(unseen) if unseen else "")

    def _catch_up(self, finding: Tracked, vote: Vote, written: float) -> None:
        """Do what the pushes since would have done, had the command come on time."""
        if finding.first_seen <= written < finding.since:
            finding.was_confirmed = vote.answer is Answer.CONFIRMED
        if finding.resolved_in and written < finding.resolved_at and finding.insisted_on:
            finding.resolved_in, self.audit = None, True  # it takes more to cure a confirmed finding

    def _explain(self, command: Command) -> str:
        findings, _, complaint = self._targets(command)
        cases, audit = self.context.state.cases(), self.context.state.audit
        explained = [replies.explanation(finding, cases.get(finding.id)) + "\n" for finding in findings]
        dated = replies.lines_of(audit.head) if findings and audit and not self.context.state.lines_hold else ""
        return paragraphs(fit(explained, BODY_LIMIT // 2).strip(), dated, complaint)

    def _targets(self, command: Command) -> tuple[list[Tracked], str, str]:
        """The findings that a command means, the words after them, and any complaint."""
        state, rest, words = self.context.state, command.argument, list[str]()
        known = {finding.id: finding for finding in state.findings}
        in_thread = _in_thread(state, self.remark)
        while found := _TARGET.match(rest):
            word = found[1].lower()
            if word == "all" and not words and not (in_thread and rest[found.end() :].strip()):
                stood = _unresolved_at(state, _written_by(self.remark))
                return stood, rest[found.end() :].strip(), "" if stood else replies.NO_FINDINGS
            if word.isalpha() and word not in known and (words or in_thread):
                break  # "facade" and "all" can also start a reason
            words.append(word)
            rest = rest[found.end() :]
        if not words:
            return in_thread, rest, "" if in_thread else replies.needs_id(command.name)
        unknown = [word for word in words if word not in known]
        findings = [known[word] for word in dict.fromkeys(words) if word in known]
        return findings, rest.strip(), replies.unknown_ids(unknown) if unknown else ""

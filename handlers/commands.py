"""Someone wrote a command."""

import re
from dataclasses import dataclass, field

from handlers import decisions, ledger, pull_request
from handlers.command_parser import Command, parse_commands
from handlers.ports import GitHub, PullContext, Remark
from handlers.state import Answer, PullState, Tracked, Vote
from handlers.text import markers, replies
from handlers.text.layout import BODY_LIMIT, fit
from handlers.tracking import ID_LENGTH

AUTHOR_AUDITS_PER_HOUR = 5
REMEMBERED = 200  # commands, and paths that they named

_ANSWERS = {"confirm": Answer.CONFIRMED, "dismiss": Answer.DISMISSED}
_TARGET = re.compile(rf"[\s,]*`?(all|[0-9a-f]{{{ID_LENGTH}}})`?(?:[,.:;]|(?=\s)|$)", re.IGNORECASE)


def acknowledge(github: GitHub, remark: Remark) -> None:
    """Strangers get nothing at all, so that they cannot spend the installation's writes."""
    if remark.login == remark.pull_author or github.can_write(remark.login):
        github.acknowledge(remark)


def obey(context: PullContext, remark: Remark, token: str) -> None:
    is_maintainer = context.github.can_write(remark.login)
    if not is_maintainer and remark.login != remark.pull_author:
        return
    state, orders = context.state, _Orders(context, remark, is_maintainer)
    state.author = remark.pull_author
    answers = [orders.carry_out(command) for command in parse_commands(remark.body)]
    state.commands_done = [*state.commands_done, orders.key][-REMEMBERED:]
    context.save(orders.entries)
    if orders.audit:
        pull_request.audit(context, token, asked=True)
        answers += _after_audit(state, orders.paths)
    else:
        pull_request.refresh(context, token)
    if text := [f"{answer}\n" for answer in dict.fromkeys(answers) if answer]:
        _reply_once(context.github, remark, fit(text, BODY_LIMIT))


def overhear(context: PullContext, remark: Remark, token: str) -> None:
    """A comment with no command. Someone is here, and may have reacted too."""
    pull_request.refresh(context, token)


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
        if self.key not in state.commands_done:  # a retry must not undo what was said since
            vote = Vote(login, _ANSWERS[command.name], by_command=True, reason=reason[:500])
            self.entries += decisions.count_command(state, findings, vote)
        return complaint

    def _explain(self, command: Command) -> str:
        findings, _, complaint = self._targets(command)
        proposals = self.context.state.proposals()
        explained = [replies.explanation(finding, proposals.get(finding.id)) + "\n" for finding in findings]
        return f"{fit(explained, BODY_LIMIT // 2)}\n{complaint}".strip()

    def _targets(self, command: Command) -> tuple[list[Tracked], str, str]:
        """The findings that a command means, the words after them, and any complaint."""
        state, rest, words = self.context.state, command.argument, list[str]()
        known = {finding.id: finding for finding in state.findings}
        in_thread = [
            finding
            for finding in state.present
            if self.remark.thread and finding.thread and state.threads[finding.thread].comment_id == self.remark.thread
        ]
        while found := _TARGET.match(rest):
            word = found[1].lower()
            if word == "all" and not words and not (in_thread and rest[found.end() :].strip()):
                return state.present, rest[found.end() :].strip(), "" if state.present else replies.NO_FINDINGS
            if word.isalpha() and word not in known and (words or in_thread):
                break  # "facade" and "all" can also start a reason
            words.append(word)
            rest = rest[found.end() :]
        if not words:
            return in_thread, rest, "" if in_thread else replies.needs_id(command.name)
        unknown = [word for word in words if word not in known]
        findings = [known[word] for word in dict.fromkeys(words) if word in known]
        return findings, rest.strip(), replies.unknown_ids(unknown) if unknown else ""

"""The risk standard: the rules that a level cites. A repository replaces it with `risk_standard` in its config."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from scoring.report.scores import Severity


def _about(description: str, **limits: int) -> dict[str, Any]:
    return {"description": description, **limits}


_ID = _about("The id that a rating cites.", min_length=1)
_NAME = _about("The subject, in a few words.", min_length=1)
_KEYWORDS = _about("Whole words or phrases, matched in any case and inflection.", min_length=1)


class _Section:
    __pydantic_config__: ClassVar[dict[str, str]] = {"extra": "forbid"}


@dataclass(frozen=True)
class LevelRule(_Section):
    """The rule that a level cites."""

    id: str = field(metadata=_ID)
    text: str = field(metadata=_about("What the rule says.", min_length=1))


@dataclass(frozen=True)
class Levels(_Section):
    """One rule for each level."""

    low: LevelRule = LevelRule("LEVEL-LOW", "a score below 4.0 is Low")
    medium: LevelRule = LevelRule("LEVEL-MEDIUM", "a score from 4.0 and below 7.0 is Medium")
    high: LevelRule = LevelRule("LEVEL-HIGH", "a score from 7.0 and below 9.0 is High")
    critical: LevelRule = LevelRule("LEVEL-CRITICAL", "a score from 9.0 is Critical")

    def of(self, level: Severity) -> LevelRule:
        rule: LevelRule = getattr(self, level.name.lower())
        return rule


@dataclass(frozen=True)
class RedFlag(_Section):
    """A subject that sets a floor under the level, whatever the complexity."""

    id: str = field(metadata=_ID)
    name: str = field(metadata=_NAME)
    keywords: tuple[str, ...] = field(metadata=_KEYWORDS)
    floor: Literal["medium", "high", "critical"] = field(default="high", metadata=_about("The lowest level allowed."))
    owasp: tuple[str, ...] = field(
        default=(), metadata=_about("OWASP Top 10 entries with their edition, such as A05:2025 Injection.")
    )

    @property
    def level(self) -> Severity:
        return Severity(self.floor.capitalize())


@dataclass(frozen=True)
class StackPart(_Section):
    """A part of the stack that a requirement may touch."""

    id: str = field(metadata=_ID)
    name: str = field(metadata=_NAME)
    complexity: int = field(metadata=_about("That of a requirement that touches it, from 1 to 5.", ge=1, le=5))
    keywords: tuple[str, ...] = field(metadata=_KEYWORDS)


def _list(keywords: str) -> tuple[str, ...]:
    return tuple(keyword.strip() for keyword in keywords.split(","))


_ACCESS = "A01:2025 Broken Access Control"
_CRYPTOGRAPHY = "A04:2025 Cryptographic Failures"

# Payments and personal data are at least High under every standard: one may raise their floors, never drop them.
MANDATORY_FLAGS = (
    RedFlag(
        id="FLAG-PAYMENTS",
        name="payments",
        owasp=(_CRYPTOGRAPHY, "A06:2025 Insecure Design"),
        keywords=_list(
            """payment, pay, paid, charge, refund, payout, invoice, billing, billed, purchase, wallet, chargeback,
            credit card, debit card, saved card, card number, cardholder, cvv, iban, bank account, bank transfer,
            stripe, paypal, braintree, adyen"""
        ),
    ),
    RedFlag(
        id="FLAG-PERSONAL-DATA",
        name="personal data",
        owasp=(_ACCESS, _CRYPTOGRAPHY),
        keywords=_list(
            """personal data, personal information, personal details, personally identifiable, pii, gdpr, hipaa,
            date of birth, birth date, birthdate, social security, ssn, passport number, national id, tax id,
            home address, postal address, shipping address, delivery address, email address, e-mail address,
            phone number, medical record, health record, health data, patient record, biometric"""
        ),
    ),
)
_OTHER_FLAGS = (
    RedFlag(
        id="FLAG-CREDENTIALS",
        name="credentials",
        owasp=("A07:2025 Authentication Failures",),
        keywords=_list("password, credential, two factor, 2fa, mfa, totp, private key, secret key, signing key"),
    ),
    RedFlag(
        id="FLAG-ACCESS-CONTROL",
        name="access control",
        owasp=(_ACCESS,),
        keywords=_list(
            """access control, rbac, privilege, impersonate, has permission, check permission, require permission,
            grant permission, revoke permission, access is denied, access denied, permission denied"""
        ),
    ),
    RedFlag(
        id="FLAG-INJECTION",
        name="injection",
        owasp=("A05:2025 Injection",),
        keywords=_list("xss, cross site scripting, sql injection, command injection, sanitize html, escape html"),
    ),
    RedFlag(
        id="FLAG-DATA-DESTRUCTION",
        name="destroying data",
        owasp=("A08:2025 Software or Data Integrity Failures",),
        keywords=_list(
            """permanently delete, delete permanently, permanent deletion, permanently remove, remove permanently,
            permanently erase, delete forever, delete for good, hard delete, bulk delete, delete all, delete every,
            delete everything, delete account, account deleted, account deletion, delete backup, backup deleted, wipe,
            is wiped, are wiped, be wiped, erase all, erase data, data erased, are erased, erasure, purge all,
            purge data, are purged, destroy data, data destroyed, drop table, drop database, truncate table,
            irreversible, irreversibly, unrecoverable, cannot be undone, cannot be recovered, cannot be restored"""
        ),
    ),
)
_STACK = (
    (
        "STACK-DATABASE",
        "database",
        4,
        """database, db, sql, transaction, migration, rollback, roll back, persist, PostgreSQL, postgres, MySQL,
        MariaDB, SQLite, MongoDB, DynamoDB, Cassandra, Oracle, Prisma, Supabase, Firestore, Elasticsearch""",
    ),
    ("STACK-CACHE", "cache", 4, "cache, ttl, evict, Redis, Memcached, Valkey, Varnish, cdn"),
    (
        "STACK-CONCURRENCY",
        "concurrency and queues",
        4,
        """concurrent, concurrently, simultaneous, simultaneously, race condition, deadlock, mutex, idempotent, queue,
        background job, WebSocket, Kafka, RabbitMQ, Celery, sqs""",
    ),
    (
        "STACK-INTEGRATION",
        "outside services",
        3,
        "webhook, gateway, third party, external service, provider, bank, oauth, sso, smtp, sms, Stripe, PayPal",
    ),
    (
        "STACK-SERVER",
        "server logic",
        3,
        """api, endpoint, server, backend, session, upload, export, stored, GraphQL, Django, Flask, FastAPI, Node.js,
        Next.js, Rails""",
    ),
    (
        "STACK-INTERFACE",
        "interface behaviour",
        2,
        "form, dialog, modal, click, submit, navigate, redirect, dropdown, React, Vue, Angular, Svelte",
    ),
    (
        "STACK-STYLING",
        "styling",
        1,
        """css, style, stylesheet, colour, color, font, theme, layout, margin, padding, spacing, icon, logo, contrast,
        wording, Tailwind, Sass""",
    ),
)


@dataclass(frozen=True)
class RiskStandard(_Section):
    """The rules that risk levels cite. Each list that is given replaces the default's."""

    name: str = field(metadata=_about("The name that ratings cite.", min_length=1))
    version: str = field(metadata=_about("Stored with each evaluation. Change it when the rules change.", min_length=1))
    levels: Levels = Levels()
    red_flags: tuple[RedFlag, ...] = field(
        default=MANDATORY_FLAGS + _OTHER_FLAGS,
        metadata=_about("Subjects that set a floor. Payments and personal data are always at least High."),
    )
    stack: tuple[StackPart, ...] = field(
        default=tuple(StackPart(id, name, complexity, _list(keywords)) for id, name, complexity, keywords in _STACK),
        metadata=_about("Parts of the stack, which give a requirement its complexity."),
    )

    def __post_init__(self) -> None:
        if repeated := [id for id, count in Counter(self._own_ids()).items() if count > 1]:
            raise ValueError(f"the rule id {repeated[0]} is used more than once")

    def _own_ids(self) -> list[str]:
        return [
            *(self.levels.of(level).id for level in Severity),
            *(flag.id for flag in self.red_flags),
            *(part.id for part in self.stack),
        ]

    @property
    def flags(self) -> tuple[RedFlag, ...]:
        """Its own red flags, then the mandatory ones that it does not hold."""
        return self.red_flags + tuple(flag for flag in MANDATORY_FLAGS if flag not in self.red_flags)

    def cite(self, rule: LevelRule | RedFlag | StackPart) -> str:
        source = DEFAULT_STANDARD if isinstance(rule, RedFlag) and rule not in self.red_flags else self
        if isinstance(rule, RedFlag):
            text = f"{rule.name}: at least {rule.level}"
        elif isinstance(rule, StackPart):
            text = f"{rule.name}: complexity {rule.complexity}"
        else:
            text = rule.text
        return f"{source.name} {source.version}, {rule.id} ({text})"

    def citations(self) -> set[str]:
        """Everything that a rating under this standard may cite."""
        rules: list[LevelRule | RedFlag | StackPart] = [*map(self.levels.of, Severity), *self.flags, *self.stack]
        return {*map(self.cite, rules), *(cite_owasp(entry) for flag in self.flags for entry in flag.owasp)}


def cite_owasp(entry: str) -> str:
    return f"OWASP Top 10 {entry}"


DEFAULT_STANDARD = RiskStandard(name="testworth risk standard", version="1.1")

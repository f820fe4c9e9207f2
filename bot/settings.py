"""The server's settings, from the environment or `.env`, and the App's credentials."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.judge.settings import JudgeSettings, JudgeSetupError, read_settings

PREFIX = "TESTWORTH_"


class SetupError(Exception):
    """Something that the operator has to mend. The message names it, and holds no secret."""


@dataclass(frozen=True, slots=True)
class Credentials:
    app_id: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "testworth"


def _api_url(url: str) -> str:
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname:
        raise ValueError("should start with https://")
    return url.rstrip("/")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    app_id: str | None = None
    private_key: SecretStr | None = None
    private_key_path: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    webhook_secret: SecretStr | None = None
    github_api_url: Annotated[str, AfterValidator(_api_url)] = "https://api.github.com"
    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(default_factory=_default_data_dir)
    database_url: SecretStr | None = None
    reaction_poll_seconds: float = Field(default=15, gt=0, allow_inf_nan=False)
    write_interval_seconds: float = Field(default=1, ge=0, le=60)
    audit_deadline_seconds: float = Field(default=300, gt=0, allow_inf_nan=False)
    worker_timeout_seconds: float = Field(default=60, ge=1, allow_inf_nan=False)
    judge_model: str = ""
    judge_base_url: SecretStr = SecretStr("")
    judge_api_key: SecretStr = SecretStr("")
    judge_token_budget: str = ""
    judge_timeout_seconds: str = ""
    judge_allow: str = ""
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"

    @property
    def github_web_url(self) -> str:
        return self.github_api_url.removesuffix("/api/v3").replace("://api.", "://", 1)

    @property
    def is_enterprise_server(self) -> bool:
        return self.github_api_url.endswith("/api/v3")

    @property
    def credentials_path(self) -> Path:
        return self.data_dir / "credentials.json"

    def judge(self) -> JudgeSettings | None:
        values = {
            "MODEL": self.judge_model,
            "BASE_URL": self.judge_base_url.get_secret_value(),
            "API_KEY": self.judge_api_key.get_secret_value(),
            "TOKEN_BUDGET": self.judge_token_budget,
            "TIMEOUT_SECONDS": self.judge_timeout_seconds,
            "ALLOW": self.judge_allow,
        }
        try:
            return read_settings({f"{PREFIX}JUDGE_{name}": value for name, value in values.items()})
        except JudgeSetupError as error:
            raise SetupError(str(error)) from None

    def make_data_dir(self) -> None:
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(f"{PREFIX}DATA_DIR: cannot create {self.data_dir}: {error.strerror}") from None
        if not os.access(self.data_dir, os.W_OK):
            raise SetupError(f"{PREFIX}DATA_DIR: cannot write to {self.data_dir}")

    def credentials(self) -> Credentials | None:
        """Each of the three comes from the settings, or else from what the set-up page stored."""
        stored = self._stored()
        secret = self.webhook_secret.get_secret_value() if self.webhook_secret else None
        found = {
            "APP_ID": self.app_id or stored.get("app_id"),
            "PRIVATE_KEY_PATH": self._key() or stored.get("private_key"),
            "WEBHOOK_SECRET": secret or stored.get("webhook_secret"),
        }
        if not any(found.values()):
            return None
        if missing := [PREFIX + name for name, value in found.items() if not value]:
            raise SetupError(f"the App's credentials are incomplete: set {' and '.join(missing)}")
        app_id, key, secret = map(str, found.values())
        _check_key(key)
        return Credentials(app_id.strip(), key, secret)

    def store(self, credentials: Credentials) -> None:
        write_privately(self.credentials_path, json.dumps({"format": 1, **asdict(credentials)}, indent=2))

    def check_room_for_credentials(self) -> None:
        """Raises the OSError that `store` would."""
        trial = self.credentials_path.with_suffix(".trial")
        write_privately(trial, " " * 8_192)
        trial.unlink()

    def _key(self) -> str | None:
        if self.private_key:
            return self.private_key.get_secret_value().replace("\\n", "\n")  # as one-line variables hold it
        if not self.private_key_path:
            return None
        try:
            return self.private_key_path.read_text("utf-8-sig", errors="replace")
        except OSError as error:
            problem = f"cannot read it: {error.strerror}"  # the value is not shown: it may be the key itself
            raise SetupError(f"{PREFIX}PRIVATE_KEY_PATH: {problem}") from None

    def _stored(self) -> dict[str, str]:
        try:
            return dict(json.loads(self.credentials_path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError, TypeError) as error:
            raise SetupError(f"cannot read {self.credentials_path}: {type(error).__name__}") from None


def write_privately(path: Path, text: str) -> None:
    """Readable by its owner alone from its first byte, and never half written."""
    draft = path.with_suffix(".new")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _check_key(pem: str) -> None:
    try:
        is_rsa = isinstance(load_pem_private_key(pem.encode(), password=None), RSAPrivateKey)
    except (ValueError, TypeError):
        is_rsa = False
    if not is_rsa:
        raise SetupError(
            "the private key is not an RSA key in PEM form: use the .pem file from the App's settings page"
        )


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
        raise SetupError(f"{PREFIX}{str(first['loc'][0]).upper()} {problem}") from None
    except (OSError, UnicodeError) as error:
        raise SetupError(f"cannot read .env as UTF-8 text: {type(error).__name__}") from None

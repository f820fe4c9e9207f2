import os
import time
import uuid
from functools import cache

import pytest
import respx
import sqlalchemy as sa
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.settings import Settings
from bot.storage.database import open_database
from tests.app.fake_api import STORAGE_URL, FakeApi
from tests.app.fake_github import FakeGitHub
from tests.app.harness import API_URL, SECRET, Bot
from tests.app.samples import BASE

POSTGRES = os.environ.get("TESTWORTH_TEST_DATABASE_URL")

_load_key = cache(serialization.load_pem_private_key)  # checking an RSA key costs more than an audit


def pytest_generate_tests(metafunc):
    if getattr(metafunc.module, "ON_BOTH_DATABASES", False) and "database_url" in metafunc.fixturenames:
        metafunc.parametrize("database_url", ["sqlite", "postgresql"] if POSTGRES else ["sqlite"], indirect=True)


@pytest.fixture(scope="session")
def private_key():
    return (
        rsa.generate_private_key(65537, 2048)
        .private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        .decode()
    )


@pytest.fixture
def database_url(request):
    """Empty for the embedded database."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield ""
        return
    url, name = sa.make_url(POSTGRES).set(drivername="postgresql+psycopg"), f"test_{uuid.uuid4().hex}"
    engine = sa.create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(drivername="postgresql", database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture
def environment(monkeypatch, tmp_path, private_key, database_url):
    """A registered App, and nothing of the developer's own settings."""
    for name in [name for name in os.environ if name.upper().startswith("TESTWORTH_")]:
        monkeypatch.delenv(name)
    for module in ("bot.settings", "jwt.algorithms"):
        monkeypatch.setattr(f"{module}.load_pem_private_key", _load_key)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    values = {"APP_ID": "1", "PRIVATE_KEY": private_key, "WEBHOOK_SECRET": SECRET, "GITHUB_API_URL": API_URL}
    values |= {"DATA_DIR": str(tmp_path / "data"), "DATABASE_URL": database_url, "WRITE_INTERVAL_SECONDS": "0"}
    for name, value in values.items():
        monkeypatch.setenv(f"TESTWORTH_{name}", value)
    return monkeypatch


@pytest.fixture
def database(environment):
    database = open_database(Settings())
    yield database
    database.close()


@pytest.fixture
def wait(monkeypatch):
    """Moves the App's clock and GitHub's on by some seconds."""
    waited, real = [], time.time
    monkeypatch.setattr(time, "time", lambda: real() + sum(waited))
    return waited.append


@pytest.fixture
def github():
    return FakeGitHub(BASE)


@pytest.fixture
def api(github):
    api = FakeApi(github)
    with respx.mock(assert_all_called=False) as router:
        for url in (API_URL, STORAGE_URL):
            router.route(url__startswith=url).mock(side_effect=api)
        yield api


@pytest.fixture
def bot(database, github, api):
    return Bot(Settings(), database, github)

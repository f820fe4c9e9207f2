"""Settings, and registering the App through the manifest flow."""

import html
import json
import re

import pytest
from fastapi.testclient import TestClient

from bot.server.address import webhook_url
from bot.server.setup import Setup, after_registration
from bot.server.web import build_web
from bot.settings import Credentials, SetupError, load_settings
from bot.storage.database import open_database


@pytest.fixture
def unregistered(environment):
    for name in ("APP_ID", "PRIVATE_KEY", "WEBHOOK_SECRET"):
        environment.delenv(f"TESTWORTH_{name}")
    return environment


class Visit:
    def __init__(self):
        self.settings, self.registered = load_settings(), []
        self.settings.make_data_dir()
        setup, web = Setup(self.settings, self.registered.append), build_web(lambda: "setup", lambda: None)
        web.include_router(setup.router)
        self.token, self.browser = setup.token, TestClient(web)

    def review(self, **answers):
        answers = {"token": self.token, "webhook_url": "https://tunnel.test/"} | answers
        return self.browser.get("/setup/review", params=answers)

    def leave(self):
        return re.search(r'state=([\w-]+)"', self.review().text)[1]

    def come_back(self, code="good", state=None):
        state = state or self.leave()
        return self.browser.get("/setup/callback", params={"code": code, "state": state})


@pytest.fixture
def visit(unregistered, api, private_key):
    api.new_app = {"id": 99, "slug": "ours", "pem": private_key, "webhook_secret": "from GitHub"}
    return Visit()


def test_the_form_hands_github_a_manifest(visit):
    page = visit.review(organization="acme").text
    manifest = json.loads(html.unescape(re.search(r'name="manifest" value="(.*?)"', page)[1]))
    assert 'action="https://github.test/organizations/acme/settings/apps/new?state=' in page
    assert manifest["hook_attributes"]["url"] == "https://tunnel.test/webhook"
    assert manifest["redirect_url"] == "http://testserver/setup/callback"
    assert manifest["default_permissions"]["contents"] == "read"


def test_the_key_is_stored_for_its_owner_alone_and_the_link_is_spent(visit, private_key):
    page = visit.come_back().text
    assert "https://github.test/apps/ours/installations/new" in page
    assert visit.registered == [load_settings().credentials()] == [Credentials("99", private_key, "from GitHub")]
    assert visit.settings.credentials_path.stat().st_mode & 0o777 == 0o600
    assert visit.browser.get("/setup", params={"token": visit.token}).status_code == 410


def test_without_the_link_nobody_can_register(visit):
    assert visit.browser.get("/setup").status_code == 403
    assert visit.review(token="é").status_code == 403
    assert visit.come_back(state="guess").status_code == 403
    assert visit.registered == []


def test_a_code_that_github_refuses_can_be_tried_again(visit):
    assert [visit.come_back(code).status_code for code in ("../app", "stale", "good")] == [400, 502, 200]


@pytest.mark.parametrize("answer", [{"webhook_url": '"><script>'}, {"organization": '"><script>'}])
def test_a_wrong_answer_is_asked_again_as_text(visit, answer):
    response = visit.review(**answer)
    assert (response.status_code, "<script>" in response.text) == (400, False)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        *[(f"http://{host}:8000", "its own machine") for host in ("localhost", "App.LOCALHOST.", "127.1", "0.0.0.0")],
        *[(f"http://{host}", "its own machine") for host in ("[::1]", "[::ffff:127.0.0.1]", "2130706433")],
        *[(f"https://{host}", "private") for host in ("10.1.2.3", "172.20.0.1", "192.168.1.9", "100.64.0.1")],
        *[(f"https://{host}", "private") for host in ("[fd00::1]", "buildbox", "laptop.local", "ci.corp.internal")],
        ("http://169.254.7.7", "no other network"),
        ("https://https://x", "twice"),
        ("https://my tunnel.test", "a space"),
        ("https://tunnel.test/a\tb", "a space"),
        ("tunnel.test", "start with https://"),
        ("https://tunnel.test:port", "host and port"),
        ("https://[::1", "host and port"),
        *[(given, "host name") for given in ("https://", "https://a..test", "https://1.2.3.999", "https://a,b.test")],
        ("https://me:pw@tunnel.test", "password"),
    ],
)
def test_an_address_that_github_cannot_reach_is_refused_with_the_reason(given, reason):
    with pytest.raises(ValueError, match=reason):
        webhook_url(given, private_allowed=False)


@pytest.mark.parametrize(
    ("given", "registered"),
    [
        (" https://tools.test/testworth/ ", "https://tools.test/testworth/webhook"),
        ("https://tools.test:8443/webhook/", "https://tools.test:8443/webhook"),
        ("https://bücher.test?key=1#top", "https://bücher.test/webhook?key=1"),
    ],
)
def test_the_registered_address_ends_in_the_webhook(given, registered):
    assert webhook_url(given, private_allowed=False) == registered


@pytest.mark.parametrize(("api_url", "status"), [("https://api.github.test", 400), ("https://git.test/api/v3", 200)])
def test_only_an_enterprise_server_may_be_given_a_private_address(unregistered, api_url, status):
    unregistered.setenv("TESTWORTH_GITHUB_API_URL", api_url)
    visit = Visit()
    assert [visit.review(webhook_url=f"http://{host}").status_code for host in ("10.1.2.3", "localhost")] == [
        status,
        400,
    ]


def test_a_registration_survives_a_restart_and_its_last_page_a_reload(visit):
    state, restarted = visit.leave(), Visit()
    assert "last printed" in restarted.browser.get("/setup", params={"token": visit.token}).text
    first, again = restarted.come_back(state=state), restarted.come_back(state=state)
    assert ("/installations/new" in first.text, again.text, len(restarted.registered)) == (True, first.text, 1)


def test_an_old_tab_on_a_registered_server_is_told_what_to_do_next():
    web = build_web(lambda: "ok")
    web.include_router(after_registration())
    response = TestClient(web).get("/setup/callback?code=good&state=old")
    assert (response.status_code, "testworth doctor" in response.text) == (410, True)


def test_the_code_is_not_spent_until_the_key_can_be_saved(visit, api):
    state, folder = visit.leave(), visit.settings.data_dir
    moved = folder.rename(folder.with_name("moved"))
    for response in (visit.review(), visit.come_back(state=state)):
        assert (response.status_code, str(folder) in response.text, api.log) == (507, True, [])
    moved.rename(folder)
    assert visit.come_back(state=state).status_code == 200


def test_a_key_that_could_not_be_saved_after_all_is_saved_on_reload(visit, api):
    state, folder = visit.leave(), visit.settings.data_dir
    api.fail("conversions", status=None, meanwhile=lambda: folder.rename(folder.with_name("moved")))
    assert visit.come_back(state=state).status_code == 507
    folder.with_name("moved").rename(folder)
    assert (visit.come_back(state=state).status_code, len(api.log), len(visit.registered)) == (200, 1, 1)


def test_the_front_page_says_what_this_is_and_keeps_the_link_secret(visit):
    page = visit.browser.get("/").text
    assert ("No App is set up yet" in page, visit.token in page) == (True, False)


def test_no_webhook_is_taken_before_there_is_a_secret(visit):
    response = visit.browser.post("/webhook", content=b"{}", headers={"X-Hub-Signature-256": "sha256="})
    assert response.status_code == 401


def test_a_dotenv_file_from_windows_with_a_one_line_key(unregistered, tmp_path, private_key):
    key = private_key.replace("\n", "\\n")
    lines = f"TESTWORTH_APP_ID=5\r\nTESTWORTH_PRIVATE_KEY={key}\r\nOTHER=1\r\ntestworth_webhook_secret='s'\r\n"
    (tmp_path / ".env").write_bytes(lines.encode("utf-8-sig"))
    assert load_settings().credentials() == Credentials("5", private_key, "s")


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("WEBHOOK_SECRET", "", "incomplete: set TESTWORTH_WEBHOOK_SECRET"),
        ("PRIVATE_KEY", "hunter2", "not an RSA key"),
        ("REACTION_POLL_SECONDS", "0", "TESTWORTH_REACTION_POLL_SECONDS should be greater than 0"),
        ("GITHUB_API_URL", "github.test", "TESTWORTH_GITHUB_API_URL should start with https://"),
        ("DATABASE_URL", "mysql://me:hunter2@db.test/x", "TESTWORTH_DATABASE_URL should look like"),
        ("DATABASE_URL", "sqlite:///no/such/folder.db", "cannot open the database"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_shown(environment, name, value, complaint):
    environment.setenv(f"TESTWORTH_{name}", value)
    with pytest.raises(SetupError, match=complaint) as raised:
        settings = load_settings()
        settings.credentials()
        open_database(settings)
    assert "hunter2" not in str(raised.value)

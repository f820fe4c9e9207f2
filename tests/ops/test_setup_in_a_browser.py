"""Registering the App as a person does it: a real server, a real browser, and a GitHub on loopback."""

import json
import re
from urllib.parse import parse_qs

import httpx

from tests.app.fake_api import FakeApi
from tests.app.test_processes import Running
from tests.browser import chromium


class GitHubWithItsForm(FakeApi):
    """Its web site takes the manifest, and offers a link that goes back with the code."""

    def __call__(self, request):
        if not request.url.path.endswith("/settings/apps/new"):
            return super().__call__(request)
        self.owner, self.manifest = request.url.path, json.loads(parse_qs(request.content.decode())["manifest"][0])
        back = f"{self.manifest['redirect_url']}?code=good&state={request.url.params['state']}"
        return httpx.Response(200, html=f'<a href="{back}">Create GitHub App</a>')


def test_a_person_registers_the_app_despite_a_wrong_address_and_a_reload(environment, github, private_key, tmp_path):
    with chromium() as browser:
        api = GitHubWithItsForm(github)
        api.new_app = {"id": 99, "slug": "ours", "pem": private_key, "webhook_secret": "from GitHub"}
        site = api.listen()
        settings = dict.fromkeys(("APP_ID", "PRIVATE_KEY", "WEBHOOK_SECRET"), "")
        server = Running(tmp_path / "log", "serve", **settings, GITHUB_API_URL=f"http://127.0.0.1:{site.server_port}")
        try:
            address, page = server.ready(), browser.new_page()
            page.set_default_timeout(90_000)
            link = re.search(r"http://\S+token=\S+", server.log.read_text())[0]
            page.goto(link)
            page.get_by_label("Where can GitHub reach").fill("http://localhost:8000")
            page.get_by_label("Organization").fill("acme")
            page.get_by_role("button", name="Continue").click()
            assert "cannot reach localhost" in page.get_by_role("alert").inner_text()

            page.get_by_label("Where can GitHub reach").fill("https://tools.test/testworth")
            page.get_by_role("button", name="Continue").click()
            page.get_by_role("button", name="Create the App on GitHub").click()
            page.get_by_role("link", name="Create GitHub App").click()
            page.get_by_role("heading", name="The App is ready").wait_for()
            page.reload()
            assert page.get_by_role("link", name="Install the App").get_attribute("href").endswith("/installations/new")
            assert api.owner == "/organizations/acme/settings/apps/new"
            assert api.manifest["hook_attributes"]["url"] == "https://tools.test/testworth/webhook"

            page.goto(link)
            assert "testworth doctor" in page.inner_text("main")
            page.goto(address)
            assert "It is running" in page.inner_text("main")
        finally:
            server.kill()
            site.shutdown()
            site.server_close()

"""The server's own pages. They load nothing and run no script."""

import json
import re
from collections.abc import Mapping
from html import escape
from typing import Any

from fastapi.responses import HTMLResponse

_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
}
_BY_HAND = (
    "If GitHub has already created the App, delete it under Settings, Developer settings, GitHub Apps. Then start again"
    " from the link that `testworth serve` last printed."
)
_STYLE = """
:root { color-scheme: light dark; }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 38rem; margin: 3rem auto; padding: 0 1rem; }
label { display: block; margin-top: 1.3rem; font-weight: 600; }
input { box-sizing: border-box; width: 100%; padding: .5rem; font: inherit; }
small { display: block; opacity: .75; margin-top: .2rem; }
button, .button { display: inline-block; margin-top: 1.5rem; padding: .55rem 1.1rem; border: 0; border-radius: 6px;
  background: #1f7a3d; color: white; font: inherit; font-weight: 600; text-decoration: none; cursor: pointer; }
th { text-align: left; padding-right: 1.5rem; vertical-align: top; font-weight: 600; }
code { display: inline-block; }
code, td { overflow-wrap: anywhere; }
[role=alert] { border-left: 4px solid #d1242f; padding-left: .8rem; }
"""


def html(page: str, status: int = 200) -> HTMLResponse:
    return HTMLResponse(page, status, _HEADERS)


def _page(title: str, body: str) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style><main><h1>{escape(title)}</h1>{body}</main></html>"
    )


def notice(title: str, *paragraphs: str) -> str:
    """Text between backticks is shown as code."""
    return _page(title, "".join(f"<p>{re.sub('`([^`]*)`', _as_code, escape(text))}</p>" for text in paragraphs))


def _as_code(found: re.Match[str]) -> str:
    return f"<code>{found[1]}</code>"


def home(status: str) -> str:
    states = {
        "ok": "It is running. Its findings are on the pull requests themselves, in comments and in the check run.",
        "setup": "No App is set up yet. Open the one-time link that `testworth serve` printed.",
    }
    return notice(
        "testworth",
        "This server is a GitHub App that finds the tests in a pull request that check nothing.",
        states.get(status, f"It is in trouble: {status}. Its operator will find the cause in the log."),
        "Comment `/testworth help` on a pull request to see what it can do.",
    )


def invalid_link() -> str:
    return notice(
        "This link is not valid",
        "The server makes a new link each time it starts. Open the one that `testworth serve` last printed.",
    )


def unknown_registration() -> str:
    cause = "It began too long ago, or on a server with another data folder."
    return notice("This server does not know this registration", cause, _BY_HAND)


def not_handed_over(cause: str) -> str:
    advice = f"{cause}. Reload this page to try again. Its code works once, and for an hour."
    return notice("GitHub did not hand over the App", advice, _BY_HAND)


def already_registered() -> str:
    return notice(
        "The App is already registered",
        "A set-up link works only once, and this server has its key.",
        "Run `testworth doctor`. It checks the App and, if it is installed nowhere, gives the link that installs it.",
    )


def questions(token: str, webhook_url: str, organization: str, port: int, problem: str = "") -> str:
    alert = f'<p role="alert">{escape(problem)}</p>' if problem else ""
    return _page(
        "Set up testworth",
        f"""<p>This registers a GitHub App that belongs to you, and gives its key to this server.</p>{alert}
<form action="/setup/review"><input type="hidden" name="token" value="{escape(token)}">
<label for="url">Where can GitHub reach this server?</label>
<input id="url" name="webhook_url" type="url" required value="{escape(webhook_url)}"
 placeholder="https://testworth.example.com" aria-describedby="url-help">
<small id="url-help">GitHub cannot reach localhost. On a laptop, start a tunnel such as
<code>cloudflared tunnel --url http://localhost:{port}</code> and paste its address.</small>
<label for="organization">Organization</label>
<input id="organization" name="organization" value="{escape(organization)}" aria-describedby="organization-help">
<small id="organization-help">The one that owns your repositories. Leave it empty for your own account.</small>
<button>Continue</button></form>""",
    )


def review(action: str, manifest: Mapping[str, Any], owner: str) -> str:
    permissions = [f"{name.replace('_', ' ')}: {level}" for name, level in manifest["default_permissions"].items()]
    return _page(
        "Create the App",
        f"""<table><tr><th>Owner<td>{escape(owner)}
<tr><th>Webhook<td>{escape(manifest["hook_attributes"]["url"])}
<tr><th>Permissions<td>{"<br>".join(map(escape, permissions))}</table>
<p>The App cannot push code. GitHub will let you choose its name, and then send you back here.</p>
<form method="post" action="{escape(action)}">
<input type="hidden" name="manifest" value="{escape(json.dumps(manifest))}">
<button>Create the App on GitHub</button></form>""",
    )


def done(install_url: str, credentials_path: str) -> str:
    return _page(
        "The App is ready",
        f"""<p>Its key is in <code>{escape(credentials_path)}</code>, which only you can read. The server is taking
webhooks now, with no restart.</p><p>Choose its repositories, then open a pull request that changes a test.</p>
<a class="button" href="{escape(install_url)}">Install the App</a>""",
    )

"""The fake GitHub's API. It refuses what GitHub refuses, and fails on request."""

import hashlib
import json
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.app.fake_github import BOT, REPOSITORY, user

ROUTES = []
STORAGE_URL = "https://storage.github.test"


def route(spec):
    method, path = spec.split()
    pattern = re.compile(path.replace("~", f"/repos/{REPOSITORY}").replace("#", r"(\d+)"))
    return lambda handler: ROUTES.append((method, pattern, handler)) or handler


class Refusal(Exception):
    pass


def require(condition, status=422):
    if not condition:
        raise Refusal(status)
    return condition


@dataclass
class Fault:
    """With no status the request succeeds, and `meanwhile` is all that happens."""

    request: str  # a pattern for "METHOD path"
    status: int | None = 502
    times: int = 1
    applied: bool = False
    lands_after: int | None = None  # this many more requests, although it has failed
    headers: dict = field(default_factory=dict)
    message: str = "Server Error"
    meanwhile: Callable = lambda: None


class FakeApi:
    def __init__(self, github):
        self.github, self.lock = github, threading.RLock()
        self.log, self.faults, self.tokens, self.blobs_sent = [], [], set(), []
        self.new_app, self.on_their_way = None, []

    @property
    def writes(self):
        return [line for line, _ in self.log if re.match("(POST|PATCH) /repos/", line)]

    def fail(self, *args, **kwargs):
        self.faults.append(Fault(*args, **kwargs))

    def __call__(self, request):
        line = f"{request.method} {request.url.path}"
        with self.lock:
            fault = next((each for each in self.faults if each.times and re.search(each.request, line)), None)
            if fault:
                fault.times -= 1
            fails = fault and fault.status
            response = None if fails and not fault.applied else self._answer(request)
            for late in self.on_their_way:
                if late[0] == len(self.log):
                    self._answer(late[1])
            if fails and fault.lands_after:
                self.on_their_way.append((len(self.log) + fault.lands_after, request))
            if fails:
                response = httpx.Response(fault.status, json={"message": fault.message}, headers=fault.headers)
            self.log.append((line, response.status_code))
        if fault:
            fault.meanwhile()
        return response

    def listen(self):
        """For tests that start real processes."""
        api = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                response = api(httpx.Request(self.command, self.path, headers=dict(self.headers), content=body))
                self.send_response_only(response.status_code)
                for name, value in response.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(response.content)

            do_GET = do_POST = do_PATCH = answer

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *_: None  # a killed client hangs up
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        return server

    def _answer(self, request):
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        try:
            if str(request.url).startswith(STORAGE_URL):
                require(not token, 400)
                return httpx.Response(200, content=_with_id(self.github.artifacts, int(request.url.path[1:]))["zip"])
            require(request.url.path.startswith("/app") or token in self.tokens, 401)
            routes = (
                (found, handler)
                for m, path, handler in ROUTES
                if m == request.method and (found := path.fullmatch(request.url.path))
            )
            found, handler = require(next(routes, None), 404)
            arguments = [int(part) if part.isdigit() and len(part) < 40 else part for part in found.groups()]
            result = handler(self, json.loads(request.content) if request.content else request.url.params, *arguments)
        except Refusal as refusal:
            return httpx.Response(refusal.args[0], json={"message": "Refused"})
        if isinstance(result, httpx.Response):
            return result
        if isinstance(result, bytes):
            return httpx.Response(200, content=result)
        headers = {}
        if isinstance(result, list):
            size, page = int(request.url.params.get("per_page", 30)), int(request.url.params.get("page", 1))
            if page * size < len(result):
                headers["Link"] = f'<{request.url.copy_set_param("page", page + 1)}>; rel="next"'
            result = result[(page - 1) * size : page * size]
        content = json.dumps(result).encode()
        headers["ETag"] = f'"{hashlib.sha256(token.encode() + content).hexdigest()}"'
        if request.headers.get("if-none-match") == headers["ETag"]:
            return httpx.Response(304)
        return httpx.Response(200, content=content, headers=headers)


def _body(data):
    require(data["body"].strip() and len(data["body"].encode()) <= 65_536)
    return data["body"]


def _with_id(items, key):
    return require(next((item for item in items if item["id"] == key), None), 404)


route("GET /app")(lambda api, _: api.github.registration)
route("GET /app/installations")(lambda api, _: [api.github.registration | {"id": 7}] * api.github.installed)
route("POST /app-manifests/(.+)/conversions")(lambda api, _, code: require(code == "good" and api.new_app, 404))
route("GET ~/pulls/#")(lambda api, _, number: api.github.shape(api.github.pulls[number]))
route("GET ~/git/ref/heads/(.+)")(lambda api, _, name: {"object": {"sha": api.github.branches[name]}})
route("GET ~/git/trees/(.+)")(lambda api, query, name: api.github.git.tree(name, "recursive" in query))
route("GET ~/git/blobs/(.+)")(lambda api, _, key: require(api.github.git.blobs.get(key), 404).content)
route("GET ~/collaborators/(.+)/permission")(
    lambda api, _, who: {"permission": api.github.permissions.get(who, "read")}
)
route("GET ~/issues/#/comments")(lambda api, _, number: api.github.pulls[number].conversation)
route("GET ~/pulls/comments/#/reactions")(lambda api, _, key: api.github.reactions.get(key, []))
route("GET ~/check-runs/#")(lambda api, _, key: _with_id(api.github.checks, key))
route("POST /app/hook/deliveries/#/attempts")(lambda api, _, key: _with_id(api.github.deliveries, key))


@route("GET /app/hook/deliveries")
def deliveries(api, query):
    listed = reversed(api.github.deliveries)
    return [each for each in listed if query.get("status") != "failure" or 400 <= each["status_code"] < 600]


@route("POST /app/installations/#/access_tokens")
def mint(api, _, installation):
    require(api.github.installed, 404)
    api.tokens.add(token := f"ghs_{next(api.github.ids)}")
    return {"token": token, "expires_at": "2999-01-01T00:00:00Z"}


@route(r"GET ~/compare/(\w+)\.\.\.(\w+)")
def compare(api, _, base, head):
    merge_base = require(next((pull for pull in api.github.pulls.values() if pull.head == head), None), 404).merge_base
    return {"merge_base_commit": {"sha": merge_base}, "files": api.github.git.changed_files(merge_base, head)[:300]}


@route("GET ~/pulls/#/files")
def files(api, _, number):
    pull = api.github.pulls[number]
    return api.github.git.changed_files(pull.merge_base, pull.head)[:3_000]


@route("GET ~/pulls/#/commits")
def commits(api, _, number):
    pull, git = api.github.pulls[number], api.github.git
    own = [sha for sha in git.history(pull.head) if sha not in git.history(pull.merge_base)]
    return [commit(api, _, sha) for sha in reversed(own)][:250]


@route(r"GET ~/commits/(\w+)")
def commit(api, _, sha):
    made = datetime.fromtimestamp(list(api.github.git.commits).index(sha), UTC).isoformat()
    parents = [{"sha": parent} for parent in api.github.git.parents[sha]]
    return {"sha": sha, "parents": parents, "commit": {"committer": {"date": made}}}


@route("GET ~/actions/runs/#/artifacts")
def artifacts(api, query, run):
    found = [each for each in api.github.artifacts if (each["run"], each["name"]) == (run, query["name"])]
    return {
        "artifacts": [{"id": each["id"], "name": each["name"], "size_in_bytes": len(each["zip"])} for each in found]
    }


@route("GET ~/actions/artifacts/#/zip")
def download(api, _, key):
    return httpx.Response(302, headers={"Location": f"{STORAGE_URL}/{key}"})


@route("POST /graphql")
def blobs(api, data):
    found = {}
    for alias, variable in re.findall(r"(\w+): object\(expression: \$(\w+)\)", data["query"]):
        found[alias] = None
        if file := api.github.git.find(data["variables"][variable]):
            text = None if b"\0" in file.content else file.content[:512_000].decode("utf-8-sig", errors="replace")
            found[alias] = {"oid": file.id, "byteSize": len(file.content), "text": text}
            api.blobs_sent.append(file.content)
    return {"data": {"repository": found}}


@route("GET ~/pulls/#/comments")
def inline_comments(api, _, number):
    pull = api.github.pulls[number]
    return [api.github.placed(pull, comment) for comment in pull.inline]


@route("POST ~/pulls/#/reviews")
def review(api, data, number):
    pull, commit = api.github.pulls[number], data["commit_id"]
    require(not pull.locked, 403)
    require(data["event"] == "COMMENT" and _body(data))
    for draft in data["comments"]:
        first, last = draft.get("start_line", draft["line"]), draft["line"]
        require(_body(draft) and draft.get("start_line", 0) < last)
        require(api.github.git.in_one_hunk(pull.merge_base, commit, draft["path"], first, last, draft["side"]))
    pull.reviews.append(data)
    pull.inline += [
        draft | {"id": next(api.github.ids), "user": user(BOT), "commit_id": commit} for draft in data["comments"]
    ]
    return {"id": next(api.github.ids)}


@route("POST ~/issues/#/comments")
@route("POST ~/pulls/#/comments/#/replies")
def comment(api, data, number, thread=None):
    require(not api.github.pulls[number].locked, 403)
    return api.github.add_comment(api.github.pulls[number], BOT, _body(data), thread)


@route("PATCH ~/(pulls|issues)/comments/#")
def edit(api, data, kind, key):
    pulls = api.github.pulls.values()
    comment = _with_id([c for pull in pulls for c in (pull.inline if kind == "pulls" else pull.conversation)], key)
    require(not any(pull.locked and comment in pull.inline + pull.conversation for pull in pulls), 403)
    comment["body"] = _body(data)
    return comment


@route("POST ~/(?:pulls|issues)/comments/#/reactions")
def react(api, data, key):
    locked = [pull for pull in api.github.pulls.values() if pull.locked]
    require(not any(each["id"] == key for pull in locked for each in pull.inline + pull.conversation), 403)
    api.github.react({"id": key}, BOT, data["content"])
    return {}


@route("POST ~/check-runs")
def start_check(api, data):
    api.github.checks.append(run := {"id": next(api.github.ids), "conclusion": None, "annotations": [], "output": {}})
    return finish_check(api, data, run["id"]) if "output" in data else run.update(data) or run


@route("PATCH ~/check-runs/#")
def finish_check(api, data, key):
    run, notes = _with_id(api.github.checks, key), data["output"].pop("annotations", [])
    require(len(notes) <= 50 and len(data["output"]["summary"].encode()) <= 65_535)
    run |= data | {"annotations": run["annotations"] + notes}
    run["output"]["annotations_count"] = len(run["annotations"])
    return run


@route("GET ~/commits/(.+)/check-runs")
def list_checks(api, _, sha):
    return {"check_runs": [run for run in reversed(api.github.checks) if run["head_sha"] == sha]}

"""From a request to the code behind it, and what a test of it is about."""

import pytest

from scoring.usefulness.summary import compliance_score, reason
from tests.scores.auditing import audited, only

PURGE_PY = "def purge(request):\n    if request:\n        return 1\n"
VIEW_SET = "from x import router\nclass Things:\n    def list(self): ...\n    def destroy(self):\n        purge()\n"
GO = "package main\nfunc list() {}\nfunc remove() { purge() }\ntype api struct{}\nfunc (a *api) Remove() { purge() }\n"
SPRING = '@RestController @RequestMapping("/api/things") class ThingController {{ {} void remove() {{ purge(); }} }}'
BY_PATH = "client.delete('/api/things/4')"


def python_test(*lines, header=""):
    return {"test_a.py": f"{header}\ndef test_a(client, db):\n" + "".join(f"    {line}\n" for line in lines)}


def handler_file(files, path):
    """A priority over one file shows whether the handler was found there."""
    config = f"context: {{business_priorities: [{{name: Things, impact: 1, paths: ['{path}']}}]}}"
    scores = only(files, config, next(iter(files))).usefulness
    return str(scores.impact_reason).split("`")[1] if scores.impact == 1 else None


@pytest.mark.parametrize(
    ("call", "path", "source", "handler"),
    [
        (
            "client.get(reverse('shop:gone'))",
            "shop/urls.py",
            PURGE_PY + "u = [path('x/', purge, name='gone')]",
            "purge",
        ),
        (
            "client.post('/things/4/clear/')",
            "shop/urls.py",
            PURGE_PY + "inner = [path('clear/', guard(purge))]\nu = [path('things/<id>/', include(inner))]",
            "purge",
        ),
        (BY_PATH, "shop/urls.py", VIEW_SET + "router.register('things', Things)", "Things.destroy"),
        (
            "client.get(reverse('thing-list'))",
            "shop/urls.py",
            VIEW_SET + "router.register('things', Things, basename='thing')",
            "Things.list",
        ),
        (
            BY_PATH,
            "api/things.py",
            "@space.route('/<id>')\nclass Thing:\n    def get(self): ...\n    def delete(self): ...",
            "Thing.delete",
        ),
        (BY_PATH, "app.py", "class T:\n    def delete(self): ...\napi.add_resource(T, '/api/things/<id>')", "T.delete"),
        (
            BY_PATH,
            "src/things.controller.ts",
            "@Controller('things')\nexport class C {\n @Get(':id') one() {}\n @Delete(':id') remove() {} }",
            "C.remove",
        ),
        (
            BY_PATH,
            "src/routes/things.js",
            "const remove = safely(async () => 1);\nrouter.route('/:id').get(list).delete(auth(), remove);",
            "remove",
        ),
        (
            "client.post('/api/things.drop')",
            "api/things.ts",
            "function drop() {}\nrouter.post('things.drop', drop);",
            "drop",
        ),
        (
            BY_PATH,
            "app.go",
            GO + 'func New() *api {}\nfunc main() { h := New(); r.Delete("/api/things/{id}", h.Remove) }',
            "api.Remove",
        ),
        *[
            (
                BY_PATH,
                "src/main/java/com/example/ThingController.java",
                SPRING.format(mapping),
                "ThingController.remove",
            )
            for mapping in (
                '@DeleteMapping("/{id}")',
                '@RequestMapping(method = RequestMethod.DELETE, path = {"/{id}"})',
            )
        ],
        ("client.post('/api/things')", "ThingController.java", SPRING.format("@PostMapping"), "ThingController.remove"),
        (BY_PATH, "main.go", GO + 'func main() { mux.HandleFunc("DELETE /api/things/{id}", remove) }', "remove"),
        (
            BY_PATH,
            "routes.go",
            GO + 'func main() { r.Route("/things", func(r R) { r.Get("/{id}", list); r.Delete("/{id}", remove) }) }',
            "remove",
        ),
        (
            BY_PATH,
            "router.go",
            GO + 'func main() { g := r.Group("/things"); g.DELETE("/:id", auth, a.Remove) }',
            "api.Remove",
        ),
    ],
)
def test_the_handler_is_found_through_each_kind_of_route_table(call, path, source, handler):
    files = python_test(f"assert {call}.ok", header="from django.urls import reverse") | {path: source}
    assert handler_file(files, path) == handler


@pytest.mark.parametrize(
    "call",
    [
        "client.delete(paths.thing(4))",
        "client.delete(paths.BASE + '/4')",
        "client.delete('/api/things/{}'.format(db.id))",
        "client.send('delete', '/api/things/4')",
    ],
)
def test_the_route_is_read_from_a_module_a_template_or_an_unknown_client(call):
    files = python_test(f"assert {call}.status_code == 204", header="from shop import paths") | {
        "shop/paths.py": "BASE = '/api/things'\ndef thing(id):\n    return f'/api/things/{id}'\n",
        "shop/urls.py": PURGE_PY + "u = [path('api/things/<id>', purge)]",
    }
    assert handler_file(files, "shop/urls.py") == "purge"


def test_what_a_helper_requests_to_set_the_scene_decides_nothing():
    helper = "def prepare(client):\n    assert client.post('/billing/charge').status_code == 403\n"
    test = only(python_test("prepare(client)", "assert client.get('/api/notes').json() == [1]", header=helper))
    assert (test.usefulness.impact, "GET /api/notes" in str(reason(test))) == (3, True)


@pytest.mark.parametrize(
    ("lines", "impact"),
    [
        (["assert client.get('/api/notes/1').status_code == HTTPStatus.FORBIDDEN"], 5),
        (["assert client.get('/api/notes/1').status_code == HTTPStatus.NOT_FOUND"], 2),
        (["assert client.get('/api/notes/1', user=db.other_user).status_code == 404"], 5),
        (["db.add(state='hidden')", "assert client.get('/api/notes/1').status_code == 404"], 2),
        (["assert db.team2.id not in client.get('/api/notes', user=db.team1).json()"], 5),
        (["assert db.other_note not in client.get('/api/notes').json()"], 3),
        (["assert client.get('/notes').url == '/accounts/login/?next=/notes'"], 5),
        (["assert 'password' not in client.get('/api/me').json()"], 5),
        (["assert 'Access denied' in client.get('/notes').text"], 5),
        (["assert client.post('/api/people', json={'password': 'a'}).ok"], 4),
        (["assert client.post('/api/notes', headers={'Authorization': 'a'}).ok"], 3),
        (["assert client.delete('/api/users/4').ok"], 5),
        (["assert client.post('/graphql', json={'query': 'mutation { deleteAccount(id: 1) { ok } }'}).ok"], 5),
        (["assert client.get('/notes').status_code == 200"], 2),
    ],
)
def test_what_a_request_test_proves_sets_its_impact(lines, impact):
    assert only(python_test(*lines, header="from http import HTTPStatus")).usefulness.impact == impact


def test_a_refusal_counts_where_helpers_make_every_check():
    helper = "def fetch(client, code):\n    assert client.get('/api/notes').status_code == code\n"
    assert only(python_test("fetch(client, 401)", "fetch(client, 200)", header=helper)).usefulness.impact == 5


@pytest.mark.parametrize(
    ("title", "made", "is_hidden"),
    [
        ("a_draft_is_not_served", "draft=True", True),
        ("private_note", "visibility='private'", True),
        ("private_note", "text='a'", False),
        ("missing_draft", "draft=True", False),
    ],
)
def test_a_404_for_what_is_not_public_keeps_someone_out(title, made, is_hidden):
    body = f"    db.add({made})\n    assert client.get('/api/notes/1').status_code == 404\n"
    test = only({"test_a.py": f"def test_{title}(client, db):\n{body}"})
    assert (test.usefulness.impact == 5) is is_hidden


def test_a_page_object_leads_to_its_route_and_names_its_actions():
    page_object = """\
export class Settings {
  constructor(page) { this.page = page; }
  async open() { await this.page.goto('/settings'); }
  async deleteAccount() { await this.page.locator('#b7').click(); }
}"""
    spec = """\
import { test, expect } from '@playwright/test';
import { Settings } from './settings';
test('a', async ({ page }) => {
  const settings = new Settings(page);
  await settings.open();
  await settings.deleteAccount();
  await expect(page.getByRole('heading')).toHaveText('Bye');
});"""
    test = only({"e2e/a.spec.ts": spec, "e2e/settings.ts": page_object})
    assert (test.usefulness.impact, "settings.deleteAccount" in str(reason(test))) == (5, True)


@pytest.mark.parametrize(("afterwards", "impact"), [("", 4), ("await page.goto('/about');", 2)])
def test_a_helper_that_signs_in_is_the_subject_only_where_nothing_follows(afterwards, impact):
    spec = f"""\
import {{ test, expect }} from '@playwright/test';
async function logIn(page) {{ await page.goto('/login'); await page.getByText('Go').click(); }}
test('a', async ({{ page }}) => {{ await logIn(page); {afterwards} await expect(page).toHaveTitle('Shop'); }});"""
    assert only({"e2e/a.spec.ts": spec}).usefulness.impact == impact


def test_a_view_that_is_handed_a_request_is_scored_by_that_method():
    views = "class Plan:\n    def get(self): ...\n    def post(self):\n        return refund(price, fee, invoice)\n"
    header = "from django.test import RequestFactory\nfrom views import Plan"
    test = only(python_test("assert Plan.as_view()(RequestFactory().post(''))", header=header) | {"views.py": views})
    assert "`Plan.post` handles money" in str(reason(test))


def test_a_test_of_unresolved_code_is_unknown_and_stays_out_of_the_compliance_score():
    spec = "import { a } from '@/gone';\nit('a', () => { expect(a(1)).toBe(2); });\n"
    (unknown,) = audited({"a.test.ts": spec})
    kept = only(python_test("assert client.get('/a').status_code == 403"))
    assert (unknown.usefulness.known, kept.usefulness.known) == (False, True)
    assert (compliance_score([unknown, kept]), compliance_score([unknown])) == (10, None)


def test_code_that_cannot_be_read_is_not_taken_for_code_without_logic():
    (unread,) = audited({"a.test.ts": "import { a } from './a';\nit('a', () => { expect(a(1)).toBe(2); });\n"})
    assert (unread.usefulness.known, unread.usefulness.probability) == (False, 2)


@pytest.mark.parametrize(("method", "impact", "known"), [("apply_discount", 5, True), ("rearrange", 2, False)])
def test_a_method_of_an_object_that_was_only_loaded_is_scored_by_its_name_or_not_at_all(method, impact, known):
    files = python_test(f"assert made().{method}(1) == 2", header="from helpers_for_tests import made")
    files["helpers_for_tests.py"] = "import pytest\nfrom loader import load\ndef made():\n    return load('a')\n"
    scores = only(files | {"loader.py": "def load(name):\n    return REGISTRY[name]() if name else None\n"}).usefulness
    assert (scores.impact, scores.known) == (impact, known)


@pytest.mark.parametrize(
    ("check", "impact"), [(r"expect(page).toHaveURL(/\/login/)", 5), ("expect(page).toHaveTitle(/login/)", 2)]
)
def test_a_pattern_for_the_sign_in_route_shows_that_a_visitor_is_kept_out(check, impact):
    spec = "import { test, expect } from '@playwright/test';\n"
    spec += f"test('a', async ({{ page }}) => {{ await page.goto('/reports'); await {check}; }});"
    assert only({"a.spec.ts": spec}).usefulness.impact == impact

"""Code that a test reaches through a router, a schema or a container, and not by its name."""

import pytest

from tests.scores.auditing import only
from tests.scores.test_routes import handler_file, python_test

ROUTER = """\
import { router, procedure } from '@trpc/server';
export const invites = router({
  list: procedure.query(() => []),
  revoke: procedure.input(String).mutation(({ input }) => { if (input) { return drop(input); } }),
});
"""
ROOT = """\
import { router } from '@trpc/server';
import { invites } from './invites';
export const root = router({ invites });
"""
SERVICE = "export class Notes { archive(id) { return this.store.archive(id); } }"
CONTAINER = """\
import { Test } from '@nestjs/testing';
import { Notes } from './notes.service';
import { Store } from './store';
it('a', async () => {
  const made = await Test.createTestingModule({ providers: [Notes] }).compile();
  expect(made.get(Notes).archive(1)).toBe(2);
});
"""


@pytest.mark.parametrize(
    ("router", "call", "procedure"),
    [("invites", "revoke('a')", "invites.revoke"), ("root", "invites.revoke('a')", "invites.revoke")],
)
def test_a_trpc_call_leads_to_its_procedure(router: str, call: str, procedure: str) -> None:
    spec = f"import {{ {router} }} from './{router}';\n"
    spec += f"it('a', async () => {{ expect(await {router}.createCaller({{}}).{call}).toBe(1); }});"
    assert handler_file({"a.test.ts": spec, "invites.ts": ROUTER, "root.ts": ROOT}, "invites.ts") == procedure


@pytest.mark.parametrize(
    ("path", "source", "resolver"),
    [
        ("src/note.resolver.ts", "export class Notes { pinNote(id) { return pin(id); } }", "Notes.pinNote"),
        ("notes/mutations.py", "class PinNote:\n    def mutate(self, id):\n        pin(id)\n", "PinNote.mutate"),
        ("app/schema.py", "class Query:\n    def resolve_pin_note(self):\n        pin()\n", "Query.resolve_pin_note"),
    ],
)
def test_a_graphql_operation_leads_to_its_resolver(path: str, source: str, resolver: str) -> None:
    files = python_test("assert client.post('/graphql', json={'query': 'mutation { pinNote(id: 1) { ok } }'}).ok")
    assert handler_file(files | {path: source}, path) == resolver


def test_a_document_that_is_only_parsed_reaches_no_resolver() -> None:
    spec = "import { graphql } from 'gql.tada';\nimport { fields } from './fields';\n"
    spec += "it('a', () => { expect(fields(graphql(`query { note { id } }`))).toEqual(['id']); });"
    files = {"a.test.ts": spec, "fields.ts": "export const fields = (document) => document.fields;"}
    resolver = {"note.resolver.ts": "export class Notes { note() { return load(); } }"}
    assert handler_file(files | resolver, "note.resolver.ts") is None


def test_a_method_from_a_container_is_the_subject() -> None:
    files = {"notes.spec.ts": CONTAINER, "notes.service.ts": SERVICE, "store.ts": "export class Store {}"}
    assert str(only(files).usefulness.impact_reason).split("`")[1] == "Notes.archive"

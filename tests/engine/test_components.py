"""Vue and Svelte files."""

import pytest

from tests.engine.repo import report_on, rules_in

MANIFEST = {"package.json": '{"devDependencies": {"vitest": "3", "@vue/test-utils": "2"}}'}
WITH_A_HANDLER = {
    "Bell.vue": '<script setup lang="ts" generic="T extends Array<string>">\nconst emit = defineEmits(["ring"]);\n'
    "</script>\n<template><button @click.prevent=\"emit('ring')\">Ring</button></template>",
    "options/Bell.vue": '<template><input v-on:keydown="ring"></template>\n<script>\nexport default {};\n</script>',
    "Bell.svelte": "<script>\nlet { ring } = $props();\n</script>\n<button onclick={() => ring({ n: 2 })}>Go</button>",
    "older/Bell.svelte": "<button on:click>Ring</button>",
}


def bell_suite(path, body):
    header = f'import {{ mount }} from "@vue/test-utils";\nimport Bell from "./{path}";\n'
    return MANIFEST | {"Bell.test.ts": f'{header}it("rings", async () => {{ const bell = mount(Bell); {body} }});'}


@pytest.mark.parametrize("path", WITH_A_HANDLER)
@pytest.mark.parametrize(
    ("action", "rules"), [("", ["no-interaction-assertions"]), ('await bell.trigger("click");', [])]
)
def test_a_handler_wants_a_test_that_drives_it(path, action, rules):
    files = bell_suite(path, f'{action} expect(bell.text()).toBe("Ring");') | {path: WITH_A_HANDLER[path]}
    assert rules_in(files) == {"rings": rules}


def test_a_comment_or_a_style_holds_no_handler():
    bell = '<template><!-- <b @click="x"> --><p>Ring</p></template>\n<style>a { content: "<b @click>" }</style>'
    assert rules_in(bell_suite("Bell.vue", 'expect(bell.text()).toBe("Ring");') | {"Bell.vue": bell}) == {"rings": []}


def test_the_script_and_the_markup_count_towards_the_score():
    bell = '<script setup>\nif (late) ring();\n</script>\n<template><p v-if="a" /><p v-else-if="b" /></template>'
    (test,) = report_on(bell_suite("Bell.vue", 'expect(bell.text()).toBe("Ring");') | {"Bell.vue": bell}).tests
    assert "3 branches" in str(test.usefulness.probability_reason)


def test_a_component_in_a_test_folder_is_no_test_file():
    report = report_on(MANIFEST | {"test/Host.vue": '<script>\nit("a", () => {});\n</script>'})
    assert (report.tests, report.skipped) == ((), ())

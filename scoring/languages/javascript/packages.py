"""The packages that need no manifest to be known."""

import re

from scoring.common.words import word_set

PLAYWRIGHT = "@playwright/test"
GLOBALS = "test"  # `node:test`, and the globals that every runner has
HANDING_OVER_ASSERTIONS = word_set("ava tape tap qunit")  # each test is given them, as `t`
TEST_PACKAGES = HANDING_OVER_ASSERTIONS | word_set(
    f"vitest @jest/globals mocha chai sinon cypress bun:test uvu {PLAYWRIGHT}"
)
RUNNERS = TEST_PACKAGES | {GLOBALS}
TEST_FRAMEWORKS = re.compile(
    r"(vitest|@vitest/.*|@jest/globals|mocha|chai|sinon|cypress|node:test|@playwright/test|@testing-library/.*"
    r"|supertest|@storybook/(test|jest|testing-library)|storybook/test|@vue/test-utils|enzyme|expect|ava|tape?|qunit|uvu.*|bun:test)$"
)
NODE_MODULES = word_set(
    """assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns events
    fs http http2 https inspector module net os path perf_hooks process querystring readline repl stream string_decoder
    timers tls tty url util v8 vm worker_threads zlib"""
)

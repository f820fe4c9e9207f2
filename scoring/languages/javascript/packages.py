"""The packages that need no manifest to be known."""

import re

from scoring.common.words import word_set

PLAYWRIGHT = "@playwright/test"
GLOBALS = "test"  # `node:test`, and the globals that every runner has
TEST_PACKAGES = word_set(f"vitest @jest/globals mocha chai sinon cypress bun:test {PLAYWRIGHT}")
RUNNERS = TEST_PACKAGES | {GLOBALS}
TEST_FRAMEWORKS = re.compile(
    r"(vitest|@vitest/.*|@jest/globals|mocha|chai|sinon|cypress|node:test|@playwright/test|@testing-library/.*"
    r"|supertest|@storybook/(test|jest|testing-library)|storybook/test|@vue/test-utils|enzyme|expect)$"
)
NODE_MODULES = word_set(
    """assert async_hooks buffer child_process cluster console crypto dgram dns events fs http http2 https module net os
    path perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads
    zlib"""
)

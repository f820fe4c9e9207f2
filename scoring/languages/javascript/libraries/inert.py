"""Packages whose functions check nothing for a test, unless their names say so. Any other package might."""

from scoring.tracing.library import Library

_INTERFACES = """@angular/* @ariakit/* @chakra-ui/* @emotion/* @floating-ui/* @headlessui/* @hookform/* @mantine/*
@mui/* @radix-ui/* @react-aria/* @remix-run/* @vueuse/* antd classnames clsx expo expo-* formik framer-motion history
ink lit lucide-react next next-* nuxt preact react react-aria react-aria-components react-dom react-hook-form
react-i18next react-intl react-native react-router react-router-dom remix-* solid-js sonner styled-components svelte
tailwind-merge vue vue-i18n vue-router"""
_STATE = """@apollo/* @reduxjs/* @tanstack/* @trpc/* immer immutable jotai mobx pinia react-redux redux redux-* rxjs
swr vuex xstate zustand"""
_SERVERS = """@aws-sdk/* @fastify/* @koa/* @nestjs/* @prisma/* @supabase/* better-sqlite3 body-parser cookie cors
drizzle-orm express fastify firebase firebase-admin graphql hono ioredis knex koa kysely mongodb mongoose mysql2
openai pg pino redis reflect-metadata sequelize socket.io stripe typeorm winston"""
_DATA = """@date-fns/* ajv big.js bignumber.js cheerio class-transformer class-validator csv-parse currency.js d3 d3-*
date-fns date-fns-tz dayjs decimal.js deepmerge dompurify fast-deep-equal i18next inflection joi js-yaml lodash
lodash-es lodash.* luxon marked moment moment-timezone ms nanoid numeral papaparse qs query-string ramda remeda semver
slugify superjson underscore uuid valibot validator yaml yup zod"""
_TOOLS = """@babel/* bcrypt bcryptjs chalk commander core-js cross-spawn dotenv esbuild eventemitter3 execa fast-glob
form-data fs-extra glob jose jsonwebtoken minimatch mkdirp p-* picocolors prettier rimraf strip-ansi tinyexec tmp
ts-node tsconfig-paths tsx typescript vite whatwg-fetch yargs zx"""
_TEST_DATA = """@faker-js/* @sinonjs/fake-timers cross-fetch fake-indexeddb faker happy-dom jest-canvas-mock
jest-environment-jsdom jest-environment-node jest-extended
jest-mock-extended jsdom memfs mock-fs mockdate msw regenerator-runtime vitest-mock-extended"""

_OF_THE_TESTS = """test assert vitest @jest/globals bun:test chai sinon @testing-library/* @vue/test-utils
react-test-renderer jest-axe vitest-axe fast-check supertest"""
_OF_NODE = "buffer crypto events path perf_hooks querystring stream timers url util http"
_OF_APPS = """react react-dom react-native react-router react-router-dom react-hook-form vue @tanstack/* zustand rxjs
express body-parser cors jsonwebtoken bcrypt bcryptjs next/server*"""

# These run only the code that they are handed, and read no file or service of the repository's.
SELF_CONTAINED = " ".join((_OF_THE_TESTS, _OF_NODE, _OF_APPS, _DATA, _TEST_DATA)).split()

library = Library(" ".join((_INTERFACES, _STATE, _SERVERS, _DATA, _TOOLS, _TEST_DATA)))
library.inert()

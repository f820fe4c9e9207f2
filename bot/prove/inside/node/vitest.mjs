// Keeps the project's Vitest warm, and runs one file at a time. This file is put inside the copy, to import from it.
import { createRequire } from "node:module";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { createVitest, parseCLI } from "vitest/node";

const require = createRequire(import.meta.url);
const { settings } = require(`${process.env.TESTWORTH_INSIDE}/switch.cjs`);
const { serve } = require(`${process.env.TESTWORTH_INSIDE}/turns.cjs`);

Object.assign(process.env, { TEST: "true", VITEST: "true", NODE_ENV: process.env.NODE_ENV ?? "test" });
const { filter, options } = parseCLI(["vitest", ...process.argv.slice(2)]);
const ours = { run: true, watch: false, ui: false, api: false, bail: 0, update: false, changed: false, cache: false };
const vitest = await createVitest("test", {
  ...options,
  ...ours,
  ...{ allowOnly: true, includeTaskLocation: true, passWithNoTests: true, reporters: [{}], reporter: undefined },
  ...{ coverage: { enabled: false }, typecheck: { enabled: false }, fileParallelism: false },
});
if (!vitest.runTestSpecifications) throw new Error("testworth prove needs Vitest 3 or later");

for (const { config } of [vitest, ...vitest.projects]) {
  Object.assign(config, { isolate: true, includeTaskLocation: true, allowOnly: true, bail: 0 });
  config.runner = fileURLToPath(new URL("./vitest-runner.mjs", import.meta.url));
  config.snapshotOptions.updateSnapshot = "none";
  for (const pool of Object.values(config.poolOptions ?? {})) {
    Object.assign(pool ?? {}, { isolate: true, singleThread: false, singleFork: false });
  }
}
await (vitest.standalone ?? vitest.init).call(vitest);

const specifications = new Map();
for (const one of await vitest.globTestSpecifications(filter)) {
  if (one.pool === "typescript" || one.pool === "browser" || one.project.config.browser?.enabled) continue;
  const file = relative(settings.copy, one.moduleId);
  specifications.set(file, [...(specifications.get(file) ?? []), one]);
}

await serve([...specifications.keys()], async (file) => {
  for (const one of specifications.get(file) ?? []) {
    const { testModules, unhandledErrors } = await vitest.runTestSpecifications([one]);
    const ran = testModules.find(({ moduleId }) => moduleId === one.moduleId);
    const [error] = ran?.children.size ? ran.errors() : [...(ran?.errors() ?? []), ...unhandledErrors];
    if (error) return error.cause ?? error;
  }
});
await vitest.close();
process.exit(0);

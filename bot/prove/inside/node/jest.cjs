// Keeps the project's Jest warm, and runs one file at a time in this process.
const { createRequire } = require("node:module");
const { join, relative } = require("node:path");
const { settings } = require("./switch.cjs");
const { serve } = require("./turns.cjs");

const fromProject = createRequire(join(process.cwd(), "package.json"));
const fromJest = createRequire(fromProject.resolve("jest"));
const fromCli = createRequire(fromJest.resolve("jest-cli"));
const { runCLI } = fromProject("jest");

async function listed(argv, projects) {
  const { log } = console;
  let printed = "[]";
  console.log = (text) => (printed = text);
  const { exit } = process;
  const ended = new Promise((resolve) => (process.exit = resolve));
  await Promise.race([runCLI({ ...argv, listTests: true, json: true }, projects), ended]);
  Object.assign(console, { log });
  Object.assign(process, { exit });
  return JSON.parse(printed).map((path) => relative(settings.copy, path));
}

async function main() {
  process.env.NODE_ENV ??= "test";
  process.env.TESTWORTH_CIRCUS = createRequire(fromCli.resolve("jest-config")).resolve("jest-circus/runner");
  const { yargsOptions } = fromJest("jest-cli");
  const parser = fromCli("yargs/yargs")(process.argv.slice(2));
  const given = await (yargsOptions ? parser.options(yargsOptions) : parser).argv;
  const argv = {
    ...Object.fromEntries(Object.entries(given).filter(([name]) => !name.includes("-") && name.length > 1)),
    _: given._,
    ...{ runInBand: true, maxWorkers: undefined, watch: false, watchAll: false, watchman: false, bail: 0 },
    ...{ ci: true, updateSnapshot: false, coverage: false, collectCoverage: false, passWithNoTests: true },
    ...{ randomize: false, workerIdleMemoryLimit: undefined, forceExit: false, onlyChanged: false },
    cacheDirectory: settings.cache,
    reporters: [require.resolve("./jest-reporter.cjs")],
    testRunner: require.resolve("./jest-runner.cjs"),
  };
  const projects = given.projects ?? [process.cwd()];
  await serve([...new Set(await listed(argv, projects))], async (file) => {
    const only = { _: [join(settings.copy, file)], runTestsByPath: true, testPathPatterns: undefined };
    const { results } = await runCLI({ ...argv, ...only }, projects);
    return results.testResults.find((result) => result.testExecError)?.testExecError;
  });
}

main().then(
  () => process.exit(0),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);

// The project's own jest-circus, with each test in its suite once for every turn that it may take.
const { relative } = require("node:path");
const { on, settings } = require("./switch.cjs");
const { Turns, linesIn } = require("./turns.cjs");

const circus = require(process.env.TESTWORTH_CIRCUS);
const MATCHERS = Symbol.for("$$jest-matchers-object");
const RETRY_TIMES = Symbol.for("RETRY_TIMES");

module.exports = async function run(globalConfig, config, environment, runtime, path, ...rest) {
  const turns = new Turns(relative(settings.copy, path));
  const entries = new Map();
  let running;

  function enrol(block, titles) {
    block.children = block.children.flatMap((child) => {
      if (child.type !== "test") return enrol(child, [...titles, child.name]);
      const line = turns.job.breaks.length || turns.job.sweep ? 0 : linesIn(child.asyncError.stack, turns.file)[0];
      const entry = turns.enrol([...titles, child.name].join(" "), line);
      return Array.from({ length: entry.turns || 1 }, () => {
        const turn = { ...child, concurrent: false, errors: [], mode: entry.turns ? child.mode : "skip" };
        entries.set(turn, entry);
        return turn;
      });
    });
    return block;
  }

  function handle({ name, test }, state) {
    if (name === "run_start") {
      environment.global[RETRY_TIMES] = 0;
      enrol(state.rootDescribeBlock, []);
      turns.rest("between");
    } else if (name === "test_start") {
      running = entries.has(test) && turns.begin(entries.get(test)) ? test : undefined;
      if (!running) Object.assign(test, { mode: "skip", errors: [] });
      else if (turns.job.sweep) environment.global[MATCHERS]?.state.snapshotState?.clear();
    } else if (running && test === running && ["test_done", "test_skip", "test_todo"].includes(name)) {
      const { suppressedErrors = [], assertionCalls, ...expected } = environment.global[MATCHERS]?.state ?? {};
      const errors = [...test.errors.map((one) => (Array.isArray(one) ? one[0] : one)), ...suppressedErrors];
      const due = expected.expectedAssertionsNumber ?? assertionCalls;
      if (due !== assertionCalls || (expected.isExpectingAssertions && !assertionCalls)) errors.push("too few checks");
      const outcome = name !== "test_done" ? "skipped" : errors.length ? "failed" : "passed";
      turns.end(entries.get(test), test.failing ? "expected to fail" : outcome, errors[0]);
      test.errors = []; // formatting them costs more than most tests do
      suppressedErrors.length = 0;
      running = undefined;
    }
  }

  const theirs = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    handle(event, state);
    return theirs?.(event, state);
  };
  environment.global.__tw__ = on;
  try {
    return await (circus.default ?? circus)(globalConfig, config, environment, runtime, path, ...rest);
  } finally {
    turns.finish();
  }
};

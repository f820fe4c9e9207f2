// Vitest's own runner, with each test in its suite once for every turn that it may take.
import { createRequire } from "node:module";
import { relative } from "node:path";
import * as vitest from "vitest";

const require = createRequire(`${process.env.TESTWORTH_INSIDE}/`);
const { on, settings } = require("./switch.cjs");
const { Turns } = require("./turns.cjs");

const OLD_HOME = "vitest/runners";
const Base = vitest.TestRunner ?? (await import(/* @vite-ignore */ OLD_HOME)).VitestTestRunner;

export default class extends Base {
  onCollectStart(file) {
    globalThis.__tw__ = on;
    this.turns = new Turns(relative(settings.copy, file.filepath));
    this.entries = new Map();
    return super.onCollectStart?.(file);
  }

  enrol(suite, titles) {
    Object.assign(suite, { concurrent: false, shuffle: false });
    let isWanted = false;
    suite.tasks = suite.tasks.flatMap((task) => {
      if (task.type === "suite") {
        isWanted = this.enrol(task, [...titles, task.name]) || isWanted;
        return task;
      }
      const entry = this.turns.enrol([...titles, task.name].join(" "), task.location?.line);
      this.entries.set(task, { ...entry, mode: task.mode });
      Object.assign(task, { concurrent: false, retry: 0, repeats: 0 });
      isWanted ||= entry.turns > 0;
      return Array(entry.turns || 1).fill(task);
    });
    if (!isWanted) suite.mode = "skip";
    return isWanted;
  }

  onBeforeRunSuite(suite) {
    if ("filepath" in suite && suite.result?.state !== "fail") {
      this.enrol(suite, []);
      this.turns.rest("between");
    }
    return super.onBeforeRunSuite(suite);
  }

  async onBeforeRunTask(test) {
    this.leave();
    const entry = this.entries.get(test);
    Object.assign(test, { mode: "skip", result: undefined });
    if (!this.turns.begin(entry)) return;
    test.mode = entry.mode;
    this.running = test;
    if (entry.mode === "run") await super.onBeforeRunTask(test);
    else this.leave();
  }

  // Vitest calls no hook for a test that skips itself, so the next hook ends its turn.
  leave() {
    const test = this.running;
    this.running = undefined;
    if (!test) return;
    const outcome = { pass: "passed", fail: "failed" }[test.result?.state] ?? "skipped";
    this.turns.end(this.entries.get(test), test.fails ? "expected to fail" : outcome, test.result?.errors?.[0]);
    if (test.result) Object.assign(test.result, { state: "pass", errors: undefined });
  }

  async onAfterRunTask(test) {
    await super.onAfterRunTask(test);
    this.leave();
  }

  onAfterRunSuite(suite) {
    this.leave();
    // The hooks around a suite fail outside any test's turn.
    if (!("filepath" in suite) && suite.result?.errors?.length) {
      Object.assign(suite.file.result, { errors: suite.result.errors });
    }
    return super.onAfterRunSuite(suite);
  }

  onAfterRunFiles(...given) {
    this.turns?.finish();
    return super.onAfterRunFiles(...given);
  }
}

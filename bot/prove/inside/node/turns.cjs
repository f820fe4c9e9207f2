// One run of one test file: which tests take a turn, under which breaks. Vitest and Jest share this.
//
// A sweep runs each test under one break after another, within one load of its file. A test that fails then runs
// unbroken; if that fails too, the sweep has spoilt it, and ends.
const { folder, read, startOver, state, tell } = require("./switch.cjs");
const { watch } = require("./guards.cjs");

const clock = process.hrtime.bigint;

function failedChecks(error, file) {
  const isCheck = error?.matcherResult || /AssertionError|^Snapshot/.test(`${error?.name} ${error?.message}`);
  return isCheck || /^(\S*expect\S*\(|expect\()/.test(error?.message ?? "") ? linesIn(error.stack, file) : [];
}

function linesIn(stack, file) {
  const frames = String(stack).split(`/${file}:`).slice(1);
  return frames.map((frame) => parseInt(frame, 10)).filter(Boolean);
}

function describe(error) {
  const text = error?.message === undefined ? String(error) : `${error.name ?? "Error"}: ${error.message}`;
  return text.replace(/\x1b\[[\d;]*m/g, "").trim().split("\n")[0].slice(0, 300);
}

class Turns {
  constructor(file) {
    this.file = file;
    this.job = read("job");
    this.wanted = this.job.tests && new Set(this.job.tests);
    this.without = new Set(this.job.without);
    this.open = new Set(this.job.sweep?.open);
    this.counts = new Map();
    this.isOver = false;
    state.mostSteps = this.job.steps || Infinity;
    state.quiet = Boolean(this.job.sweep);
    watch.isOn = true;
    this.rest("load", { file });
  }

  rest(event, fields) {
    tell(event, { steps: state.steps, ...fields });
    startOver(this.job.breaks);
  }

  // A test's record, and the most turns that it may need.
  enrol(name, line) {
    const key = `${this.file}::${name}`;
    this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
    const test = `${key}#${this.counts.get(key)}`;
    const queue = [...(this.job.sweep?.tries[test] ?? [])];
    const isWanted = (!this.wanted || this.wanted.has(test)) && !this.without.has(test);
    const turns = this.job.sweep ? 2 * queue.length : Number(isWanted);
    return { test, name, line, queue, turns, suspect: false, unproved: this.job.sweep?.unproved[test] };
  }

  // Whether the test runs now.
  begin(entry) {
    if (this.isOver || !entry.turns) return false;
    let breaks = this.job.breaks;
    if (this.job.sweep && !entry.suspect) {
      while (entry.queue.length && !entry.unproved && !this.open.has(entry.queue[0])) entry.queue.shift();
      if (!entry.queue.length) return false;
      breaks = [(entry.trying = entry.queue.shift())];
    }
    tell("begin", { test: entry.test, file: this.file, name: entry.name, line: entry.line, breaks });
    startOver(breaks);
    this.started = clock();
    return true;
  }

  end(entry, outcome, error) {
    const hung = state.steps > state.mostSteps;
    const failed = hung || outcome === "failed";
    this.rest("end", {
      outcome: failed ? "failed" : outcome,
      seconds: Number(clock() - this.started) / 1e9,
      message: hung ? "it did not end" : error === undefined ? "" : describe(error),
      lines: failedChecks(error, this.file),
    });
    if (failed && (this.job.stop || entry.suspect)) this.isOver = true;
    if (entry.suspect && !failed) {
      this.open.delete(entry.trying);
      if (entry.unproved === "once") entry.unproved = undefined;
    }
    entry.suspect = failed && Boolean(this.job.sweep);
  }

  finish() {
    state.mostSteps = Infinity;
    watch.isOn = false;
  }
}

// Runs each file of each job, until there are no more.
async function serve(files, runFile) {
  const fs = require("node:fs");
  const lines = require("node:readline").createInterface({ input: fs.createReadStream(`${folder}/jobs`) });
  tell("ready", { files });
  for await (const line of lines) {
    const job = JSON.parse(line);
    if (!job) break;
    fs.writeFileSync(`${folder}/job.json`, line);
    for (const file of job.files) {
      const error = await runFile(file).catch((thrown) => thrown);
      if (error) tell("broken", { file, message: describe(error) });
    }
    tell("done", { status: 0 });
  }
}

module.exports = { Turns, linesIn, serve };

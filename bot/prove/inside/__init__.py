"""What runs inside the project's own Python (3.9 or later) and Node. It depends on nothing but the runner.

A runner reads jobs from a named pipe and writes events to another, one to a line. A bare number is a switch that was
reached, negated if its break was on. Anything else is a JSON object, whose `is` says what happened:

- `ready`: the runner has started, and lists its test `files`.
- `load`: what is reached from here on is reached while `file` loads. `broken`: that file did not load.
- `between`: from here on it is reached by the hooks around the file's tests.
- `begin` and `end`: one run of one test.
- `shares`: it used a `connection`, a `file` or a `process`, which another test might use too.
- `stale`: an installed copy of the product's `file` was imported, and differs from it.
- `done`: the job is over. `exit`: so is the runner.
"""

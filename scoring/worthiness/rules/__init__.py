"""One module for each rule. A rule is a function from a test's facts to findings, and sees no syntax."""

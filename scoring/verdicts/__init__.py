"""Findings and scores become verdicts, edits and a report on a change."""

"""Proof by execution, less the execution: which breaks to try, and what the runs of them show."""

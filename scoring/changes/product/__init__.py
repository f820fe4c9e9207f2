"""Whether the product still has the feature that a lost check or test was about."""

"""One model for each library. `semantics` lists them."""

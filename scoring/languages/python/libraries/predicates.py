"""Functions that only answer a question. Left on a line of its own, one checks nothing."""

from scoring.tracing.library import ANY_OBJECT, LANGUAGE, TOP, Library

library = Library("numpy math cmath torch jax operator")
library.answers("allclose isclose array_equal array_equiv equal eq")
library.answers("issubclass callable", on=TOP, of=LANGUAGE)
library.answers("exists isfile isdir", on="os.path", of="os")
library.answers("cmp", on="filecmp", of="filecmp")
library.answers("match search fullmatch", on="re", of="re")
library.answers("equals identical", of="pandas xarray polars")
library.answers("startswith endswith issubset issuperset isdisjoint", on="*", of=ANY_OBJECT)

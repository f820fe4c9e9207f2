"""Functions that only answer a question. Left on a line of its own, one checks nothing."""

from scoring.tracing.library import ANY_OBJECT, LANGUAGE, Library

_TEXTS = "*[!)] *.text() *.html() *.toString()"  # what another call gives may be a builder with such a method

library = Library("fs fs-extra util lodash lodash-es")
library.answers("existsSync isDeepStrictEqual isEqual")
library.answers("isArray is hasOwn", on="Array Object", of=LANGUAGE)
library.answers("includes startsWith endsWith", on=_TEXTS, of=ANY_OBJECT)
library.answers("contains", on="*.classList", of=ANY_OBJECT)
library.answers("exists hasClass isVisible", of="@vue/test-utils enzyme")

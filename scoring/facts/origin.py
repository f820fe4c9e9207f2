"""Where a value comes from, as a set of flags."""

from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from enum import Flag

    class Origin(Flag):
        """The type checker sees a `Flag`. At run time it is an `int`, whose `|` is thirty times as fast."""

        _ = 0
else:
    Origin = int

WRITTEN: Final = Origin(0)  # the test spelt it out
MOCK: Final = Origin(1)
PRODUCT: Final = Origin(2)
DEPENDENCY: Final = Origin(4)  # a library or the language
UNKNOWN: Final = Origin(8)
PARAMETER: Final = Origin(16)  # a row of the test's table
HELPER: Final = Origin(32)  # test support in another file
OBSERVED: Final = Origin(64)  # read off the running system: the screen, a response, a process
CALLABLE: Final = Origin(128)  # holds a function of the test's own that may check something
RECORD: Final = Origin(256)  # what a mock remembers of its calls

REAL: Final = PRODUCT | UNKNOWN | HELPER | OBSERVED  # the product may have had a say in it
MAYBE_PRODUCT: Final = PRODUCT | UNKNOWN
AS_DATA: Final = ~CALLABLE  # a mask: what is made from a function does not hold it

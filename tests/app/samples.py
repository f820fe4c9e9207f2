"""A small shop, and tests of it that are sound or not."""

import re

SOURCE = "shop/prices.py"
TESTS = "tests/test_prices.py"
CONFIG = ".github/testworth.yml"

PRICES = """\
CURRENCY = "EUR"


def discounted(cents, percent):
    if not 0 <= percent <= 100:
        raise ValueError("percent")
    return round(cents * (100 - percent) / 100)
"""
SOUND = """\
def test_takes_a_percentage_off():
    assert discounted(1000, 15) == 850
"""
# Each of these two cannot fail.
ITSELF = """\
def test_full_discount():
    price = discounted(1000, 100)
    assert price == price
"""
CONSTANT = """\
def test_no_discount():
    price = discounted(700, 0)
    assert (price, 700)
"""
# A copy of SOUND, so a deletion.
COPY = SOUND.replace("test_takes_a_percentage_off", "test_reduces_the_price")


def suite(*tests, header=""):
    return header + "\n\n".join(["from shop.prices import discounted\n", *tests])


def hollow(count, prefix="case"):
    """That many tests that cannot fail."""
    return [ITSELF.replace("full_discount", f"{prefix}_{n}").replace("1000", str(n)) for n in range(count)]


def id_of(comment):
    return re.findall(r"`([0-9a-f]{6})`", comment["body"])[-1]


BASE = {"shop/__init__.py": "", SOURCE: PRICES, TESTS: suite(SOUND)}

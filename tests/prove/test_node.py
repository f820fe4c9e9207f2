"""The same change under Vitest and under Jest."""

import json
import os
import subprocess

import pytest

from tests.prove.project import Project

NODE_MODULES = os.environ.get("TESTWORTH_TEST_NODE_MODULES")
pytestmark = pytest.mark.skipif(not NODE_MODULES, reason="needs Vitest and Jest, which .ci/with-runners installs")

STOCK = """
function left(owned, lent) {
  return owned - lent
}
function late(loans, today) {
  return loans.filter((due) => due < today)
}
"""
SHOP = """
const HOURS = 3 * 24
const known = new Map()
function due(hour) {
  return hour + HOURS
}
function shipping(cents) {
  console.debug(`shipping for ${cents + 1}`)
  return cents >= 5000 ? 0 : 499
}
function pages(items) {
  let count = 0
  while (items > 0) {
    items -= 10
    count += 1 // the grammar counts this comment to the statement
  }
  return count
}
function square(side) {
  const area = known.get(side) ?? side * side
  known.set(side, area)
  return area
}
async function reorder(supplier, target, held) {
  await supplier.order(target - held)
}
function refund(paid, used) {
  return paid - used
}
"""
TESTS = """
describe("shop", () => {
  it.each([[1000, 499], [9000, 0]])("ships %i for %i", (cents, fee) => {
    expect(shipping(cents)).toBe(fee)
  })
  it("is due in three days", () => expect(due(10)).toBe(82))
  it("counts pages", () => {
    expect([0, 20, 21].map(pages)).toMatchInlineSnapshot(`
      [
        0,
        2,
        3,
      ]
    `)
  })
  it("squares", () => expect(square(7)).toBe(49))
  it("reorders", async () => {
    const orders = []
    await reorder({ order: async (count) => orders.push(count) }, 50, 8)
    expect(orders).toHaveLength(1)
  })
  it("fails", () => expect(left(1, 1)).toBe(1))
  it.skip("waits", () => expect(left(1, 1)).toBe(0))
  it("subtracts", () => expect(left(9, 2)).toBe(7))
  it("loops over nothing", () => {
    late([20, 25], 10).forEach((day) => expect(day).toBeLessThan(10))
  })
  it("calls another host", async () => {
    const lookup = (name, options, answer) => answer(new Error("the guard let it through"))
    const socket = connect({ host: "shop.invalid", port: 80, lookup })
    await new Promise((resolve, reject) => socket.on("connect", resolve).on("error", reject))
    expect(left(1, 1)).toBe(0)
  })
})
"""
OFFERED = {"shop": "due, shipping, pages, square, reorder, refund", "stock": "left, late"}
NEEDED = {"./shop.js": OFFERED["shop"], "./stock.js": OFFERED["stock"], "node:net": "connect"}
STYLES = {
    "vitest": ("vitest run --globals", "export {{ {} }}\n", "import {{ {} }} from '{}'\n"),
    "jest": ("jest", "module.exports = {{ {} }}\n", "const {{ {} }} = require('{}')\n"),
}


@pytest.mark.parametrize("runner", STYLES)
def test_a_change_of_many_kinds(runner, tmp_path):
    script, offer, need = STYLES[runner]
    base = {
        "package.json": json.dumps({"scripts": {"test": script}}),
        ".gitignore": "node_modules",
        "page.test.js": f"/** @{runner}-environment absent */\n{need.format('title', './page.js')}it('shows', title)",
        "stock.js": STOCK + offer.format(OFFERED["stock"]),
    }
    imports = "".join(need.format(names, module) for module, names in NEEDED.items())
    change = {
        "shop.js": SHOP + offer.format(OFFERED["shop"]),
        "shop.test.js": imports + TESTS,
        "page.js": "const title = (count) => count + 1\n" + offer.format("title"),
    }
    project = Project(tmp_path, base, change)
    before = project.contents()
    (project.root / "node_modules").symlink_to(NODE_MODULES)

    run = project.prove()

    (project.root / "node_modules").unlink()
    assert run.unguarded == {
        "return cents >= 5000 ? 0 : 499": "survived",
        "const area = known.get(side) ?? side * side": "survived",
        "known.set(side, area)": "survived",
        "await supplier.order(target - held)": "survived",
        "return paid - used": "not-run",
    }
    assert {test["fullName"][5:] for test in run.json["tests"] if test["proof"]["status"] != "proved"} == {
        "fails",
        "waits",
        "calls another host",
    }
    assert "only loopback" in run.proof("shop calls another host")["reason"]
    assert run.proof("shop subtracts")["caught"]["after"] == "  return owned + lent"
    assert run.findings("shop loops over nothing")[0] == ("dead-assertion", "proposal")
    assert [reason.partition(":")[0] for reason in run.not_reached] == [
        "a test in page.test.js may guard it, but its file does not load"
    ]
    assert (project.contents(), project.left_behind()) == (before, [])


def test_a_committed_build_is_never_unguarded_and_hides_its_source(tmp_path):
    code = "exports.fee = (cents) => {{\n  return cents > 50 ? 0 : {}\n}}\n"
    test = "test('fee', () => expect(require('./dist/fee').fee(60)).toBe(0))"
    files = ("src/fee.js", "dist/fee.js")
    base = {
        "package.json": json.dumps({"scripts": {"test": "jest"}}),
        ".gitignore": "node_modules",
        "fee.test.js": test,
    }
    base["dist/sparse.js"] = "exports.old = 1"
    project = Project(tmp_path, base | dict.fromkeys(files, code.format(4)), dict.fromkeys(files, code.format(5)))
    (project.root / "node_modules").symlink_to(NODE_MODULES)
    subprocess.run(["git", "update-index", "--skip-worktree", "dist/sparse.js"], cwd=project.root, check=True)
    (project.root / "dist/sparse.js").unlink()

    run = project.prove()

    assert run.unguarded == {}
    assert run.not_reached == ["the tests load a build's output, which breaks of the source do not reach"]

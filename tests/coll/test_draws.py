# SPDX-License-Identifier: BSD-3-Clause
"""The randomized test. HOTFIX_DRAWS is the number on each platform, and HOTFIX_SEED the seed."""
import os
import re

import pytest

import drawing
import platforms

DRAWS = int(os.environ.get("HOTFIX_DRAWS", 600))
SEED = int(os.environ.get("HOTFIX_SEED", 1))


def marked(platform):
    marks = [pytest.mark.component(platform.component)] if platform.component else []
    marks += [pytest.mark.releases(platform.releases)] if platform.releases else []
    marks += [pytest.mark.thorough] * (platform in platforms.RARE)
    return pytest.param(platform, marks=marks, id=platform.name)


@pytest.mark.brief
@pytest.mark.parametrize("platform", [marked(each) for each in platforms.COMMON + platforms.RARE])
def test_random_draws(platform):
    failure = drawing.first_failure(platform, SEED, DRAWS)
    if failure:
        pytest.fail(failure, pytrace=False)


@pytest.mark.once
def test_shrinking_keeps_only_what_the_failure_needs():
    draw = {"size": 9, "kind": 7, "root": 8, "grains": 4000, "odd_sends": 0b11010, "junk": 77}

    def fails(candidate):
        return candidate["size"] >= 3 and candidate["grains"] > 0 and candidate["odd_sends"] & 2
    assert drawing.shrink(draw, fails) == {"size": 3, "kind": 7, "root": 0, "grains": 1,
                                           "odd_sends": 2, "junk": 0}


@pytest.mark.stock
@pytest.mark.once
def test_a_failure_prints_its_seed_and_a_small_case():
    stock = drawing.Platform("stock", 3, fixed=False)
    failure = drawing.first_failure(stock, SEED, DRAWS)
    assert re.search(rf"seed {SEED} number \d+", failure), failure
    small = re.search(r"^small case: coll-draws one (.*)", failure, re.M)
    assert small, failure
    assert stock.run("one", *small[1].split(), stall=5).verdict != "pass"
    drawing.Platform("fixed", 3).run("one", *small[1].split()).assert_passed()

# SPDX-License-Identifier: BSD-3-Clause
"""Chooses the tests of a run, and counts them.

The options choose among suites, and a run says how many tests each of the others has. Within the
chosen ones, a test that does not run is skipped with a reason.
"""
import os
from collections import Counter

import pytest

from support import cases, install

ADDED_SUITES = {"real_world": "--real-world", "stacks": "--stacks", "verbs": "--verbs"}
not_chosen: Counter = Counter()


def pytest_addoption(parser):
    parser.addoption("--stock", action="store_true",
                     help="show instead that each defect's test fails without its fix")
    parser.addoption("--real-world", action="store_true",
                     help="add the tests with Slurm and with applications from Debian's packages")
    parser.addoption("--stacks", action="store_true",
                     help="add the cases again over UCC, libfabric and ULFM, against stock")
    parser.addoption("--verbs", action="store_true",
                     help="add the cases on soft-RoCE, in an emulated machine")
    parser.addoption("--thorough", action="store_true", help="add the tests that take long")
    parser.addoption("--per-release", action="store_true",
                     help="leave out the tests that do not depend on the Open MPI release")
    parser.addoption("--brief", action="store_true",
                     help="run only the cases, one install, and what is particular to this release")


def is_brief(item):
    """CI runs the other tests on the first and the newest of its releases."""
    limits = [mark.args[0] for mark in item.iter_markers("releases")]
    runs_elsewhere = any(all(install.release_in(limit, release) for limit in limits)
                         for release in ("4.1.4", "5.0.11"))
    return item.get_closest_marker("brief") or not runs_elsewhere


def other_suite(item, config):
    """How to run this test, if the options do not choose it."""
    for marker, option in ADDED_SUITES.items():
        if item.get_closest_marker(marker) and not config.getoption(marker):
            return f"with {option}"
    if bool(item.get_closest_marker("stock")) != config.getoption("stock"):
        return "without --stock" if config.getoption("stock") else "with --stock"
    if item.get_closest_marker("once") and config.getoption("per_release"):
        return "without --per-release"
    if config.getoption("brief") and not is_brief(item):
        return "without --brief"
    return None


@pytest.hookimpl(trylast=True)  # after -k and -m
def pytest_collection_modifyitems(config, items):
    suites = [other_suite(item, config) for item in items]
    not_chosen.update(filter(None, suites))
    items[:] = [item for item, suite in zip(items, suites) if not suite]
    if hasattr(config, "workeroutput"):
        config.workeroutput["not_chosen"] = dict(not_chosen)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    """Each worker of pytest-xdist collects all tests, and the main process none."""
    if not not_chosen:
        not_chosen.update(getattr(node, "workeroutput", {}).get("not_chosen", {}))


@pytest.hookimpl(tryfirst=True)  # before the fixtures
def pytest_runtest_setup(item):
    for mark in item.iter_markers("releases"):
        if not install.release_in(mark.args[0]):
            pytest.skip(f"is for Open MPI {mark.args[0]}")
    if item.get_closest_marker("thorough") and not item.config.getoption("thorough"):
        pytest.skip("takes long, and runs with --thorough")
    for mark in item.iter_markers("component"):
        cases.require(mark.args[0])


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if not reporter or hasattr(config, "workerinput"):
        return
    if not_chosen:
        print("In other suites:", ", ".join(f"{count} {how}" for how, count in not_chosen.items()))
    passed, failed, skipped = (
        sum(len(reporter.stats.get(outcome, [])) for outcome in outcomes)
        for outcomes in (["passed"], ["failed", "error", "xpassed"], ["skipped", "xfailed"]))
    print(f"{passed} passed, {failed} failed, {skipped} skipped", flush=True)
    if "HOTFIX_TOTALS" in os.environ:
        with open(os.environ["HOTFIX_TOTALS"], "a") as totals:
            print(passed, failed, skipped, file=totals)

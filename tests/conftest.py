import os

from support import cases, install


def pytest_addoption(parser):
    parser.addoption("--stock", action="store_true",
                     help="show instead that each defect's test fails without the plugins")
    parser.addoption("--real-world", action="store_true",
                     help="add the tests with Slurm and with applications from Debian's packages")
    parser.addoption("--stacks", action="store_true",
                     help="add the cases again over UCC, libfabric and ULFM, against stock")
    parser.addoption("--verbs", action="store_true",
                     help="add the cases on soft-RoCE, in an emulated machine")
    parser.addoption("--thorough", action="store_true", help="add the tests that take long")
    parser.addoption("--per-release", action="store_true",
                     help="leave out the tests that do not depend on the Open MPI release")


def applies(item, config):
    releases = item.get_closest_marker("releases")
    if releases and not install.release_in(releases.args[0]):
        return False
    if not all(install.should_have(mark.args[0]) for mark in item.iter_markers("component")):
        return False
    if item.get_closest_marker("once") and config.getoption("per_release"):
        return False
    if any(item.get_closest_marker(extra) and not config.getoption(extra)
           for extra in ("real_world", "stacks", "verbs", "thorough")):
        return False
    return bool(item.get_closest_marker("stock")) == config.getoption("stock")


def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if applies(item, config)]


def pytest_runtest_setup(item):
    for mark in item.iter_markers("component"):
        cases.require(mark.args[0])


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if not reporter or hasattr(config, "workerinput"):
        return
    passed, failed, errors, skipped = (len(reporter.stats.get(outcome, []))
                                       for outcome in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed, {skipped} skipped", flush=True)
    if "HOTFIX_TOTALS" in os.environ:
        with open(os.environ["HOTFIX_TOTALS"], "a") as totals:
            print(passed, failed + errors, skipped, file=totals)

# SPDX-License-Identifier: BSD-3-Clause
"""The tables of cases in reproducers/, whose format docs/testing.md describes."""
import re
from dataclasses import dataclass

import pytest

from support import install, jobs

TABLES = sorted((install.SOURCE / "reproducers").glob("*.cases"))


def rows(path):
    lines = (line.split() for line in path.read_text().splitlines())
    return [words for words in lines if words and not words[0].startswith("#")]


SETTINGS = {words[1]: dict(word.split("=", 1) for word in words[2:])
            for path in [install.SOURCE / "reproducers/settings.txt", *TABLES]
            for words in rows(path) if words[0] == "setting"}


def settings(*names):
    """The variables and @directives of these settings together."""
    return {key: value for name in names for key, value in SETTINGS[name].items()}


def variables(*names):
    """Only the environment variables, for jobs.run."""
    return {key: value for key, value in settings(*names).items() if not key.startswith("@")}


def require(component):
    if install.has_component(component):
        return
    if install.ci_has(component):
        jobs.lacking(f"this install has no {component}")
    pytest.skip(f"this install has no {component}")


@dataclass
class Case:
    plugin: str  # the name of its table
    fix: str  # None for a guard, which stock passes and a fix might break
    ranks: str
    setting_names: list
    on_stock: str
    command: list

    @classmethod
    def parse(cls, plugin, words):
        fix, ranks, names, on_stock, *command = words
        return cls(plugin, None if fix == "-" else fix, ranks,
                   [name for name in names.split(",") if name != "-"], on_stock, command)

    @property
    def name(self):
        return "-".join([self.plugin, *self.command, *self.setting_names, self.ranks])

    @property
    def directives(self):
        return settings("always", *self.setting_names)

    @property
    def marks(self):
        """They skip the case, with a reason, on an install that cannot run it."""
        makers = {"@releases": pytest.mark.releases, "@component": pytest.mark.component}
        return [makers[key](value) for key, value in self.directives.items() if key in makers]

    def runs_in_ci_on(self, release):
        return (install.release_in(self.directives.get("@releases", release), release)
                and install.ci_has(self.directives.get("@component"), release))

    @property
    def applies(self):
        """Whether this install runs it. A case on verbs needs the guest of test_verbs.py."""
        directives = self.directives
        return (not self.needs_verbs
                and install.release_in(directives.get("@releases", install.SERIES))
                and install.should_have(directives.get("@component")))

    @property
    def needs_verbs(self):
        return "verbs" in self.setting_names

    def ways(self, release=install.VERSION):
        """The ways in which the job may end on stock, such as {"pass", "hang"}."""
        for clause in self.on_stock.split(";") if self.on_stock != "-" else []:
            releases, _, ways = clause.rpartition(":")
            if not releases or install.release_in(releases, release):
                return set(ways.split("|"))
        return {"pass"}

    @property
    def always_passes_on_stock(self):
        return self.ways() == {"pass"}

    @property
    def always_fails_on_stock(self):
        return "pass" not in self.ways()

    def run(self, fixed, env=None, wrapper=(), until=None):
        directives = self.directives
        if "@component" in directives:
            require(directives["@component"])
        launcher, preload = jobs.launcher(), wrapper
        if "@launcher" in directives:
            script, *arguments = directives["@launcher"].split(":")
            launcher = [install.REPRODUCERS / script, *arguments]
        if self.needs_verbs:
            launcher = [install.SOURCE / "scripts/in-guest", *launcher]
        if "@preload" in directives:
            preload = ["env", f"LD_PRELOAD={install.REPRODUCERS / directives['@preload']}"]

        def is_set_up(job):
            return directives.get("@output", "") in job.output
        job = jobs.run([*launcher, "-n", self.ranks, *preload, install.REPRODUCE, *self.command],
                       env={**variables("always", *self.setting_names), **(env or {})},
                       fixed=fixed, limit=int(directives["@limit"]),
                       until=until and (lambda job: is_set_up(job) and until(job)))
        assert is_set_up(job), f"the set-up did not work\n{job}"
        return job

    def failed_as_stated(self, job):
        return bool(job.ways(int(self.ranks)) & self.ways())

    def fail_as_stated(self, fixed, env=None, awaited=""):
        """Returns a job that has failed so, and has printed the pattern `awaited`."""
        def is_shown(job):
            return self.failed_as_stated(job) and re.search(awaited, job.output)

        hurry = {"REPRODUCE_EXPECT_HANG": 1} if self.ways() == {"hang"} else {"REPRODUCE_STALL": 4}
        if "hang" not in self.ways() or "REPRODUCE_STALL" in self.directives:
            hurry = {}
        # One failure shows the defect. On a busy machine a rank may be slow to set up, and a stray
        # write may land elsewhere.
        for patience in (hurry, hurry, {}):
            job = self.run(fixed, {**patience, **(env or {})}, until=is_shown)
            if is_shown(job):
                return job
        seen = "|".join(sorted(job.ways(int(self.ranks)))) or "no failure after the set-up"
        assert self.failed_as_stated(job), f"stated: {self.on_stock}; seen: {seen}\n{job}"
        pytest.fail(f"the job never printed {awaited!r}\n{job}")

    def pass_with_plugins(self):
        """A defect's counter must move, and a guard must have had the plugins. Returns the job."""
        job = self.run(fixed=True, env=jobs.DETAILS)
        if self.fix:
            job.assert_fixed_by(self.fix)
        else:
            job.assert_passed()
            assert job.processes, f"the plugins were not loaded\n{job}"
        return job


def each(selection, more_marks=lambda case: []):
    return pytest.mark.parametrize("case", [
        pytest.param(case, id=case.name, marks=case.marks + more_marks(case))
        for case in selection])


def need_certain_failure(case):
    if case.always_passes_on_stock:
        pytest.skip(f"stock {install.VERSION} does not have this case's defect")
    if not case.always_fails_on_stock:
        pytest.skip(f"on stock {install.VERSION} this case is a race, which may pass")


ROWS = [Case.parse(path.stem, words)
        for path in TABLES for words in rows(path) if words[0] != "setting"]
# The cases of defects that we know and do not fix, and all others.
KNOWN = [case for case in ROWS if case.fix and
         (case.plugin == "known" or install.catalogue()[case.fix].cannot_repair)]
ALL = [case for case in ROWS if case not in KNOWN]

"""The tables of cases in reproducers/, whose format docs/adding-a-fix.md describes."""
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
    if not install.has_component(component):
        jobs.lacking(f"this install has no {component}")


@dataclass
class Case:
    plugin: str
    fix: str  # None for a guard, which stock passes and a fix might break
    ranks: str
    setting_names: list
    fails_on: str
    command: list

    @classmethod
    def parse(cls, plugin, words):
        fix, ranks, names, fails_on, *command = words
        return cls(plugin, None if fix == "-" else fix, ranks,
                   [name for name in names.split(",") if name != "-"], fails_on, command)

    @property
    def name(self):
        return "-".join([self.plugin, *self.command, *self.setting_names, self.ranks])

    @property
    def directives(self):
        return settings("always", *self.setting_names)

    @property
    def applies(self):
        """Whether this install runs it. A case on verbs needs the guest of test_verbs.py."""
        return self.exists_here and not self.needs_verbs

    @property
    def exists_here(self):
        directives = self.directives
        return install.release_in(directives.get("@releases", "4.1,5.0")) and (
            "@component" not in directives or install.should_have(directives["@component"]))

    @property
    def needs_verbs(self):
        return "verbs" in self.setting_names

    @property
    def always_passes_on_stock(self):
        return self.fails_on == "-" or not install.release_in(self.fails_on.replace("?", ""))

    @property
    def always_fails_on_stock(self):
        certain = [item for item in self.fails_on.split(",") if item != "-" and item[0] != "?"]
        return bool(certain) and install.release_in(",".join(certain))

    def run(self, fixed, env=None, wrapper=()):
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
        job = jobs.run([*launcher, "-n", self.ranks, *preload, install.REPRODUCE, *self.command],
                       env={**variables("always", *self.setting_names), **(env or {})},
                       fixed=fixed, limit=int(directives["@limit"]))
        assert directives.get("@output", "") in job.output, f"the set-up did not work\n{job}"
        return job

    def pass_with_plugins(self):
        """A defect's counter must move, and a guard must have had the plugins. Returns the job."""
        job = self.run(fixed=True)
        if self.fix:
            job.assert_fixed_by(self.fix)
        else:
            job.assert_passed()
            assert job.processes, f"the plugins were not loaded\n{job}"
        return job


def each(selection):
    return pytest.mark.parametrize("case", selection, ids=[case.name for case in selection])


ALL = [Case.parse(path.stem, words)
       for path in TABLES for words in rows(path) if words[0] != "setting"]

# SPDX-License-Identifier: BSD-3-Clause
"""What the tests of the command share."""
import functools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from support import install, jobs

PROBE = install.REPRODUCERS / "probe"
REPORT = {"OMPI_MCA_hotfix_report": "2"}
MPIRUN = [*jobs.launcher(), "-n", "2"]
PLUGIN_FILES = sorted(path.name for path in install.PLUGINS.glob("mca_*.so"))
VERSION = subprocess.check_output([install.TOOL, "--version"], text=True).split()[1]
BUILD = subprocess.check_output([install.TOOL, "--version"], text=True).split()[-1]
OLDER_VERSION = "".join("0" if character.isdigit() else "." for character in VERSION)


@functools.cache
def ompi_path(name):
    line = subprocess.check_output([install.OMPI_BIN / "ompi_info", "--parsable", "--path", name],
                                   text=True, env=jobs.environment())
    return Path(line.splitlines()[0].split(":", 2)[2])


@functools.cache
def leaking_pmix_file():
    """PMIx's parameter file, where it hides dropped-in plugins from jobs, as on Debian 13."""
    if install.release_in("5.0"):
        for path in ompi_path("libdir").parents[1].glob("pmix2/share/pmix-mca-params.conf"):
            return path


def make_variable(name):
    return re.search(rf"^{name} = ?(.*)", (install.BUILD / "Makefile").read_text(), re.M)[1]


def tool(*arguments, program=install.TOOL, env=None, **options):
    return jobs.run([program, *arguments], env=env, fixed=False, **options)


def succeeds(job):
    assert job.status == 0, str(job)
    return job


def fails_with(text, job, status=1):
    assert job.status == status and text in job.stderr, str(job)
    return job


def status(*arguments, **options):
    job = tool("status", "--json", *arguments, **options)
    found = json.loads(job.stdout)
    assert job.status == (0 if found["active"] else 1), str(job)
    return found


def plain_job(env=None):
    return succeeds(jobs.run([*MPIRUN, PROBE], env=env, fixed=False))


def plugin_directories(job):
    """Where the ranks of a probe took plugins from."""
    return {Path(line.split("=", 1)[1]).parent.resolve()
            for line in job.stdout.split("\n") if line.startswith("PROBE plugin=")}


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/bash\n{text}\n")
    path.chmod(0o755)
    return path


class Copy:
    """The built tree in another place."""

    def __init__(self, place):
        top = os.path.commonpath([install.TOOL, install.PLUGINS, install.REPRODUCERS])
        self.top = shutil.copytree(top, place)
        self.tool, self.plugins, self.reproducers = (
            place / path.relative_to(top)
            for path in (install.TOOL, install.PLUGINS, install.REPRODUCERS))

    def make_older(self):
        for path in [self.tool, *self.plugins.glob("*.so")]:
            path.write_bytes(path.read_bytes().replace(f"{VERSION}\0".encode(),
                                                       f"{OLDER_VERSION}\0".encode()))
        return self

    def __call__(self, *arguments, **options):
        return tool(*arguments, program=self.tool, **options)


def imitation_prefix(place, edit):
    """A prefix whose ompi_info gives the real one's answers, changed by a sed program."""
    script(place / "bin/ompi_info", f"""'{install.OMPI_BIN}/ompi_info' "$@" |
           sed -e 's|^path:bindir:.*|path:bindir:{place}/bin|' -e '{edit}'""")
    return place

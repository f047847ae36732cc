# SPDX-License-Identifier: BSD-3-Clause
"""The Open MPI under test, and the build of ompi-hotfix for it. `make check` sets the variables."""
import functools
import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["HOTFIX_BUILD"])
TOOL = Path(os.environ["HOTFIX_BIN"]) / "ompi-hotfix"
PLUGINS = Path(os.environ["HOTFIX_PLUGINS"])
REPRODUCERS = Path(os.environ["HOTFIX_REPRODUCERS"])
REPRODUCE = REPRODUCERS / "reproduce"
OMPI_BIN = Path(os.environ["HOTFIX_OMPI_BIN"])
VERSION = os.environ["HOTFIX_OMPI_VERSION"]
SERIES = "4.1,5.0,6.0"
CI_RELEASES = ("4.1.1", "4.1.4", "4.1.6", "5.0.3", "5.0.7", "5.0.11", "6.0.0")
# The components that only some of CI's installs have, with those installs' releases.
BUILT_ONLY_FOR = {"coll/ucc": "5.0.11", "coll/cuda": "4.1.1,4.1.6,5.0.3,5.0.11",
                  "mtl/ofi": "4.1.4,5.0.7,5.0.11,6.0", "btl/ofi": "4.1.4,5.0.7,5.0.11,6.0"}


def numbers(release):
    return tuple(int(part) for part in release.split("rc")[0].split("."))


def release_in(releases, release=VERSION):
    """Whether a release, by default this install's, is in a list such as "4.1,5.0.0-5.0.7"."""
    ours = numbers(release)
    for item in releases.split(","):
        first, last = numbers(item.split("-")[0]), numbers(item.split("-")[-1])
        if first <= ours and ours[:len(last)] <= last:
            return True
    return False


@functools.cache
def listing():
    return subprocess.run([OMPI_BIN / "ompi_info", "--parsable"], capture_output=True, text=True,
                          timeout=120, check=True).stdout


def has_component(name):
    """`name` is like "osc/ucx"."""
    return f"mca:{name.replace('/', ':')}:version" in listing()


def ci_has(name, release=VERSION):
    """Whether CI's install of this release must have this component."""
    return release_in(BUILT_ONLY_FOR.get(name, SERIES), release)


def should_have(name):
    return ci_has(name) or has_component(name)


@functools.cache
def mpi4py_python():
    """The install's own Python, if it has mpi4py."""
    python = OMPI_BIN / "python3"
    usable = python.exists() and subprocess.run([python, "-c", "import mpi4py"]).returncode == 0
    return python if usable else None


@functools.cache
def catalogue():
    """Each fix's id, with the fields that `list --json` gives it. `plugin` is like "coll"."""
    listed = subprocess.run([TOOL, "list", "--json"], capture_output=True, timeout=120, check=True)
    return {fix["id"]: SimpleNamespace(**{**fix, "plugin": fix["plugin"].split("_")[1]})
            for fix in json.loads(listed.stdout)["fixes"]}

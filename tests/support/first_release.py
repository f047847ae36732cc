# SPDX-License-Identifier: BSD-3-Clause
"""The released 0.1.0, built from the repository's history for the Open MPI under test."""
import fcntl
import subprocess

import pytest

from support import install, jobs

COMMIT = "2bf7a93"


def prefix():
    """It has the plugins, the tool, and the one program that `install` runs."""
    place = install.BUILD / "first-release"
    place.mkdir(exist_ok=True)
    with open(place / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (place / "built").exists():
            if subprocess.run(["git", "archive", "-o", place / "source.tar", COMMIT],
                              cwd=install.SOURCE).returncode:
                pytest.skip(f"needs a git checkout that has {COMMIT}")
            for command in (["tar", "xf", "source.tar"], ["./autogen.sh"],
                            ["./configure", "CFLAGS=-O0", f"--prefix={place}/prefix",
                             "--disable-dependency-tracking"],
                            ["make", "-j2", "reproducer_PROGRAMS=probe", "install-binPROGRAMS",
                             "install-pluginLTLIBRARIES", "install-reproducerPROGRAMS"],
                            ["touch", "built"]):
                subprocess.run(command, cwd=place, env=jobs.environment(), check=True)
    return place / "prefix"

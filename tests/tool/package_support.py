# SPDX-License-Identifier: BSD-3-Clause
"""What the tests of the release and of the packages share."""
import shutil
import subprocess
from pathlib import Path

from support import install, jobs
from tool_support import REPORT, VERSION

NAME = f"ompi-hotfix-{VERSION}"
SCRIPTS = install.SOURCE / "scripts"


def call(*command, cwd=None, **env):
    environment = {name: value for name, value in jobs.environment().items()
                   if not name.startswith("HOTFIX_")}
    result = subprocess.run(command, cwd=cwd, env={**environment, "CFLAGS": "-O0", **env},
                            text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout[-6000:]
    return result.stdout


def printed_path(*command):
    return Path(call(*command).splitlines()[-1])


def needs(*programs):
    for program in programs:
        if not shutil.which(program):
            jobs.lacking(f"there is no {program}; packaging/test installs it")


def prefix_of(name):
    """The prefix of an install of scripts/with-install."""
    info = printed_path(SCRIPTS / "with-install", name, "sh", "-c", "command -v ompi_info")
    return info.parents[1]


def binary_tarball(release, architecture="x86_64"):
    return release / f"{NAME}-linux-{architecture}.tar.gz"


def unpacked(tarball, place):
    place.mkdir(exist_ok=True)
    call("tar", "-xf", tarball, cwd=place)
    return place / tarball.name.removesuffix(".tar.gz")


def assert_fixes_a_job(*wrapper, reproduce=install.REPRODUCE):
    job = jobs.run([*wrapper, *jobs.launcher(), "-n", 3, reproduce, "inter_scatter_wait", 1],
                   env={**REPORT, "OMPI_MCA_coll": "self,basic,libnbc"}, fixed=False)
    job.assert_fixed_by("inter_scatter_wait")

"""Jobs that srun starts, on a Slurm cluster of the test's own."""
import json

import pytest

from support import cases, install, slurm
from tool_support import REPORT, succeeds, tool

pytestmark = pytest.mark.real_world
FIX = "inter_scatter_wait"
SRUN = [*slurm.SRUN, "-n", 3]
LAUNCHER = ["--launcher", " ".join(slurm.SRUN)]
DEFECT = [*SRUN, install.REPRODUCE, FIX]
REPORTING = {**cases.variables("basic"), **REPORT}


def assert_quietly_fixed(job):
    job.assert_fixed_by(FIX)
    assert job.messages == []
    assert "stood-down" not in job.output


def test_run():
    assert_quietly_fixed(slurm.run(install.TOOL, "run", "--", *DEFECT, env=REPORTING))


def test_install_and_uninstall(sandbox):
    succeeds(slurm.run(install.TOOL, "install", *LAUNCHER))
    assert_quietly_fixed(slurm.run(*DEFECT, env=REPORTING))
    succeeds(tool("uninstall"))
    assert slurm.run(*DEFECT, env=REPORTING).verdict in ("wrong", "crash")


def test_check_in_an_allocation():
    job = succeeds(slurm.run("salloc", "--quiet", "-n", 4, install.TOOL, "check", "--json",
                             *LAUNCHER, FIX, "ucx_attach_refcount", "inter_ibarrier_early"))
    assert [fix["result"] for fix in json.loads(job.stdout)["fixes"]] == ["fixed"] * 3, str(job)


def test_half_patched():
    unpatched = [install.SOURCE / "tests/common/only_on.sh", 1,
                 "OMPI_MCA_opal_mca_base_component_path=SYSTEM_DEFAULT"]
    job = slurm.run(*SRUN, *unpatched, install.BUILD / "job-common", "healthy", fixed=True)
    job.assert_passed()
    [message] = job.messages
    assert "rank 1 on node" in message

"""Jobs that srun starts, on a Slurm cluster of the test's own."""
import shutil
from pathlib import Path

import pytest

from support import cases, install, jobs

pytestmark = pytest.mark.real_world
FIX = "inter_scatter_wait"
SRUN = ["srun", "--mpi=pmix", "-n", 3]
DEFECT = [*SRUN, install.REPRODUCE, FIX]
REPORTING = {**cases.variables("basic"), "OMPI_MCA_hotfix_report": "2"}


def in_slurm(*command, before=(), **options):
    if not jobs.can_isolate() or not shutil.which("slurmctld", path=jobs.environment()["PATH"]):
        jobs.lacking("needs root, and Slurm's daemons")
    return jobs.run([*before, Path(__file__).with_name("with_slurm.sh"), *command],
                    **{"fixed": False, "limit": 240, **options})


def test_stock_has_the_defect():
    assert in_slurm(*DEFECT, env=REPORTING).verdict in ("wrong", "crash")


def test_run():
    job = in_slurm(install.TOOL, "run", "--", *DEFECT, env=REPORTING)
    job.assert_fixed_by(FIX)
    assert job.messages == []
    assert "stood-down" not in job.output


def test_half_patched():
    unpatched = [install.SOURCE / "tests/common/only_on.sh", 1,
                 "OMPI_MCA_opal_mca_base_component_path=SYSTEM_DEFAULT"]
    job = in_slurm(*SRUN, *unpatched, install.BUILD / "job-common", "healthy", fixed=True)
    job.assert_passed()
    [message] = job.messages
    assert "rank 1 on node" in message

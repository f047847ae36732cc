# SPDX-License-Identifier: BSD-3-Clause
"""Runs a command beside a Slurm cluster of the test's own."""
import shutil
from pathlib import Path

from support import jobs

SRUN = ["srun", "--mpi=pmix"]


def run(*command, **options):
    if not jobs.can_isolate() or not shutil.which("slurmctld", path=jobs.environment()["PATH"]):
        jobs.lacking("needs root, and Slurm's daemons")
    return jobs.run([Path(__file__).with_name("with_slurm.sh"), *command],
                    **{"fixed": False, "limit": 240, **options})

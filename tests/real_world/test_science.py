# SPDX-License-Identifier: BSD-3-Clause
"""Correct runs of large applications give the same result in every mode, and never a hit."""
import re
import shutil
from pathlib import Path

import pytest

from support import jobs

pytestmark = [pytest.mark.real_world, pytest.mark.thorough]
INPUTS = Path(__file__).with_name("inputs")
PYTHON, RESULT = "/usr/bin/python3", r"^RESULT (\S+)"
APPLICATIONS = {
    "h5py": ([PYTHON, INPUTS / "columns.py"], RESULT),
    "petsc": ([PYTHON, INPUTS / "poisson.py"], RESULT),
    "lammps": (["lmp", "-in", INPUTS / "melt.lammps"], RESULT),
    "nwchem": (["nwchem.openmpi", INPUTS / "water.nw"], r"Total MP2 energy +(\S+)"),
    "cp2k": (["cp2k.psmp", "-i", INPUTS / "water.cp2k"], r"Total FORCE_EVAL.* (\S+)$"),
}
ENERGY = -76.1130863  # of water.nw, from stock on one node
PETSC4PY = Path("/usr/lib/petscdir").glob("*/*-real/lib/python3/dist-packages")
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **jobs.DETAILS,
               "PYTHONPATH": ":".join(map(str, PETSC4PY))}


@pytest.mark.releases("4.1")
def test_nwchem_on_two_nodes_without_a_component(tmp_path):
    """With Debian 12's settings, stock has no osc component for its windows."""
    command, pattern = APPLICATIONS["nwchem"]
    if not shutil.which(command[0]):
        jobs.lacking(f"there is no {command[0]}")

    def run(fixed):
        return jobs.mpirun(2, "--wdir", tmp_path, *command, nodes="1,1", fixed=fixed, limit=900,
                           env={**ENVIRONMENT, "OMPI_MCA_osc": "^ucx,pt2pt"})

    assert run(False).status != 0
    job = run(True)
    assert job.status == 0 and job.count("window_without_component") > 0, str(job)
    assert float(re.search(pattern, job.stdout, re.M)[1]) == pytest.approx(ENERGY, abs=1e-6)


@pytest.mark.parametrize("name", APPLICATIONS)
def test_correct_run_has_no_hit(tmp_path, name):
    command, pattern = APPLICATIONS[name]
    if not shutil.which(command[0]):
        jobs.lacking(f"there is no {command[0]}")

    def result(mode):
        (tmp_path / mode).mkdir()
        job = jobs.mpirun(4, "--wdir", tmp_path / mode, *command, fixed=mode != "stock", limit=900,
                          env={**ENVIRONMENT, "OMPI_MCA_hotfix_mode": mode})
        assert job.status == 0, str(job)
        if mode != "stock":
            fixes = job.processes[0].states
            assert {"observe": "observing", "repair": "active"}[mode] == fixes["coll_mixed_types"]
            print(mode, "exposed:", [fix for fix in fixes if job.exposures(fix)])
            assert [fix for fix in fixes if job.hits(fix)] == []
        return float(re.search(pattern, job.stdout, re.M)[1])

    stock = result("stock")
    # NWChem shares its work out as it goes, so its sums round differently from run to run.
    assert [result("observe"), result("repair")] == pytest.approx([stock, stock], rel=1e-9)

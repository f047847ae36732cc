# SPDX-License-Identifier: BSD-3-Clause
"""Programs from Debian's packages pass their own checks, and agree, on stock and with the fixes.
None of them gets a hit."""
import gzip
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import cases, jobs

pytestmark = pytest.mark.real_world
thorough = pytest.mark.thorough
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def installed(pattern):
    return next(Path("/usr").glob(pattern), None) or jobs.lacking(f"/usr/{pattern} is missing")


def run_in(directory, ranks, *command, fixed, env=None, **options):
    job = jobs.mpirun(ranks, "--wdir", directory, *command, fixed=fixed,
                      env={**ONE_THREAD, **jobs.DETAILS, **(env or {})},
                      **{"limit": 600, **options})
    assert job.status == 0, str(job)
    assert job.messages == []
    assert bool(job.processes) == fixed
    assert not fixed or [fix for fix in job.processes[0].states if job.hits(fix)] == []
    return job


@pytest.mark.parametrize("nodes", [None, pytest.param("2,2", marks=thorough)])
def test_hpc_challenge(tmp_path, nodes):
    def results(fixed):
        directory = tmp_path / str(fixed)
        directory.mkdir()
        problem = installed("share/doc/hpcc/examples/_hpccinf.txt").read_text()
        (directory / "hpccinf.txt").write_text(re.sub(r"^1000 ", "400  ", problem, flags=re.M))
        run_in(directory, 4, "hpcc", fixed=fixed, nodes=nodes)
        summary = dict(re.findall(r"^(\w+)=(.*)$", (directory / "hpccoutf.txt").read_text(), re.M))
        assert summary["Success"] == "1"
        return {name: summary[name] for name in
                ("HPL_RnormI", "HPL_Xnorm1", "HPL_Anorm1", "PTRANS_residual", "MPIFFT_maxErr",
                 "MPIRandomAccess_Errors")}
    assert results(fixed=True) == results(fixed=False)


@pytest.mark.parametrize("setting", ["ob1", pytest.param("tcp", marks=thorough),
                                     pytest.param("pml-ucx", marks=thorough)])
def test_netpipe_integrity(tmp_path, setting):
    def checked_sizes(fixed):
        job = run_in(tmp_path, 2, "NPopenmpi", "-i", "-n", 10, "-u", 1 << 22, fixed=fixed,
                     env=cases.variables(setting))
        assert "failed" not in job.output
        return re.findall(r"(\d+) bytes.*Integrity check passed", job.output)
    assert checked_sizes(fixed=True) == checked_sizes(fixed=False) != []


def coarray_program(name):
    return installed(f"lib/*/open-coarrays/openmpi/bin/OpenCoarrays-*-tests/{name}")


@pytest.mark.parametrize("name", ["get_array", "register_alloc_comp_2", "comp_allocated_1"])
@pytest.mark.parametrize("setting", ["ob1", "osc-ucx"])
def test_coarrays(tmp_path, name, setting):
    job = run_in(tmp_path, 2, coarray_program(name), fixed=True, env=cases.variables(setting))
    assert re.search("test passed", job.output, re.I), str(job)


@thorough
@pytest.mark.parametrize("setting", ["ob1", "osc-ucx"])
def test_no_coarray_test_gets_worse(setting):
    def passes(program, fixed):
        job = jobs.mpirun(2, program, fixed=fixed, env=cases.variables(setting), limit=30)
        return job.status == 0 and bool(re.search("test passed", job.output, re.I))
    # The image_fail programs need fault tolerance, which this Open MPI lacks.
    programs = [program for program in sorted(coarray_program("get_array").parent.iterdir())
                if "image_fail" not in program.name]
    stock, fixed = ({program.name for program in programs if passes(program, side)}
                    for side in (False, True))
    print(f"of {len(programs)} programs, {len(stock)} pass on stock and {len(fixed)} when fixed")
    assert stock and stock - fixed == set()


@pytest.mark.parametrize("name", ["xdlu", *(pytest.param(name, marks=thorough) for name in
                                            ("xdllt", "xdqr", "xdinv", "xdtrd", "xzlu", "xcls"))])
def test_scalapack(tmp_path, name):
    program = installed(f"lib/*/scalapack/openmpi-tests/{name}")
    for table in program.parent.glob("*.dat"):
        shutil.copy(table, tmp_path)

    def totals(fixed):
        output = run_in(tmp_path, 4, program, fixed=fixed).stdout
        return re.findall(r"(\d+) tests completed and (passed|failed)", output)
    fixed = totals(fixed=True)
    assert fixed == totals(fixed=False)
    assert int(fixed[0][0]) > 0 and fixed[1] == ("0", "failed")


@pytest.mark.parametrize("nodes", [None, pytest.param("2,2", marks=thorough)])
def test_parallel_hdf5(tmp_path, nodes):
    example = installed("share/doc/libhdf5-doc/examples/ph5example.c.gz")
    (tmp_path / "example.c").write_bytes(gzip.decompress(example.read_bytes()))
    subprocess.run(["h5pcc.openmpi", "-w", "-shlib", "example.c", "-o", "example"], cwd=tmp_path,
                   env=jobs.environment(), check=True)
    for side in ("stock", "fixed"):
        (tmp_path / side).mkdir()
        job = run_in(tmp_path, 4, tmp_path / "example", "-c", "-f", tmp_path / side,
                     fixed=side == "fixed", nodes=nodes)
        assert "finished with no errors" in job.stdout
    written = sorted(path.name for path in (tmp_path / "stock").iterdir())
    assert written
    for name in written:
        subprocess.run(["h5diff", tmp_path / "stock" / name, tmp_path / "fixed" / name], check=True)


def test_a_fortran_main_program(tmp_path):
    subprocess.run(["mpif90", "-Wall", "-Werror", Path(__file__).with_name("scatter.f90"), "-o",
                    tmp_path / "scatter"], env=jobs.environment(), check=True)
    jobs.mpirun(3, tmp_path / "scatter", env=cases.variables("basic")).assert_fixed_by(
        "inter_scatter_wait")

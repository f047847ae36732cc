# SPDX-License-Identifier: BSD-3-Clause
"""HDF5 and PnetCDF from Debian's packages, on stock and with the fixes."""
import shutil
import subprocess
from pathlib import Path

import pytest

from support import install, jobs

pytestmark = pytest.mark.real_world
INPUTS = Path(__file__).with_name("inputs")
SMALL_SIEVE = {"OMPI_MCA_fbtl_posix_max_tmpbuf_size": 1 << 18}


def own_libmpi():
    """Debian's h5py runs on conda-forge's Open MPI too, whose interface for C is the same."""
    library = install.OMPI_BIN.parent / "lib/libmpi.so.40"
    return ["env", f"LD_PRELOAD={library}"] if library.exists() else []


def run_in(directory, ranks, *command, **options):
    return jobs.mpirun(ranks, "--wdir", directory, *command, limit=600, **options)


def need(program):
    return shutil.which(program) or jobs.lacking(f"there is no {program}")


def assert_only_stock_damages_the_table(directory, command, env=None):
    fixed = run_in(directory, 4, *command, env=env)
    fixed.assert_passed()
    assert fixed.states("write_all_holes") == {"active"}
    if install.release_in("5.0"):
        stock = run_in(directory, 4, *command, env=env, fixed=False)
        assert stock.verdict == "wrong", str(stock)
        print("stock:", stock.stdout.strip())


@pytest.mark.thorough
def test_h5py_updates_columns(tmp_path):
    assert_only_stock_damages_the_table(
        tmp_path, [*own_libmpi(), "/usr/bin/python3", INPUTS / "update_columns.py", 320])


def test_pnetcdf_updates_columns(tmp_path):
    need("pnetcdf-config")
    subprocess.run(["/usr/bin/mpicc.openmpi", "-Wall", "-Werror", INPUTS / "update_columns.c", "-o",
                    tmp_path / "update", "-lpnetcdf"], check=True)
    assert_only_stock_damages_the_table(tmp_path, [tmp_path / "update", 4], SMALL_SIEVE)


def test_pnetcdf_tools(tmp_path):
    numbers = ", ".join(map(str, range(6000)))
    (tmp_path / "data.cdl").write_text(
        "netcdf data { dimensions: time = UNLIMITED; x = 600; variables: int a(time, x); "
        f"double b(time, x); data: a = {numbers}; b = {numbers}; }}\n")
    for side in ("stock", "fixed"):
        job = run_in(tmp_path, 1, need("ncmpigen"), "-o", f"{side}.nc", "data.cdl",
                     fixed=side == "fixed")
        assert job.status == 0, str(job)
    assert (tmp_path / "fixed.nc").read_bytes() == (tmp_path / "stock.nc").read_bytes()
    job = run_in(tmp_path, 3, need("ncmpidiff"), "stock.nc", "fixed.nc")
    assert job.status == 0 and "variables of two files are the same" in job.stdout, str(job)
    assert job.processes and job.messages == []

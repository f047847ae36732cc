"""Early messages, beyond the plain cases."""
from pathlib import Path

import pytest

from support import cases, install, jobs

INJECTED = ["env", f"LD_PRELOAD={install.REPRODUCERS / 'early-injector.so'}"]
AFFECTED = "4.1,5.0.0-5.0.3"


def pickled_alltoall(ranks, **options):
    python = install.mpi4py_python() or jobs.lacking("this install has no mpi4py")
    job = jobs.mpirun(ranks, *INJECTED, python, "-m", "mpi4py",
                      Path(__file__).with_name("pickled_alltoall.py"),
                      env=cases.variables("ob1"), **options)
    assert "injector:" in job.output, str(job)
    return job


def test_mpi4py_pickled_alltoall():
    pickled_alltoall(4).assert_fixed_by("early_message")


@pytest.mark.stock
@pytest.mark.releases(AFFECTED)
def test_mpi4py_pickled_alltoall_fails_on_stock():
    assert pickled_alltoall(4, fixed=False, limit=15).verdict in ("hang", "crash")

# SPDX-License-Identifier: BSD-3-Clause
"""Jobs that srun starts, on a Slurm cluster of the test's own."""
import json
import shutil
from pathlib import Path

import pytest

from support import cases, install, log, slurm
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


def test_observe_read_the_report_and_repair(sandbox):
    # These go to the sandbox's overlay, and end with it.
    with open("/etc/passwd", "a") as users, open("/etc/group", "a") as groups:
        for name, uid in (("user1", log.USER1), ("user2", log.USER2)):
            print(f"{name}:x:{uid}:{uid}::/:/bin/sh", file=users)
            print(f"{name}:x:{uid}:", file=groups)
    with log.public_directory() as place:
        for program in ("solver", "transpose"):
            shutil.copy(log.JOB, place / program)
        succeeds(slurm.run(Path(__file__).with_name("observe_then_repair.sh"), install.TOOL, place))
        output = {path.stem: path.read_text() for path in place.glob("*.out")}
        observed, repaired = (json.loads((place / f"{name}.json").read_text())
                              for name in ("observed", "repaired"))

    assert not any("ompi-hotfix:" in text for text in output.values()), output
    assert all(output[name].endswith("status 0\n") for name in ("healthy-1", "healthy-2")), output
    assert output["defect-observed"].count("wrong data") == 2
    assert "Segmentation fault" in output["crash-observed"]
    assert (observed["jobs"], observed["hit"]["jobs"], observed["exposed"]["jobs"]) == (4, 2, 0)
    [finding] = observed["findings"]
    assert (finding["fix"], finding["consequence"]) == (log.FIX, "silent wrong data")
    assert [(row["user"], row["executable"], row["job_ids"], row["latest"]["function"])
            for row in finding["programs"]] == [
        ("user1", f"{place}/solver", ["3"], "exchange_with_self"),
        ("user2", f"{place}/transpose", ["4"], "exchange_with_self")]

    for name in ("crash-repaired", "defect-repaired"):
        assert output[name].count("right data") == 2 and output[name].endswith("status 0\n")
    assert [repaired["jobs"], repaired["hit"]["jobs"], repaired["hit"]["unrepaired_jobs"]] == [
        6, 4, 2]

# SPDX-License-Identifier: BSD-3-Clause
"""A site with several installs: `installs`, a repeated --ompi, and a user's sets of plugins."""
import json
import os

import pytest

from support import install, jobs
from tool_support import (BUILD, PLUGIN_FILES, PROBE, REPORT, fails_with, ompi_path, plain_job,
                          script, status, succeeds, tool)

SERIES = install.VERSION[:3]
OTHER_SERIES = "4.1" if SERIES == "5.0" else "5.0"
once = pytest.mark.once


def make_prefix(place, release):
    """What `installs` reads of a prefix. Its ompi_info leaves a trace if it is run."""
    script(place / "bin/ompi_info", 'touch "$0.ran"; exit 1')
    (place / "lib/openmpi").mkdir(parents=True)
    (place / "include").mkdir()
    (place / "include/mpi.h").write_text("".join(
        f"#define OMPI_{part}_VERSION {number}\n"
        for part, number in zip(("MAJOR", "MINOR", "RELEASE"), release.split("."))))
    return place


def found(*arguments, **options):
    listed = json.loads(succeeds(tool("installs", "--json", *arguments, **options)).stdout)
    return {entry["ompi_prefix"]: entry for entry in listed}


def this_install():
    return found()[str(ompi_path("prefix").resolve())]


@once
def test_finds_the_installs_of_each_manager(tmp_path, home):
    places = {name: make_prefix(tmp_path / path, f"{SERIES}.{number}")
              for number, (name, path) in enumerate({
                  "spack": "spack/opt/spack/linux-rhel9-zen4/gcc-13/openmpi-abc",
                  "easybuild": "eb/software/OpenMPI/4.1.6-GCC-13",
                  "conda": "conda env", "tcl": "apps/one", "lua": "apps/t w o\033",
                  "path": "on-path"}.items())}
    make_prefix(tmp_path / "eb/software/Miniforge/pkgs/openmpi-cached", "4.1.0")
    modules = tmp_path / "modulefiles"
    (modules / "Core").mkdir(parents=True)
    (modules / "gcc/openmpi").mkdir(parents=True)
    (modules / "gcc/openmpi/1").write_text(f"#%Module\r\nset root {places['tcl']}\r\n")
    (modules / "gcc/openmpi/2.lua").write_text(f'prepend_path("PATH", "{places["lua"]}/bin")')
    (home / ".conda").mkdir()
    (home / ".conda/environments.txt").write_text(f"\ufeff{places['conda']} \t\r\n/gone\r\n")
    (tmp_path / "view").symlink_to(places["path"])
    env = {"SPACK_ROOT": tmp_path / "spack", "EASYBUILD_PREFIX": tmp_path / "eb",
           "MODULEPATH": modules / "Core", "PATH": f"{tmp_path}/view/bin:{os.environ['PATH']}"}

    ours = {prefix: entry for prefix, entry in found(env=env).items() if str(tmp_path) in prefix}
    assert {prefix: entry["ompi_version"] for prefix, entry in ours.items()} == {
        str(place): f"{SERIES}.{number}" for number, place in enumerate(places.values())}
    assert {(entry["supported"], entry["fixes"]) for entry in ours.values()} == {(True, "none")}
    assert list(found(modules, env=env)) == [str(places["tcl"]), str(places["lua"])]
    assert "\033" not in succeeds(tool("installs", tmp_path)).stdout
    assert list(tmp_path.rglob("*.ran")) == []


@once
def test_what_cannot_be_searched_or_served(tmp_path):
    fails_with("found no Open MPI", tool("installs", tmp_path))
    fails_with("cannot search /nowhere: No such file", tool("installs", "/nowhere"))
    make_prefix(tmp_path / "old", "3.1.4")
    (make_prefix(tmp_path / "stranger", "4.1.1") / "include/mpi.h").unlink()
    if os.geteuid() == 0:
        os.chown(tmp_path / "stranger/bin/ompi_info", 12345, 12345)
    assert [line.split()[:3] for line in succeeds(tool("installs", tmp_path)).stdout.splitlines()
            ] == [["RELEASE", "SUPPORTED", "FIXES"], ["3.1.4", "no", "none"],
                  ["unknown", "no", "none"]]
    assert (tmp_path / "stranger/bin/ompi_info.ran").exists() == (os.geteuid() != 0)


@once
def test_says_whether_the_fixes_are_in_place(sandbox):
    assert this_install()["ompi_version"] == install.VERSION
    assert this_install()["fixes"] == "none"
    succeeds(tool("install"))
    assert (this_install()["fixes"], this_install()["plugin_build"]) == ("installed", BUILD)
    sandbox.record.write_text(sandbox.record.read_text().replace(BUILD, "0" * 16))
    assert this_install()["fixes"] == "other-build"
    (sandbox.components / PLUGIN_FILES[0]).unlink()
    assert this_install()["fixes"] == "damaged"
    sandbox.record.unlink()
    assert this_install()["fixes"] == "copied"


@once
def test_each_ompi_has_its_turn_whatever_became_of_the_last(sandbox):
    both = ["--ompi", "/nowhere", "--ompi", ompi_path("prefix")]
    job = fails_with("install failed for 1 of 2 installs: /nowhere", tool(*both, "install"))
    assert f"== {ompi_path('prefix')}\n" in job.stdout and "is installed for" in job.stdout
    missing, present = json.loads(fails_with("/nowhere", tool("status", "--json", *both)).stdout)
    assert missing["ompi_prefix"] == "/nowhere" and missing["problem"] and present["active"]
    succeeds(tool("uninstall", *both[2:], *both[2:]))
    sandbox.assert_untouched()
    fails_with("only one --ompi", tool("run", *both, "true"), 2)


@pytest.mark.brief
def test_a_users_set_for_another_series_is_silent_and_stays(home):
    components = home / ".openmpi/components"
    succeeds(tool("install", "--user"))
    assert status()["active"] and this_install()["fixes"] == "user"

    record = components / "ompi-hotfix/record"
    record.write_text(record.read_text().replace(f"-{SERIES}_", f"-{OTHER_SERIES}_"))
    others = {path.rename(str(path).replace(f"-{SERIES}_", f"-{OTHER_SERIES}_"))
              for path in list(components.glob("mca_hotfix-*"))}
    job = plain_job(REPORT)
    assert job.stderr == "" and "plugin=" not in job.stdout, str(job)
    job = succeeds(jobs.run([install.TOOL, "run", "--", *jobs.launcher(), "-n", "2", PROBE],
                            env=REPORT, fixed=False))
    assert job.states("coll_mixed_types") == {"active"} and not job.messages, str(job)

    assert "upgrade" not in succeeds(tool("install", "--user")).stdout
    assert len(set(components.glob("mca_hotfix-*")) - others) == len(others) == len(PLUGIN_FILES)
    succeeds(tool("uninstall", "--user", "--ompi", ompi_path("prefix")))
    assert set(components.glob("mca_hotfix-*")) == others
    succeeds(tool("uninstall", "--user"))
    assert list(home.iterdir()) == []

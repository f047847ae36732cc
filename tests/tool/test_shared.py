# SPDX-License-Identifier: BSD-3-Clause
"""Upgrades and uninstalls where jobs on other nodes use the same files."""
import json
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import install, jobs
from sweep import Sweep, launcher_that
from tool_support import (PLUGIN_FILES, fails_with, make_variable, plain_job, script, status,
                          succeeds, tool)

HERE = Path(__file__).parent


def plugins_in(directory):
    """Their inodes."""
    return {(directory / name).stat().st_ino for name in PLUGIN_FILES}


def alive_in(directory):
    return {path.lstat().st_ino for path in directory.rglob("*")}


def test_uninstall_takes_no_name_and_no_file_until_the_purge(sandbox, older):
    succeeds(older("install"))
    mapped = plugins_in(sandbox.components)
    for program in (install.TOOL, older.tool):
        succeeds(tool("install", program=program))
        mapped |= plugins_in(sandbox.components)
    listed, before = list(sandbox.components.iterdir()), sandbox.changes()
    planned = succeeds(tool("uninstall", "--shared", "--dry-run")).stdout.splitlines()
    assert sandbox.changes() == before

    done = succeeds(tool("uninstall", "--shared")).stdout
    assert [f"would {line}" for line in done.splitlines()[:len(planned)]] == planned
    assert "uninstall --purge" in done
    assert all(path.exists() for path in listed) and mapped <= alive_in(sandbox.store)
    job = plain_job({"OMPI_MCA_mca_base_component_show_load_errors": "1"})
    assert "PROBE plugin" not in job.stdout and "safebasic" not in job.stderr, str(job)
    assert "not installed" in status()["notes"][0]

    before = sandbox.changes()
    assert "not installed" in succeeds(tool("uninstall")).stdout
    succeeds(tool("uninstall", "--purge", "--dry-run"))
    assert sandbox.changes() == before
    succeeds(tool("uninstall", "--purge"))
    sandbox.assert_untouched()


@pytest.mark.once
def test_installs_again_over_the_masks(home, older):
    components = home / ".openmpi/components"
    succeeds(older("install", "--user"))
    mapped = plugins_in(components)
    succeeds(tool("uninstall", "--user", "--shared"))
    assert succeeds(tool("install", "--user")).stdout.count("add /") == 2 * len(PLUGIN_FILES)
    mapped |= plugins_in(components)
    succeeds(tool("uninstall", "--user"))
    assert mapped <= alive_in(components)
    succeeds(tool("uninstall", "--user", "--purge"))
    assert list(home.iterdir()) == []


@pytest.mark.once
@pytest.mark.parametrize("upgrade", [False, True])
def test_a_failed_install_keeps_what_jobs_loaded_meanwhile(sandbox, older, tmp_path, upgrade):
    if upgrade:
        succeeds(older("install"))
    seen = tmp_path / "seen"
    launcher = launcher_that(tmp_path, f"""[ "$trial" ] ||
        {{ cd {sandbox.components}; stat -c %i {' '.join(PLUGIN_FILES)} >{seen}; exit 5; }}""")
    fails_with("taken back", tool("install", "--shared", "--launcher", launcher))
    mapped = set(map(int, seen.read_text().split()))
    assert len(mapped) == len(PLUGIN_FILES) and mapped <= alive_in(sandbox.store)
    assert all((sandbox.components / name).exists() for name in PLUGIN_FILES)
    succeeds(tool("uninstall", "--purge"))
    sandbox.assert_untouched()


@pytest.mark.once
def test_an_install_by_the_first_release_is_kept_alive_too(format_1, home):
    (format_1 / "previous-mca_osc_ucxfix.so").write_text("before its last upgrade")
    listed = list(format_1.parent.iterdir())
    mapped = {path.stat().st_ino for path in format_1.parent.rglob("*.so")}
    succeeds(tool("install", "--user", "--shared"))
    assert not (format_1.parent / "mca_coll_retired.so").is_file()
    succeeds(tool("uninstall", "--user"))
    assert all(path.exists() for path in listed) and mapped <= alive_in(format_1.parent)
    succeeds(tool("uninstall", "--user", "--purge"))
    assert {path.name: path.read_text() for path in home.rglob("*") if not path.is_dir()} == {
        "mca_pml_sync.so": "found there", "100%.conf": "mca_base_component_path = /x\n"}


@pytest.mark.once
def test_nothing_is_taken_that_cannot_be_kept(format_1, home):
    before = sorted(home.rglob("*"))
    job = jobs.run(["env", f"LD_PRELOAD={install.BUILD / '.libs/file_faults.so'}", "FAULT_AT=1",
                    install.TOOL, "uninstall", "--user", "--shared"], fixed=False)
    assert "Nothing was changed" in fails_with("cannot make a hard link", job).stderr
    assert sorted(home.rglob("*")) == before
    fails_with("only one of them", tool("uninstall", "--user", "--shared", "--purge"), status=2)


@pytest.mark.once
def test_a_package_may_take_its_own_plugins(home, copy):
    mapped = plugins_in(copy.plugins)
    succeeds(copy("install", "--user", "--shared"))
    shutil.rmtree(copy.top)
    assert mapped <= alive_in(home)


@pytest.mark.once
@pytest.mark.parametrize("option", ["--shared", "--purge"])
def test_killed_at_every_step(sandbox, tmp_path, option):
    sweep = Sweep(sandbox, tmp_path)

    def prepare():
        sweep.install()
        if option == "--purge":
            succeeds(tool("uninstall", "--shared"))

    for _ in sweep.faults("uninstall", signal.SIGKILL, prepare, option):
        if option == "--shared":
            assert all((sandbox.components / name).exists() for name in PLUGIN_FILES)
        succeeds(tool("uninstall", "--purge"))
        sandbox.assert_untouched()


@pytest.mark.once
def test_make_install_keeps_the_plugins_that_it_replaces(tmp_path):
    mapped = set()
    for _ in range(3):
        subprocess.run(["make", "-s", "-C", install.BUILD, "install-pluginLTLIBRARIES",
                        f"plugindir={tmp_path}/plugins"], check=True, env=jobs.environment())
        mapped |= plugins_in(tmp_path / "plugins")
    assert len(mapped) == 3 * len(PLUGIN_FILES) and mapped <= alive_in(tmp_path / "plugins")


@pytest.mark.once
@pytest.mark.thorough
def test_scripts_build_keeps_the_plugins_that_it_replaces(tmp_path):
    plugins = shutil.copytree(install.PLUGINS, tmp_path / "prefix/lib/ompi-hotfix")
    mapped = plugins_in(plugins)
    subprocess.run([install.SOURCE / "scripts/build", install.OMPI_BIN.parent, tmp_path / "prefix",
                    f"--with-ompi-headers={make_variable('OMPI_HEADERS')}", "CFLAGS=-O0"],
                   check=True, env=jobs.environment())
    assert not mapped & plugins_in(plugins) and mapped <= alive_in(plugins)


@pytest.mark.once
@pytest.mark.verbs
def test_a_job_on_another_nfs_client(older, home, tmp_path):
    """The purge at the end must kill it, or the steps before it show nothing."""
    python = install.mpi4py_python() or jobs.lacking("this install has no mpi4py")
    # Emulated jobs are slow, so the two that install starts are recorded here and played back.
    recorder = Sweep(None, tmp_path).launcher
    succeeds(tool("install", "--user", "--launcher", recorder))
    launcher = script(tmp_path / "moved", f'{recorder} | sed "s|{home}|$HOME|"')

    def on(node, program, *arguments):
        return ["env", f"HOME=/run/nfs/{node}", str(program), *map(str, arguments), "--user"]

    put = ["install", "--launcher", launcher]
    steps = [("an upgrade", on("a", install.TOOL, *put)),
             ("a second one, on the server", on("server", older.tool, *put)),
             ("uninstall on the server", on("server", install.TOOL, "uninstall")),
             ("the purge", on("a", install.TOOL, "uninstall", "--purge"))]
    plan = json.dumps({"steps": steps, "environment": {**jobs.environment(), "TMPDIR": "/run/tmp"}})
    session = script(tmp_path / "session", f"""{' '.join(on('a', older.tool, *put))} &&
        HOME=/run/nfs/b exec mpirun -n 1 --mca pml ob1 --mca btl self --mca osc ^ucx "$@" """)
    job = jobs.run([install.SOURCE / "scripts/in-guest", HERE / "with_nfs.sh", session, python,
                    HERE / "outlive_changes.py", plan], fixed=False, limit=900)
    outlived = re.findall("^outlived (.*)", job.output, re.M)
    assert outlived == [name for name, _ in steps[:-1]], str(job)
    assert "Bus error" in job.output, str(job)


@pytest.mark.once
@pytest.mark.verbs
def test_an_nfs_client_counts_as_shared(format_1, home, tmp_path):
    """Without /proc, the tool cannot see that the guest is the server too."""
    session = script(tmp_path / "session", f"""cp -R {home}/.openmpi /run/nfs/a
        mount -t tmpfs tmpfs /proc
        for node in a server; do HOME=/run/nfs/$node {install.TOOL} uninstall --user --dry-run; done
        """)
    job = succeeds(jobs.run([install.SOURCE / "scripts/in-guest", HERE / "with_nfs.sh", session],
                            fixed=False, limit=300))
    assert set(re.findall(r"would (mask|remove) /run/nfs/(\w+)/\S+so$", job.stdout, re.M)) == {
        ("mask", "a"), ("remove", "server")}

# SPDX-License-Identifier: BSD-3-Clause
"""Whatever goes wrong in install or uninstall, Open MPI still works and can be restored."""
import shutil
import signal

import pytest

from support import install
from sweep import Sweep, launcher_that, visible
from tool_support import (PLUGIN_FILES, fails_with, imitation_prefix, leaking_pmix_file, ompi_path,
                          script, status, succeeds, tool)

# Where install edits a file, it has more steps.
once_and_with_edits = pytest.mark.releases("5.0") if leaking_pmix_file() else pytest.mark.once


def test_read_only(sandbox):
    sandbox.make_read_only()
    job = fails_with(f"{sandbox.components}: Read-only file system", tool("install"))
    assert "--user" in job.stderr
    sandbox.assert_untouched()


@pytest.mark.once
def test_read_only_at_uninstall(sandbox):
    succeeds(tool("install"))
    sandbox.make_read_only()
    fails_with("Read-only file system. Nothing was changed", tool("uninstall"))
    sandbox.make_read_only(False)
    succeeds(tool("uninstall"))
    sandbox.assert_untouched()


@once_and_with_edits
def test_full_disk(sandbox, older):
    one_plugin = (install.PLUGINS / "mca_coll_safebasic.so").stat().st_size + 32768
    sandbox.leave_space(one_plugin)
    fails_with("No space left on device", tool("install"))
    sandbox.assert_untouched()

    sandbox.leave_space(10 ** 8)
    succeeds(older("install"))
    before = visible(sandbox)
    for space in (0, one_plugin):
        sandbox.leave_space(space)
        assert "as it was" in fails_with("No space left on device", tool("install")).stderr
        assert visible(sandbox) == before

    sandbox.leave_space(0)
    succeeds(tool("uninstall"))
    sandbox.assert_untouched()


@pytest.mark.parametrize("verb", ["install", "check"])
def test_wrong_series(sandbox, tmp_path, verb):
    other = "5.0.7" if install.release_in("4.1") else "4.1.4"
    prefix = imitation_prefix(tmp_path / "other", f"s/^Open MPI v.*/Open MPI v{other}/")
    fails_with(f"has Open MPI {other}, and these plugins were built for {install.VERSION[:3]}",
               tool(verb, "--ompi", prefix))
    sandbox.assert_untouched()


@pytest.mark.once
def test_plugins_that_stand_down_are_not_installed(sandbox, tmp_path):
    launcher = launcher_that(tmp_path, f"""set -- "$1" "$2" env GROW_CLASS=ompi_group_t_class \
        LD_PRELOAD={install.BUILD / '.libs/other_layout.so'} "${{@:3}}" """)
    fails_with("ompi_group_t takes", tool("install", "--launcher", launcher))
    sandbox.assert_untouched()


@once_and_with_edits
def test_a_failed_proof_is_taken_back(sandbox, older, tmp_path):
    launcher = launcher_that(tmp_path, '[ "$trial" ] || { echo out of luck; exit 5; }')
    assert "out of luck" in fails_with("as it was", tool("install", "--launcher", launcher)).stderr
    sandbox.assert_untouched()

    succeeds(older("install"))
    before = visible(sandbox), sandbox.record.read_text()
    fails_with("as it was", tool("install", "--launcher", launcher))
    assert (visible(sandbox), sandbox.record.read_text()) == before


@pytest.mark.once
def test_a_search_path_without_the_directory(home):
    (home / ".openmpi").mkdir()
    (home / ".openmpi/mca-params.conf").write_text("opal_mca_base_component_path = SYS_DEFAULT\n")
    fails_with("mca-params.conf:1). Add USER_DEFAULT", tool("install", "--user"))
    assert not (home / ".openmpi/components").exists()


@pytest.mark.once
def test_a_user_install_behind_the_systems(sandbox, older, home):
    for plugin in older.plugins.glob("*.so"):
        shutil.copy(plugin, sandbox.components)
    fails_with(f"jobs take the plugins from {sandbox.components}", tool("install", "--user"))
    assert list(home.iterdir()) == []


@pytest.fixture
def sweep(sandbox, tmp_path):
    return Sweep(sandbox, tmp_path)


@once_and_with_edits
def test_install_killed_at_every_step(sweep):
    for job in sweep.faults("install", signal.SIGKILL, lambda: None, "--observe"):
        # No job may be repaired on the way to observing.
        changed = {path.name for path in visible(sweep.sandbox)}
        assert "openmpi-mca-params.conf" in changed or not changed & set(PLUGIN_FILES)
        assert job.status != 0
        sweep.restore()
    assert len(sweep.working) > len(PLUGIN_FILES)


@once_and_with_edits
def test_uninstall_killed_at_every_step(sweep):
    for _ in sweep.faults("uninstall", signal.SIGKILL, sweep.install):
        sweep.restore()
    sweep.sandbox.assert_untouched()


@pytest.mark.once
def test_upgrade_killed_at_every_step(sweep, older):
    for _ in sweep.faults("install", signal.SIGKILL, lambda: sweep.install(older.tool)):
        sweep.restore()


@pytest.mark.once
def test_install_finishes_after_being_killed_at_any_step(sweep):
    told = False
    for _ in sweep.faults("install", signal.SIGKILL):
        if len(visible(sweep.sandbox)) == 1 and not told:
            found = status()
            told = not found["active"] and "was interrupted" in found["notes"][0]
        sweep.install()
        assert "state installed" in sweep.sandbox.record.read_text()
        assert all((sweep.sandbox.components / name).exists() for name in PLUGIN_FILES)
        sweep.restore()
    assert told


@pytest.mark.once
@pytest.mark.parametrize("number", [0, signal.SIGTERM], ids=["error", "SIGTERM"])
def test_install_takes_itself_back_at_any_step(sweep, number):
    for job in sweep.faults("install", number, lambda: None, "--observe"):
        if sweep.sandbox.record.exists():
            # A first install needs no hard links.
            assert number or "before link" in job.stderr, str(job)
            assert "is installed" in job.stdout, str(job)
            sweep.restore()
        else:
            assert job.status != 0 and "as it was" in job.stderr, str(job)
            sweep.sandbox.assert_untouched()


@pytest.mark.once
def test_an_ompi_info_that_describes_another_install(tmp_path):
    script(tmp_path / "bin/ompi_info", f"exec '{install.OMPI_BIN}/ompi_info' \"$@\"")
    fails_with(f"describes the Open MPI in {ompi_path('prefix')}",
               tool("install", "--dry-run", "--ompi", tmp_path))

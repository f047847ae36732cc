# SPDX-License-Identifier: BSD-3-Clause
import os
import shutil
from pathlib import Path

import pytest

from sandbox import Sandbox, tops
from support import first_release, install, jobs
from tool_support import Copy


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    path = tmp_path / "home"
    path.mkdir()
    monkeypatch.setenv("HOME", str(path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    return path


@pytest.fixture
def sandbox(tmp_path):
    box = Sandbox(tmp_path / "sandbox")
    try:
        for top in tops():
            box.cover(top)
        yield box
    finally:
        box.close()


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path / "copy")


@pytest.fixture
def older(tmp_path):
    return Copy(tmp_path / "older").make_older()


@pytest.fixture
def first_tool():
    """Ask for it before the sandbox, which would swallow the build."""
    return first_release.prefix() / "bin/ompi-hotfix"


@pytest.fixture
def site_directory(tmp_path):
    directory = tmp_path / "site"
    directory.mkdir()
    shutil.copy(install.BUILD / ".libs/mca_osc_site.so", directory)
    return directory


@pytest.fixture
def format_1(home):
    """What the first release left in a home directory. No later one may stop reading it."""
    settings, store = home / ".openmpi", home / ".openmpi/components/ompi-hotfix"
    store.mkdir(parents=True)
    fixture = Path(__file__).with_name("record-format-1.txt").read_text()
    (store / "record").write_text(fixture.replace("/HOME", str(home)))
    for name in ("mca_coll_safebasic.so", "mca_osc_ucxfix.so", "mca_pml_sync.so",
                 "mca_hook_hotfix.so", "mca_coll_retired.so"):
        (store.parent / name).write_text("a")
    (store / "original-mca_pml_sync.so").write_text("found there")
    (home / "100%.conf").write_text("#ompi-hotfix# mca_base_component_path = /x\n")
    (settings / "mca-params.conf").write_text(
        "# The next line was added by ompi-hotfix install --user.\n"
        "opal_mca_base_component_path = SYSTEM_DEFAULT:USER_DEFAULT\n")
    return store


@pytest.fixture
def release():
    """The directory that scripts/release has written."""
    if "HOTFIX_RELEASE" not in os.environ:
        jobs.lacking("there is no release in HOTFIX_RELEASE; packaging/test builds one")
    return Path(os.environ["HOTFIX_RELEASE"])

import shutil

import pytest

from sandbox import Sandbox, tops
from support import install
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
def site_directory(tmp_path):
    directory = tmp_path / "site"
    directory.mkdir()
    shutil.copy(install.BUILD / ".libs/mca_osc_site.so", directory)
    return directory

# SPDX-License-Identifier: BSD-3-Clause
"""Each way of getting ompi-hotfix onto a machine. packaging/test runs the slow ones."""
import fcntl
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from support import install, jobs
from tool_support import (PLUGIN_FILES, REPORT, VERSION, leaking_pmix_file, make_variable,
                          ompi_path, plain_job, script, status, succeeds, tool)

pytestmark = pytest.mark.once
slow = pytest.mark.thorough
NAME = f"ompi-hotfix-{VERSION}"
LMOD = Path("/usr/share/lmod/lmod/init/bash")
NOT_THE_PACKAGES = ("/etc/ld.so.cache", "/usr/share/licenses")
OFFLINE = ["unshare", "--net"]


def call(*command, cwd=None, **env):
    environment = {name: value for name, value in jobs.environment().items()
                   if not name.startswith("HOTFIX_")}
    result = subprocess.run(command, cwd=cwd, env={**environment, "CFLAGS": "-O0 -g", **env},
                            text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout[-6000:]
    return result.stdout


def needs(*programs):
    for program in programs:
        if not shutil.which(program):
            jobs.lacking(f"there is no {program}; packaging/test installs it")


HEADERS = make_variable("OMPI_HEADERS")


@pytest.fixture
def tarball(tmp_path):
    with open(install.BUILD / "Makefile") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        call("make", "dist", cwd=install.BUILD)
        return Path(shutil.move(install.BUILD / f"{NAME}.tar.gz", tmp_path))


@pytest.fixture
def source(tarball):
    call("tar", "-xf", tarball, cwd=tarball.parent)
    return tarball.parent / NAME


def assert_fixes_a_job(*wrapper, reproduce=install.REPRODUCE):
    job = jobs.run([*wrapper, *jobs.launcher(), "-n", 3, reproduce, "inter_scatter_wait", 1],
                   env={**REPORT, "OMPI_MCA_coll": "self,basic,libnbc"}, fixed=False)
    job.assert_fixed_by("inter_scatter_wait")


def test_every_package_has_the_tools_version():
    for pattern, text in {
            "debian/changelog": f"ompi-hotfix ({VERSION})", "packaging/rpm/*.spec": f" {VERSION}\n",
            "packaging/spack/packages/*/package.py": f'version("{VERSION}")',
            f"packaging/easybuild/{NAME}-*.eb": f"version = '{VERSION}'"}.items():
        [path] = install.SOURCE.glob(pattern)
        assert text in path.read_text()


@slow
def test_lmod_module(copy, site_directory, tmp_path):
    if not LMOD.exists():
        jobs.lacking("there is no Lmod")
    variable = "OMPI_MCA_opal_mca_base_component_path"
    own = f"SYSTEM_DEFAULT:{site_directory}"
    [module] = copy.top.rglob(f"{VERSION}.lua")
    session = script(tmp_path / "session", f"""source {LMOD}; export {variable}={own}
        module use {module.parents[1]} && module load ompi-hotfix && "$@" &&
        ompi-hotfix status >/dev/null && module unload ompi-hotfix || exit
        [ "${variable}" = {own} ] && [ -z "$OMPI_HOTFIX_RUN" ]""")
    assert_fixes_a_job(session)
    assert f"{own}:{copy.plugins}" in succeeds(jobs.run([session, "env"], fixed=False)).stdout


@slow
def test_distcheck(tmp_path):
    with open(install.BUILD / "Makefile") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        output = call("make", "-j2", "distcheck", cwd=install.BUILD, CFLAGS="-O0",
                      PYTEST_ADDOPTS="-k 'test_a_named_fix_beats_all or test_command_line'")
        tarball = shutil.move(install.BUILD / f"{NAME}.tar.gz", tmp_path)
    assert "archives ready for distribution" in output and " passed, 0 failed" in output

    with tarfile.open(tarball) as archive:
        shipped = {name.removeprefix(f"{NAME}/") for name in archive.getnames()}
    tracked = call("git", "ls-files", cwd=install.SOURCE).split()
    assert [name for name in tracked if name not in shipped and "/." not in f"/{name}"] == []


@slow
def test_tarball_builds_offline_and_outlives_its_source(sandbox, source, tmp_path):
    call(*OFFLINE, "sh", "-ec", './configure "$@"; make -j2; make install', "sh",
         f"--prefix={tmp_path}/prefix", f"--with-ompi-headers={HEADERS}", cwd=source)
    shutil.rmtree(source)
    succeeds(jobs.run([tmp_path / "prefix/bin/ompi-hotfix", "install"], fixed=False))
    assert_fixes_a_job(reproduce=tmp_path / "prefix/libexec/ompi-hotfix/reproduce")


@slow
def test_git_clone_outlives_its_checkout(tmp_path):
    call("git", "clone", f"file://{install.SOURCE}", tmp_path / "clone")
    call(tmp_path / "clone/scripts/build", ompi_path("prefix"), tmp_path / "prefix")
    shutil.rmtree(tmp_path / "clone")
    assert_fixes_a_job(tmp_path / "prefix/bin/ompi-hotfix", "run", "--",
                       reproduce=tmp_path / "prefix/libexec/ompi-hotfix/reproduce")


def assert_installs_and_goes(sandbox, add, remove, in_between=lambda: None):
    """Package managers keep their own records under /var, and write caches under /etc."""
    for top in ("/var/lib", "/var/log", "/var/cache/man", "/var/cache/ldconfig"):
        if Path(top).exists():
            sandbox.cover(Path(top))
    succeeds(jobs.run(add, fixed=False, limit=600))
    assert_fixes_a_job(reproduce="/usr/libexec/ompi-hotfix/reproduce")
    in_between()
    assert status(program="/usr/bin/ompi-hotfix")["loaded_from"] == [str(sandbox.components)]
    succeeds(jobs.run(remove, fixed=False, limit=600))
    assert [path for path in sandbox.changes()
            if path.parts[1] != "var" and str(path) not in NOT_THE_PACKAGES] == []
    assert "PROBE plugin" not in plain_job().stdout


def assert_spares_other_nodes(sandbox, add, remove):
    """Through an upgrade and a removal, no plugin that a job could have mapped is freed."""
    succeeds(jobs.run(add, fixed=False, limit=600))
    # The tool remembers that the directory is shared.
    succeeds(tool("uninstall", "--shared"))
    mapped = set()
    for _ in range(2):
        succeeds(jobs.run(add, fixed=False, limit=600))
        mapped |= {path.stat().st_ino for pattern in ("lib*", "lib/*")
                   for path in Path("/usr").glob(f"{pattern}/ompi-hotfix/mca_*.so")}
        mapped |= {(sandbox.components / name).stat().st_ino for name in PLUGIN_FILES}
    succeeds(jobs.run(remove, fixed=False, limit=600))
    assert len(mapped) == 3 * len(PLUGIN_FILES)
    assert mapped <= {path.stat().st_ino for path in sandbox.store.iterdir()}
    assert "PROBE plugin" not in plain_job().stdout


@pytest.fixture
def system_open_mpi():
    if ompi_path("prefix") != Path("/usr"):
        jobs.lacking("the packages are for the distribution's Open MPI")


def build_deb(source, options):
    needs("dh")
    call(*OFFLINE, "dpkg-buildpackage", "--no-sign", *options, cwd=source,
         DEB_BUILD_OPTIONS="noopt parallel=2", HEADER_OPTION=f"--with-ompi-headers={HEADERS}")
    [package] = source.parent.glob("ompi-hotfix_*.deb")
    return ["dpkg", "--install", package], ["dpkg", "--purge", "ompi-hotfix"]


@slow
def test_deb_installs_and_goes(system_open_mpi, source, sandbox):
    add, remove = build_deb(source, ["--build=binary"])

    def upgrade_while_observing():
        succeeds(tool("install", "--observe", program="/usr/bin/ompi-hotfix"))
        assert "fixes observing" in succeeds(jobs.run(add, fixed=False, limit=600)).stdout

    assert_installs_and_goes(sandbox, add, remove, upgrade_while_observing)


@slow
def test_deb_in_full(system_open_mpi, source, sandbox):
    needs("lintian")
    add, remove = build_deb(source, [])
    [changes] = source.parent.glob("*.changes")
    call("lintian", "--allow-root", "--fail-on", "error,warning", changes)

    def upgrade_pmix():
        settings = leaking_pmix_file()
        if settings:
            settings.write_text(settings.read_text().replace("#ompi-hotfix# ", ""))
            call("dpkg-trigger", "--no-await", settings)
            succeeds(jobs.run(["dpkg", "--triggers-only", "--pending"], fixed=False))

    assert_installs_and_goes(sandbox, add, remove, upgrade_pmix)
    assert_spares_other_nodes(sandbox, add, remove)


@slow
def test_rpm(system_open_mpi, tarball, sandbox, tmp_path):
    needs("rpmbuild")
    macros = {"_topdir": tmp_path / "rpm", "ompi_prefix": "/usr", "ompi_headers": HEADERS}
    call(*OFFLINE, "rpmbuild", "-tb", "--nodeps", tarball,
         *(f"--define={name} {value}" for name, value in macros.items()))
    [package] = (tmp_path / "rpm/RPMS").rglob(f"{NAME}-*.rpm")
    rpm = ["rpm", "--nodeps", "--dbpath", tmp_path / "database"]
    add, remove = [*rpm, "--upgrade", "--replacepkgs", package], [*rpm, "--erase", "ompi-hotfix"]
    assert_installs_and_goes(sandbox, add, remove)
    assert_spares_other_nodes(sandbox, add, remove)


def debian_source(suite, place):
    """Debian's tarball of Open MPI, through this machine's apt mirror."""
    mirror = call("bash", "-c", '. "$0"; debian_mirror', install.SOURCE / "scripts/lib.sh").strip()
    (place / "lists/partial").mkdir(parents=True)
    (place / "sources.list").write_text("deb-src [signed-by=/usr/share/keyrings/"
                                        f"debian-archive-keyring.gpg] {mirror} {suite} main\n")
    apt = ["apt-get", f"-oDir::Etc::SourceList={place}/sources.list", "-oDir::Etc::SourceParts=-",
           f"-oDir::State::Lists={place}/lists", f"-oDir::Cache={place}",
           "-oAPT::Sandbox::User=root"]
    call(*apt, "update", "--error-on=any")
    call(*apt, "source", "--download-only", "openmpi", cwd=place)
    return next(place.glob("openmpi_*.orig.tar.*"))


@slow
def test_ompi_source(tmp_path):
    within = [install.SOURCE / "scripts/with-install", "conda-5.0.7"]
    prefix = Path(call(*within, "sh", "-c", "command -v ompi_info").split()[-1]).parents[1]
    archive = debian_source("trixie", tmp_path / "apt")
    output = call(*OFFLINE, install.SOURCE / "scripts/build", prefix, tmp_path / "prefix",
                  f"--with-ompi-source={archive}")
    assert re.search(r"Internal headers .*/ompi-headers\n", output)
    succeeds(jobs.run([tmp_path / "prefix/bin/ompi-hotfix", "check", "--ompi", prefix], fixed=False,
                      limit=600))


@pytest.mark.parametrize("version, complaint", [
    (None, "is not Open MPI's source"), ("major=3\nminor=1\nrelease=6\n", "is Open MPI 3.1.6"),
    ("major={}\nminor={}\nrelease=0\n".format(*install.numbers(install.VERSION)), "no configure")])
def test_unusable_source(tmp_path, version, complaint):
    (tmp_path / "source/ompi").mkdir(parents=True)
    if version:
        (tmp_path / "source/VERSION").write_text(version)
    job = jobs.run([install.SOURCE / "scripts/source-headers", install.OMPI_BIN / "ompi_info",
                    tmp_path / "source", tmp_path / "headers"], fixed=False)
    assert job.status == 1 and complaint in job.stderr, str(job)
    assert not os.path.lexists(tmp_path / "headers")

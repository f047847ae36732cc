# SPDX-License-Identifier: BSD-3-Clause
"""Lets a test change the Open MPI install while every other process sees it untouched."""
import ctypes
import os
import stat
import subprocess
from pathlib import Path

from support import jobs
from tool_support import ompi_path

CLONE_NEWNS = 0x20000


def mount(*arguments):
    subprocess.run(["mount", *arguments], check=True)


def described(path):
    details = path.lstat()
    if stat.S_ISREG(details.st_mode):
        content = path.read_bytes()
    else:
        content = os.readlink(path) if path.is_symlink() else None
    return details.st_mode, details.st_uid, details.st_gid, content


class Sandbox:
    """Overlays, in a mount namespace of this thread's own, whose changes are kept in memory."""

    def __init__(self, place):
        if os.geteuid() != 0 or ctypes.CDLL(None).unshare(CLONE_NEWNS) != 0:
            jobs.lacking("installing into an overlay needs root and mount namespaces")
        mount("--make-rprivate", "/")
        self.components = ompi_path("pkglibdir")
        self.store = self.components / "ompi-hotfix"
        self.record = self.store / "record"
        self.place, self.layers = place, {}
        place.mkdir()
        mount("-t", "tmpfs", "tmpfs", place)

    def cover(self, top):
        layer = self.place / str(len(self.layers))
        for name in ("lower", "upper", "work"):
            (layer / name).mkdir(parents=True)
        mount("--bind", "-o", "ro", top, layer / "lower")
        mount("-t", "overlay", "overlay", top, "-o",
              f"lowerdir={layer}/lower,upperdir={layer}/upper,workdir={layer}/work")
        self.layers[top] = layer

    def close(self):
        subprocess.run(["umount", "--lazy", *reversed(self.layers), self.place], check=True)

    def changes(self):
        """Each path whose bytes, type, mode or owner differ from the real install's."""
        changed = {}
        for top, layer in self.layers.items():
            for upper in (layer / "upper").rglob("*"):
                relative = upper.relative_to(layer / "upper")
                lower = layer / "lower" / relative
                if not os.path.lexists(lower) or described(lower) != described(upper):
                    changed[top / relative] = described(upper)
        return changed

    def assert_untouched(self):
        assert list(self.changes()) == []

    def make_read_only(self, read_only=True):
        for top in self.layers:
            mount("-o", f"remount,bind,{'ro' if read_only else 'rw'}", top)

    def leave_space(self, size):
        usage = os.statvfs(self.place)
        used = (usage.f_blocks - usage.f_bfree) * usage.f_frsize
        mount("-o", f"remount,size={max(used + size, 1)}", self.place)


def tops():
    return [ompi_path("prefix"), Path("/etc")]

# SPDX-License-Identifier: BSD-3-Clause
"""A job that runs commands, and after each needs its plugins' files again."""
import ctypes
import json
import mmap
import subprocess
import sys
from pathlib import Path

from mpi4py import MPI


def lose_cached_code():
    """As a node that is short of memory does."""
    for line in Path("/proc/self/maps").read_text().splitlines():
        addresses, access, *rest = line.split()
        if "x" in access and "/run/nfs/" in line:
            start, end = (int(address, 16) for address in addresses.split("-"))
            ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start),
                                      mmap.MADV_DONTNEED)
    Path("/proc/sys/vm/drop_caches").write_text("1")


plan = json.loads(sys.argv[1])
for name, command in plan["steps"]:
    subprocess.run(command, env=plan["environment"], check=True)
    lose_cached_code()
    MPI.COMM_WORLD.Dup().Free()
    print(f"outlived {name}", flush=True)

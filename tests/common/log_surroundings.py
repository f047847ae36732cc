# SPDX-License-Identifier: BSD-3-Clause
"""usage: log_surroundings.py hung|full|syslog|stream-syslog|stuck-syslog PATH COMMAND...

Runs a command in a new mount namespace, in which PATH is a directory that never answers or is full,
or in which /dev/log is a socket of ours. What that socket gets is saved in PATH.
"""
import ctypes
import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading

CLONE_NEWNS = 0x20000
CANNOT = 77
libc = ctypes.CDLL(None)


def mount(*arguments, **options):
    if subprocess.run(["mount", "-i", *arguments], **options).returncode != 0:
        sys.exit(CANNOT)


def hang(directory):
    """Once a FUSE server has taken a request, not even SIGKILL ends the wait for its answer."""
    server = os.open("/dev/fuse", os.O_RDWR)
    mount("-t", "fuse", "-o", f"fd={server},rootmode=40777,user_id=0,group_id=0", "hung", directory,
          pass_fds=[server])
    request = struct.unpack_from("IIQ", os.read(server, 1 << 20))[2]
    os.write(server, struct.pack("IiQ6I", 40, 0, request, 7, 22, 0, 0, 0, 4096))

    def take_requests():
        while os.read(server, 1 << 20):
            print("a request hangs", flush=True)
    threading.Thread(target=take_requests, daemon=True).start()


def fill(directory):
    mount("-t", "tmpfs", "-o", "size=4k", "full", directory)
    with open(f"{directory}/filler", "wb") as filler:
        filler.write(bytes(4096))


def own_syslog(kind):
    """In a new /dev, so that nothing can reach this machine's syslog."""
    devices = tempfile.mkdtemp()
    mount("-t", "tmpfs", "dev", devices)
    os.mkdir(f"{devices}/shm")
    for name in ("null", "zero", "urandom"):
        open(f"{devices}/{name}", "w").close()
        mount("--bind", f"/dev/{name}", f"{devices}/{name}")
    mount("--move", devices, "/dev")
    server = socket.socket(socket.AF_UNIX, kind | socket.SOCK_NONBLOCK)
    server.bind("/dev/log")
    if kind == socket.SOCK_STREAM:
        server.listen()
    return server


def until_it_would_block(action):
    try:
        while True:
            yield action()
    except BlockingIOError:
        pass


def main(kind, path, *command):
    if libc.unshare(CLONE_NEWNS) != 0:
        sys.exit(CANNOT)
    mount("--make-rprivate", "/")
    if kind in ("hung", "full"):
        (hang if kind == "hung" else fill)(path)
    else:
        server = own_syslog(socket.SOCK_STREAM if kind == "stream-syslog" else socket.SOCK_DGRAM)
    if kind == "stuck-syslog":
        client = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
        assert list(until_it_would_block(lambda: client.sendto(b"filler", "/dev/log")))
    status = subprocess.run(command).returncode
    if kind == "full":
        print("files:", *os.listdir(path))
    if kind in ("syslog", "stream-syslog"):
        messages = until_it_would_block(
            lambda: (server if kind == "syslog" else server.accept()[0]).recv(65536))
        with open(path, "wb") as saved:
            saved.writelines(message.rstrip(b"\n") + b"\n" for message in messages)
    return status


sys.exit(main(*sys.argv[1:]))

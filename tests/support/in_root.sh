#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: in_root.sh ROOT [DIRECTORY...] -- COMMAND...
#
# Lets a command chroot into ROOT: it gets this machine's /dev, /proc and /sys, the directories at
# their own paths, and a /tmp. Run it in a mount namespace of its own.
set -e
root=$1
shift
mkdir -p "$root/tmp" "$root/etc"
chmod 1777 "$root/tmp"
cp -L /etc/hosts /etc/passwd "$root/etc"
for directory in /dev /proc /sys "$@"; do
    [ "$directory" != -- ] || break
    mkdir -p "$root$directory"
    mount --rbind "$directory" "$root$directory"
done
while [ "$1" != -- ]; do shift; done
shift
exec "$@"

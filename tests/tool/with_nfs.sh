#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Runs a command in scripts/in-guest's machine, with /run/nfs/server exported over loopback and
# mounted at /run/nfs/a and /run/nfs/b. The two mounts share no cache, like two nodes.
set -e
mount -t tmpfs tmpfs /var/lib
mkdir -p /var/lib/nfs /run/rpcbind /run/nfs/server /run/nfs/a /run/nfs/b
touch /var/lib/nfs/etab
mount -t tmpfs tmpfs /run/nfs/server
mount -t nfsd nfsd /proc/fs/nfsd
echo "_rpc:x:65534:65534::/:/bin/false" | cat /etc/passwd - >/run/passwd
mount --bind /run/passwd /etc/passwd
rpcbind
exportfs -i -o rw,no_root_squash,no_subtree_check,fsid=1 127.0.0.1:/run/nfs/server
rpc.mountd --no-nfs-version 4
rpc.nfsd --no-nfs-version 4 2
for node in a b; do
    mount --internal-only -t nfs 127.0.0.1:/run/nfs/server "/run/nfs/$node" \
        -o vers=3,addr=127.0.0.1,proto=tcp,mountproto=tcp,nolock,nosharecache
done
exec "$@"

#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Runs a command beside a Slurm cluster of one node. Call it in private network and process
# namespaces, in an empty directory: the daemons end with those.
set -eu
[ "$(ip -o link | wc -l)" = 1 ] || { echo "with_slurm.sh: not in a private network" >&2; exit 1; }
# Slurm resolves no name while loopback is the only interface.
ip link add d0 type veth peer name d1
ip address add 192.0.2.1/24 dev d0
ip link set d0 up

# The jobs of other users must reach the sockets.
chmod 755 .
mungekey --create --keyfile "$PWD/munge.key"
munged --force --socket "$PWD/munge.socket" --key-file "$PWD/munge.key" --log-file "$PWD/munge.log" \
    --pid-file "$PWD/munge.pid" --seed-file "$PWD/munge.seed" 2>munge.errors

mkdir state spool
echo CgroupPlugin=cgroup/v1 >cgroup.conf
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
TmpFS=$PWD
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
KillOnBadExit=1
KillWait=1
ReturnToService=2
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=32
PartitionName=all Nodes=ALL Default=YES
CONF
export SLURM_CONF=$PWD/slurm.conf
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &

for _ in $(seq 300); do
    [ "$(sinfo --noheader --format %t 2>/dev/null)" != idle ] || exec "$@"
    sleep 0.2
done
echo "with_slurm.sh: the node did not come up" >&2
tail slurmctld.log slurmd.log >&2
exit 1

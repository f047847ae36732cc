#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Runs a job as the first process of new namespaces, with only loopback and a /dev/shm of its own.
ip link set lo up && mount -t tmpfs tmpfs /dev/shm || exit 77
"$@"

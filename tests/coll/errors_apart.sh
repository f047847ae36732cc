#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Sends each rank's standard error to a file of its own, so that its lines stay whole and in order.
exec "$@" 2>"$STEPS/$PMIX_RANK"

/* SPDX-License-Identifier: BSD-3-Clause */
/* The one-sided components of Open MPI 6.0 differ from the last of 5.0 only where that says so. */
#include "common/host/5.0/series_osc.h"

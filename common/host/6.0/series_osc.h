/* SPDX-License-Identifier: BSD-3-Clause */
/* The one-sided components of Open MPI 6.0 behave as those of the last releases of 5.0. */
#include "common/host/5.0/series_osc.h"

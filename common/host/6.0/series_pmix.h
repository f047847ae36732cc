/* SPDX-License-Identifier: BSD-3-Clause */
/* Open MPI 6.0 reaches PMIx as 5.0 does. */
#include "common/host/5.0/series_pmix.h"

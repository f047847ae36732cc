/* SPDX-License-Identifier: BSD-3-Clause */
/* What pml/sync needs to know of ob1 and btl/tcp is the same in Open MPI 6.0 as in 5.0. */
#include "common/host/5.0/series_pml.h"

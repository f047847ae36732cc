/* SPDX-License-Identifier: BSD-3-Clause */
/* The internal headers of Open MPI that the plugins share. configure compiles this file to learn
 * whether a set of headers is complete. */
#ifndef HOTFIX_HOST_HEADERS_H
#define HOTFIX_HOST_HEADERS_H

#include "ompi_config.h"

#include "mpi.h"
#include "ompi/communicator/communicator.h"
#include "ompi/constants.h"
#include "ompi/datatype/ompi_datatype.h"
#include "ompi/group/group.h"
#include "ompi/mca/coll/base/coll_tags.h"
#include "ompi/mca/coll/coll.h"
#include "ompi/mca/hook/hook.h"
#include "ompi/mca/osc/osc.h"
#include "ompi/mca/pml/base/base.h"
#include "ompi/mca/pml/pml.h"
#include "ompi/op/op.h"
#include "ompi/proc/proc.h"
#include "ompi/request/request.h"
#include "ompi/win/win.h"
#include "opal/datatype/opal_convertor.h"
#include "opal/mca/base/base.h"
#include "opal/mca/base/mca_base_pvar.h"
#include "opal/mca/btl/btl.h"
#include "opal/runtime/opal_progress.h"

#endif

/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/parameters.h"

#include <limits.h>

const struct hotfix_parameter_entry hotfix_parameters[PARAMETER_COUNT] = {
    [PARAMETER_disable] = {"hotfix_disable", TAKES_FIXES, NULL, 0, 0,
                           "Fixes to turn off: ids separated by commas, or \"all\""},
    [PARAMETER_enable] =
        {"hotfix_enable", TAKES_FIXES, NULL, 0, 0,
         "Fixes to keep on in spite of hotfix_disable=all, or to make repair where they only "
         "observe by default: ids separated by commas, or \"all\""},
    [PARAMETER_mode] = {"hotfix_mode", TAKES_MODE, "repair", 0, 0,
                        "\"repair\", or \"observe\" to detect the defects and leave all calls "
                        "alone"},
    [PARAMETER_observe] = {"hotfix_observe", TAKES_FIXES, NULL, 0, 0,
                           "Fixes that only observe: ids separated by commas, or \"all\""},
    [PARAMETER_redirect_imports] = {"hotfix_redirect_imports", TAKES_LEVEL, "1", 0, 1,
                                    "0 turns off every fix that changes the imports of a library "
                                    "or of the program"},
    [PARAMETER_log] = {"hotfix_log", TAKES_PLACE, NULL, 0, 0,
                       "Where to record each job and the defects that it meets: a directory, or "
                       "\"syslog\""},
    [PARAMETER_report] = {"hotfix_report", TAKES_LEVEL, "0", 0, 3,
                          "What the fixes did, printed at the end: 0 nothing, 1 a summary of the "
                          "job, 2 a line for each process, 3 also a line for each fix"},
    [PARAMETER_verbose] = {"hotfix_verbose", TAKES_LEVEL, "0", 0, 2,
                           "Decisions to print: 0 none, 1 those at start-up and for each "
                           "communicator and window, 2 also those for each call"},
    [PARAMETER_coll_priority] = {"coll_safebasic_priority", TAKES_INTEGER, "95", INT_MIN, INT_MAX,
                                 "The highest priority that it takes; it stays under offloads"},
    [PARAMETER_osc_rdma_table_wait] = {"osc_ucxfix_rdma_table_wait", TAKES_MILLISECONDS, "300", 0,
                                       INT_MAX,
                                       "Milliseconds for which an access that osc/rdma finds "
                                       "outside attached memory is tried again, in case the target "
                                       "was changing its table of regions"},
    [PARAMETER_pml_early_limit] = {"pml_sync_early_limit", TAKES_BYTES, "268435456", 0, LONG_MAX,
                                   "Bytes that a process may hold of messages for communicators "
                                   "that it is still creating"},
    [PARAMETER_pml_connect_timeout] = {"pml_sync_connect_timeout", TAKES_SECONDS, "150", 0, INT_MAX,
                                       "With tcp_silent_link, seconds to wait for any TCP link to "
                                       "a host to answer, before btl/tcp is left to try"},
    [PARAMETER_pml_link_timeout_ms] = {"pml_sync_link_timeout_ms", TAKES_MILLISECONDS, "2500", 0,
                                       INT_MAX,
                                       "Milliseconds after which a TCP connection has stalled, and "
                                       "for which a probe waits once another link has answered"},
};

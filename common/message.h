/* SPDX-License-Identifier: BSD-3-Clause */
/* Messages to the user. Each is one write to standard error, which starts "ompi-hotfix: ". */
#ifndef HOTFIX_MESSAGE_H
#define HOTFIX_MESSAGE_H

__attribute__((format(printf, 1, 2))) void hotfix_say(const char *format, ...);

/* For what every rank finds alike: only rank 0 speaks. */
__attribute__((format(printf, 1, 2))) void hotfix_say_once(const char *format, ...);

/* The rank that the launcher gave this process, or 0. Works before MPI does. */
int hotfix_launched_rank(void);

const char *hotfix_hostname(void);

#endif

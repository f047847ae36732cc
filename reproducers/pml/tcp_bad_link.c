/* SPDX-License-Identifier: BSD-3-Clause */
/* Messages arrive although a host has an address that is masqueraded, duplicate or unrouted.
 * The script on-network makes the network, and lib/links.h describes the arguments. */
#include "reproducers/pml/lib/links.h"

REPRODUCER(tcp_bad_link)
{
    use_every_link();
}

/* SPDX-License-Identifier: BSD-3-Clause */
/* Messages arrive from an interface that has several addresses.
 * The script on-network makes the network, and lib/links.h describes the arguments. */
#include "reproducers/pml/lib/links.h"

REPRODUCER(tcp_second_address)
{
    use_every_link();
}

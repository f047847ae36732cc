/* SPDX-License-Identifier: BSD-3-Clause */
/* Messages arrive although one of the links between two hosts drops connections.
 * The script on-network makes the network, and lib/links.h describes the arguments. */
#include "reproducers/pml/lib/links.h"

REPRODUCER(tcp_silent_link)
{
    use_every_link();
}

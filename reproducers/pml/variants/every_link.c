/* SPDX-License-Identifier: BSD-3-Clause */
/* Messages arrive on any network.
 * The script on-network makes the network, and lib/links.h describes the arguments. */
#include "reproducers/pml/lib/links.h"

REPRODUCER(every_link)
{
    use_every_link();
}

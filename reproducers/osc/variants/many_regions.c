/* SPDX-License-Identifier: BSD-3-Clause */
/* Arguments: how many regions; the bytes from one to the next; "until-refused" if the window's
 * table is too small for them. */
#include "reproducers/osc/lib/regions.h"

REPRODUCER(many_regions)
{
    use_many_regions(number_argument(0, 300), number_argument(1, PAGE),
                     has_argument("until-refused"));
}

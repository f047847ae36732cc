# SPDX-License-Identifier: BSD-3-Clause
# Reductions and datatypes.

# Topologies, bindings and constructors.

# Partitioned communication and requests.

/* SPDX-License-Identifier: BSD-3-Clause */
/* A stand-in for a GPU's memory. The CPU faults on it, and Open MPI reaches it as it does a GPU's:
 * through its accelerator module on 5.0, and its table of CUDA functions on 4.1. UCX, UCC and
 * libfabric do not know it. A case that uses it names the setting `device`. */
#ifndef REPRODUCERS_STACKS_DEVICE_MEMORY_H
#define REPRODUCERS_STACKS_DEVICE_MEMORY_H

#include <stddef.h>

/* Zeroed and page-aligned; it lasts until the process ends. MPI must have started. */
void *device_memory(size_t bytes);

/* Where the reproducer itself can read and write the bytes at this address. A host address is
 * returned as it is. */
void *contents_of(const void *address);

#endif

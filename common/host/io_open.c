/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/io_open.h"

#include "common/host/components.h"

const hotfix_io_table *hotfix_ompio_table;

static mca_io_base_module_file_open_fn_t our_open;
static void (*our_closing)(void);
static int (*stock_close)(void);
static __typeof__((hotfix_io_component){0}.io_file_query) stock_query;

/* The caller copies the table into the file. */
static const hotfix_io_table *query(ompi_file_t *handle, struct mca_io_base_file_t **data,
                                    int *priority)
{
    static _Thread_local hotfix_io_table table;
    const hotfix_io_table *stock = stock_query(handle, data, priority);
    if (!stock)
        return NULL;
    hotfix_ompio_table = stock;
    table = *stock;
    table.io_module_file_open = our_open;
    return &table;
}

static int close_ompio(void)
{
    if (our_closing)
        our_closing();
    return stock_close();
}

bool hotfix_open_files_with(mca_io_base_module_file_open_fn_t open, void (*closing)(void))
{
    static hotfix_io_component copy;
    const hotfix_io_component *ompio =
        (const hotfix_io_component *)hotfix_loaded_component(&ompi_io_base_framework, "ompio");
    if (!ompio)
        return false;
    our_open = open;
    stock_query = ompio->io_file_query;
    our_closing = closing;
    stock_close = ompio->io_version.mca_close_component;
    copy = *ompio;
    copy.io_version.mca_close_component = close_ompio;
    copy.io_file_query = query;
    hotfix_substitute_component(&ompi_io_base_framework, &copy.io_version);
    hotfix->votes_on_files = true;
    return true;
}

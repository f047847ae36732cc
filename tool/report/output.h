/* SPDX-License-Identifier: BSD-3-Clause */
/* The three forms of the report. docs/log.md describes the fields of JSON and CSV. */
#ifndef TOOL_OUTPUT_H
#define TOOL_OUTPUT_H

#include "tool/report/input.h"
#include "tool/report/tally.h"

/* Unless `in_full`, it shows only the first few programs of each fix. */
void print_report_text(const struct tally *tally, bool in_full);
void print_report_json(const struct tally *tally, const struct log_reader *reader);
void print_report_csv(const struct tally *tally);

#endif

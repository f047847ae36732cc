/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes one JSON document to standard output. `key` is NULL at the top and inside arrays. */
#ifndef TOOL_JSON_H
#define TOOL_JSON_H

#include "tool/lib/support.h"

/* `bracket` is '{' or '[', and its partner. */
void json_open(const char *key, char bracket);
void json_close(char bracket);

/* NULL becomes null, and a byte that is not UTF-8 becomes U+FFFD. */
void json_text(const char *key, const char *text);
void json_texts(const char *key, struct list texts);
void json_number(const char *key, unsigned long long number);
void json_truth(const char *key, bool truth);

#endif

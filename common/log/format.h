/* SPDX-License-Identifier: BSD-3-Clause */
/* What the plugins, which write the log, share with the tool, which reads it. Logs are kept, so a
 * change to any of this needs a new format. See docs/log.md. */
#ifndef HOTFIX_LOG_FORMAT_H
#define HOTFIX_LOG_FORMAT_H

/* Every line starts with this key, whose value is the format. */
#define HOTFIX_LOG_KEY "ompi_hotfix"
#define HOTFIX_SYSLOG_TAG "ompi-hotfix"

enum {
    HOTFIX_LOG_FORMAT = 1,
    HOTFIX_LOG_LINE_SIZE = 8000 /* rsyslog cuts a message at 8096 bytes */
};

#endif

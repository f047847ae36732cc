/* Where the files that came with this executable are. Results are allocated absolute paths. */
#ifndef TOOL_OWN_FILES_H
#define TOOL_OWN_FILES_H

char *plugin_directory(void);
char *reproducer_directory(void);

#endif

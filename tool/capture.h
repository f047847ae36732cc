#ifndef TOOL_CAPTURE_H
#define TOOL_CAPTURE_H

/* Runs a program from PATH, without a shell, and returns its standard output as allocated text.
 * NULL if it could not be run or failed. */
char *output_of(char *const argv[]);

#endif

#ifndef TOOL_SUPPORT_H
#define TOOL_SUPPORT_H

enum {
    EXIT_USAGE = 2
};

/* Prints "ompi-hotfix: " and the message, then exits with `status`. */
__attribute__((format(printf, 2, 3))) _Noreturn void fail(int status, const char *format, ...);

/* Allocated text. Ends the program if there is no memory. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *text_of(const char *format, ...);

#endif

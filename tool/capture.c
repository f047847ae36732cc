#include "tool/capture.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

char *output_of(char *const argv[])
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status = posix_spawnp(&child, argv[0], &files, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);

    char *text = NULL;
    size_t capacity = 0;
    FILE *in = fdopen(ends[0], "r");
    ssize_t length = in ? getdelim(&text, &capacity, '\0', in) : -1;
    if (in)
        fclose(in);
    if (status == 0)
        waitpid(child, &status, 0);
    if (length >= 0 && status == 0)
        return text;
    free(text);
    return NULL;
}

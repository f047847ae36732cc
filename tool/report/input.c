/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/report/input.h"

#include "tool/lib/printable.h"
#include "tool/lib/support.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 32 * 1024 /* with what syslog or the journal adds */
};

struct source {
    struct log_reader *reader;
    const char *name;
    int file;
    bool is_believed; /* as to whose lines it holds */
    uid_t owner;
    size_t line_number;
};

/* Only root, the syslog daemon and the reader keep files with the lines of several users. A second
 * link to one of their files may be another user's work. */
static bool is_believed(const struct stat *details)
{
    static bool knows_daemon;
    static uid_t daemon;
    if (!knows_daemon) {
        const struct passwd *account = getpwnam("syslog");
        daemon = account ? account->pw_uid : 0;
        knows_daemon = true;
    }
    uid_t owner = details->st_uid;
    return (owner == 0 || owner == daemon || owner == geteuid()) && details->st_nlink <= 1;
}

static void take_line(struct source *source, char *line, size_t length)
{
    struct log_reader *reader = source->reader;
    struct log_record record;
    line[length] = '\0';
    enum line_kind kind = length > LONGEST_LINE    ? LINE_OVERLONG
                          : strlen(line) != length ? LINE_FOREIGN
                                                   : parse_log_line(line, &record);
    reader->lines[kind]++;
    source->line_number++;
    if (kind == LINE_TORN && !reader->first_torn_line)
        reader->first_torn_line =
            text_of("line %zu of %s", source->line_number, printable(source->name));
    if (kind != LINE_RECORD)
        return;
    if (!source->is_believed) {
        reader->misnamed_lines += record.uid != source->owner;
        record.uid = source->owner;
        record.fields[FIELD_USER] = NULL;
        record.is_from_owner = true;
    }
    reader->take(&record, reader->context);
}

/* A file of terabytes costs its maker nothing if it is all one hole. */
static void skip_hole(int file)
{
    if (lseek(file, lseek(file, 0, SEEK_CUR), SEEK_DATA) < 0 && errno == ENXIO)
        lseek(file, 0, SEEK_END);
}

/* Unlike getline, this needs no more memory for a line without end. */
static bool read_lines(struct source *source)
{
    static char buffer[4 * LONGEST_LINE];
    size_t kept = 0;
    ssize_t size;
    while ((size = read(source->file, buffer + kept, sizeof buffer - 1 - kept)) > 0) {
        char *line = buffer, *end = buffer + kept + size;
        for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line)));
             line = newline + 1)
            take_line(source, line, (size_t)(newline - line));
        kept = (size_t)(end - line);
        if (kept > LONGEST_LINE) {
            kept = LONGEST_LINE + 1;
            skip_hole(source->file);
        }
        memmove(buffer, line, kept);
    }
    if (kept)
        take_line(source, buffer, kept);
    return size == 0;
}

static bool read_owned_file(struct log_reader *reader, const char *name, int file,
                            const struct stat *details)
{
    return read_lines(
        &(struct source){reader, name, file, is_believed(details), .owner = details->st_uid});
}

static void read_entry(struct log_reader *reader, DIR *directory, const struct dirent *entry)
{
    if (entry->d_type != DT_REG && entry->d_type != DT_UNKNOWN) {
        reader->other_entries++;
        return;
    }
    /* Its owner may have swapped it for a link or a FIFO since it was listed. */
    int file = openat(dirfd(directory), entry->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    struct stat details;
    if (file < 0) {
        reader->unreadable_files += errno != ENOENT;
        return;
    }
    if (fstat(file, &details) != 0 || !S_ISREG(details.st_mode))
        reader->other_entries++;
    else if (!read_owned_file(reader, entry->d_name, file, &details))
        reader->unreadable_files++;
    close(file);
}

static bool read_directory(struct log_reader *reader, const char *path)
{
    struct stat details;
    DIR *directory = opendir(path);
    if (!directory)
        return false;
    if (fstat(dirfd(directory), &details) == 0 &&
        (details.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH)
        complain("any user can remove the records in %s; set its mode to 1733", printable(path));
    for (const struct dirent *entry; errno = 0, (entry = readdir(directory));)
        if (!same_text(entry->d_name, ".") && !same_text(entry->d_name, ".."))
            read_entry(reader, directory, entry);
    return errno == 0 && closedir(directory) == 0;
}

/* A wildcard of the shell names what other users have planted, too. The reader's own links and
 * pipes, such as those of <(zcat FILE), are followed. */
static bool read_named(struct log_reader *reader, const char *path)
{
    struct stat name, details;
    if (lstat(path, &name) != 0)
        return false;
    if (stat(path, &details) == 0 && S_ISDIR(details.st_mode))
        return read_directory(reader, path);
    bool is_own = is_believed(&name);
    if (!is_own && !S_ISREG(name.st_mode)) {
        reader->other_entries++;
        return true;
    }
    int file = open(path, O_RDONLY | (is_own ? 0 : O_NOFOLLOW | O_NONBLOCK));
    return file >= 0 && fstat(file, &details) == 0 &&
           read_owned_file(reader, path, file, &details) && close(file) == 0;
}

void read_log(struct log_reader *reader, const char *path)
{
    bool is_input = same_text(path, "-");
    struct source input = {reader, "standard input", STDIN_FILENO, .is_believed = true};
    if (is_input ? !read_lines(&input) : !read_named(reader, path)) {
        const char *why = strerror(errno);
        const char *hint = errno == EACCES && geteuid() != 0 ? "; read a shared log as root" : "";
        fail(EXIT_FAILURE, "cannot read %s: %s%s", is_input ? input.name : printable(path), why,
             hint);
    }
}

size_t count_skipped_lines(const struct log_reader *reader)
{
    return reader->lines[LINE_TORN] + reader->lines[LINE_FOREIGN] + reader->lines[LINE_OVERLONG] +
           reader->lines[LINE_LATER_FORMAT];
}

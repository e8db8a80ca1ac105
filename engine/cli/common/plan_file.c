// Reads and writes a saved plan's file.
#include "engine/cli/common/plan_file.h"

#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE_MIB = 256 };

// False, with errno set, if the file can't be read or is too large.
static bool read_file(rf_arena *arena, const char *path, rf_bytes *bytes) {
    FILE *file = rf_eq(path, "-") ? stdin : fopen(path, "rbe");
    if (!file)
        return false;
    rf_buf text = {.arena = arena};
    char block[65536];
    int fault = 0;
    while (!fault && !feof(file)) {
        rf_buf_add(&text, block, fread(block, 1, sizeof block, file));
        fault = ferror(file) ? errno : text.size > (size_t)LARGEST_FILE_MIB << 20 ? EFBIG : 0;
    }
    if (file != stdin)
        (void)fclose(file);
    *bytes = (rf_bytes){rf_buf_text(&text), text.size};
    errno = fault;
    return !fault;
}

static bool cannot_write(const char *path) {
    cli_error("cannot write %s: %s; give --out another file", path, strerror(errno));
    return false;
}

bool cli_clear_plan_file(const cli_args *args) {
    RF_SCRATCH(scratch);
    const char *path = cli_text(args, FLAG_OUT);
    if (rf_blank(path) || rf_eq(path, "-")) {
        cli_misuse(args, "--out takes a file's name; the standard output is for the reviewer");
        return false;
    }
    struct stat file;
    if (stat(path, &file) != 0)
        return errno == ENOENT || cannot_write(path);
    rf_bytes old;
    if (S_ISREG(file.st_mode) && read_file(&scratch, path, &old) &&
        (!old.size || strstr(old.data, "\"refoldPlan\":")))
        return unlink(path) == 0 || cannot_write(path);
    cli_error("%s exists and isn't a plan; give --out another file", path);
    return false;
}

// The file appears whole or not at all. mkostemp gives mode 0600.
bool cli_write_plan_file(const cli_args *args, const char *text) {
    const char *path = cli_text(args, FLAG_OUT);
    char *draft = rf_format(args->arena, "%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return cannot_write(path);
    bool written = dprintf(fd, "%s", text) > 0;
    written = (close(fd) == 0 && written && rename(draft, path) == 0) || cannot_write(path);
    if (!written)
        unlink(draft);
    return written;
}

bool cli_read_plan_file(const cli_args *args, rf_saved_plan *saved) {
    const char *path = cli_text(args, FLAG_PLAN);
    rf_bytes text;
    rf_error err;
    if (!read_file(args->arena, path, &text))
        cli_error("cannot read the plan %s: %s", path, strerror(errno));
    else if (!rf_saved_plan_read(args->arena, text, saved, &err))
        cli_error("%s: %s", path, err.text);
    else
        return true;
    return false;
}

// Writes a .gitignore in an embedded log's folder, and restricts its files' modes.
#include "adapters/log/privacy.h"

#include "refold/text.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// What git should ignore if the folder isn't named .refold, and so may hold the user's files too.
#define OWN_FILES                                                                                  \
    "/.gitignore\n/keys\n/keys.??????\n/log.db*\n/snapshot*\n/worker.lock\n/write.lock"

static void ignore_in_git(rf_arena *arena, const char *folder) {
    const char *path = rf_format(arena, "%s/.gitignore", folder);
    struct stat file;
    if (lstat(path, &file) == 0 && file.st_size > 0) // a full disk may have left it empty
        return;
    int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0)
        return;
    bool whole = rf_eq(basename(rf_strdup(arena, folder)), ".refold");
    (void)dprintf(fd, "# refold's log and its keys.\n%s\n", whole ? "*" : OWN_FILES);
    close(fd);
}

// refold creates these files with mode 0600, but a copy or a CI cache may not have kept that mode.
static void restrict_modes(rf_arena *arena, const char *folder) {
    static const char *const names[] = {"log.db", "log.db-wal", "log.db-shm", "snapshot", "keys"};
    for (size_t i = 0; i < RF_COUNT(names); i++) {
        const char *path = rf_format(arena, "%s/%s", folder, names[i]);
        struct stat file;
        if (lstat(path, &file) == 0 && S_ISREG(file.st_mode) && (file.st_mode & 077))
            (void)chmod(path, file.st_mode & 0600);
    }
}

void rf_keep_log_private(const char *folder) {
    RF_SCRATCH(scratch);
    ignore_in_git(&scratch, folder);
    restrict_modes(&scratch, folder);
}

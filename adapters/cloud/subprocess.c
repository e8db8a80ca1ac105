#include "adapters/cloud/subprocess.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OUTPUT = 64 << 10 };

static bool spawn(rf_subprocess *process, const char *line) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, process->output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    // The program's standard error is discarded, because it may hold secrets.
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);
    char *const words[] = {"sh", "-c", (char *)line, NULL};
    int failure = posix_spawn(&process->pid, "/bin/sh", &files, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return !failure;
}

static void release(rf_subprocess *process) {
    close(process->output);
    process->pid = 0;
}

bool rf_subprocess_start(rf_subprocess *process, const char *line) {
    *process = (rf_subprocess){.output = memfd_create("credentials", MFD_CLOEXEC)};
    if (process->output >= 0 && !spawn(process, line))
        release(process);
    return process->pid != 0;
}

bool rf_subprocess_collect(rf_subprocess *process, rf_arena *arena, int *status, rf_bytes *output) {
    int end = 0;
    if (waitpid(process->pid, &end, WNOHANG) == 0)
        return false;
    char *text = rf_alloc(arena, MOST_OUTPUT + 1);
    ssize_t size = pread(process->output, text, MOST_OUTPUT, 0);
    *output = (rf_bytes){text, size > 0 ? (size_t)size : 0};
    *status = WIFEXITED(end) ? WEXITSTATUS(end) : 128 + WTERMSIG(end);
    release(process);
    return true;
}

void rf_subprocess_stop(rf_subprocess *process) {
    if (!process->pid)
        return;
    kill(-process->pid, SIGKILL);
    waitpid(process->pid, NULL, 0);
    release(process);
}

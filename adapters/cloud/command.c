// Runs programs that print credentials, such as AWS's credential_process. They write to a file in
// memory, so the loop never waits for one.
#include "adapters/cloud/dispatch.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_EVERY = 20, MOST_OUTPUT = 64 << 10 };

struct rf_command {
    rf_job *job;
    pid_t pid; // also its process group's id; 0 once it has ended
    int output;
    int64_t deadline;
    rf_command_end end;
    struct rf_command *next;
};

static bool spawn(rf_command *command, const char *line) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, command->output, STDOUT_FILENO);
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
    int failure = posix_spawn(&command->pid, "/bin/sh", &files, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return !failure;
}

const rf_command_end *rf_job_command(rf_job *job, const char *line) {
    static const rf_command_end unstarted = {.failure = "could not be started"};
    rf_dispatcher *self = job->batch->dispatcher;
    const rf_command *known = rf_job_memo(job, line);
    if (known)
        return known->pid ? NULL : &known->end;
    rf_command *command = RF_NEW(&job->batch->arena, rf_command, 1);
    *command = (rf_command){.job = job,
                            .output = memfd_create("credentials", MFD_CLOEXEC),
                            .deadline = self->now + self->options.call_timeout,
                            .next = self->commands};
    if (command->output < 0)
        return &unstarted;
    if (!spawn(command, line)) {
        close(command->output);
        return &unstarted;
    }
    self->commands = command;
    rf_job_set_memo(job, line, command);
    job->awaited++;
    return NULL;
}

static void stop(const rf_command *command) {
    kill(-command->pid, SIGKILL);
    waitpid(command->pid, NULL, 0);
}

// False while the command runs.
static bool collect(rf_command *command, int64_t now) {
    int status = 0;
    if (waitpid(command->pid, &status, WNOHANG) != 0) {
        char *text = rf_alloc(&command->job->batch->arena, MOST_OUTPUT + 1);
        ssize_t size = pread(command->output, text, MOST_OUTPUT, 0);
        command->end.output = (rf_bytes){text, size > 0 ? (size_t)size : 0};
        command->end.failure = status ? "failed" : NULL;
    } else if (now >= command->deadline) {
        stop(command);
        command->end.failure = "did not end within --call-timeout";
    } else {
        return false;
    }
    close(command->output);
    command->pid = 0;
    return true;
}

void rf_commands_poll(rf_dispatcher *self, int64_t *wake) {
    for (rf_command **at = &self->commands, *command; (command = *at);) {
        if (!collect(command, self->now)) {
            at = &command->next;
            continue;
        }
        *at = command->next;
        if (--command->job->awaited == 0)
            STAILQ_INSERT_TAIL(&self->ready, command->job, link);
    }
    if (self->commands && self->now + LOOK_EVERY < *wake)
        *wake = self->now + LOOK_EVERY;
}

void rf_commands_close(rf_dispatcher *self) {
    for (const rf_command *command = self->commands; command; command = command->next) {
        stop(command);
        close(command->output);
    }
}

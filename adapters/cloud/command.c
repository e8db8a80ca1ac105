// The credential commands that jobs wait for.
#include "adapters/cloud/dispatch.h"
#include "adapters/cloud/subprocess.h"

struct rf_command {
    rf_job *job;
    rf_subprocess process;
    int64_t deadline;
    rf_command_end end;
    struct rf_command *next;
};

const rf_command_end *rf_job_command(rf_job *job, const char *line) {
    static const rf_command_end unstarted = {.failure = "could not be started"};
    rf_dispatcher *self = job->batch->dispatcher;
    const rf_command *known = rf_job_memo(job, line);
    if (known)
        return known->process.pid ? NULL : &known->end;
    rf_command *command = RF_NEW(&job->batch->arena, rf_command, 1);
    *command = (rf_command){
        .job = job, .deadline = self->now + self->options.call_timeout, .next = self->commands};
    if (!rf_subprocess_start(&command->process, line))
        return &unstarted;
    self->commands = command;
    rf_job_set_memo(job, line, command);
    job->awaited++;
    return NULL;
}

// False while the command runs.
static bool collect(rf_command *command, int64_t now) {
    int status = 0;
    if (rf_subprocess_collect(&command->process, &command->job->batch->arena, &status,
                              &command->end.output)) {
        command->end.failure = status ? "failed" : NULL;
    } else if (now >= command->deadline) {
        rf_subprocess_stop(&command->process);
        command->end.failure = "did not end within --call-timeout";
    }
    return !command->process.pid;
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
    if (self->commands && self->now + RF_SUBPROCESS_LOOK_EVERY < *wake)
        *wake = self->now + RF_SUBPROCESS_LOOK_EVERY;
}

void rf_commands_close(rf_dispatcher *self) {
    for (rf_command *command = self->commands; command; command = command->next)
        rf_subprocess_stop(&command->process);
}

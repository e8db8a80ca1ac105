// Checks that the log can be read, that its topics keep their records, and that someone works on
// it.
#include "engine/base/phrases.h"
#include "engine/doctor/checks.h"
#include "engine/report/log_status.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

static void check_unmade(rf_doctor *doctor, const char *folder) {
    doctor->no_log = "there is no log yet";
    char *existing = rf_strdup(doctor->arena, folder);
    while (access(existing, F_OK) != 0 && !rf_eq(existing, ".") && !rf_eq(existing, "/"))
        existing = dirname(existing);
    if (access(existing, W_OK | X_OK) != 0)
        rf_doctor_say(doctor, RF_CHECK_FAILED,
                      "there is no log in %s, and %s is not writable; correct --log", folder,
                      existing);
    else if (doctor->options->runtime.log_may_be_missing)
        rf_doctor_say(doctor, RF_CHECK_OK, "there is none yet; the first apply makes %s", folder);
    else
        rf_doctor_say(doctor, RF_CHECK_WARNING,
                      "there is none in %s; check --log, or the first apply makes a new one",
                      folder);
}

static void describe_log(rf_doctor *doctor) {
    const rf_state *state = doctor->state;
    size_t resources = 0;
    for (size_t i = 0; i < state->resource_count; i++)
        resources += rf_exists(state->resources[i]);
    int32_t format = state->partitions[0].format;
    const char *raise =
        rf_format(doctor->arena, "; the first worker of this release raises it to format %d",
                  RF_FORMAT_VERSION);
    rf_doctor_say(doctor, RF_CHECK_OK, "%s has format %d, %s and %s%s", doctor->runtime->log->name,
                  format, rf_counted(doctor->arena, (size_t)state->partition_count, "partition"),
                  rf_counted(doctor->arena, resources, "resource"),
                  format < RF_FORMAT_VERSION ? raise : "");
}

void rf_doctor_log(rf_doctor *doctor) {
    const rf_runtime_options *options = &doctor->options->runtime;
    if (!rf_blank(options->log.location) && rf_log_is_unmade(options->log.location)) {
        check_unmade(doctor, options->log.location);
        return;
    }
    rf_runtime *runtime = RF_NEW(doctor->arena, rf_runtime, 1);
    rf_runtime_options log_only = *options;
    log_only.functions = (rf_functions_options){0}; // they have a check of their own
    bool open = rf_runtime_open(runtime, &log_only);
    bool read = open && rf_runtime_catch_up(runtime);
    // Taking the state keeps the runtime from writing a snapshot.
    const rf_state *state = open ? rf_runtime_take_state(runtime) : NULL;
    if (read) {
        doctor->runtime = runtime;
        doctor->state = state;
        describe_log(doctor);
        return;
    }
    doctor->no_log = "the log can't be read";
    rf_doctor_say(doctor, RF_CHECK_FAILED, "%s", runtime->error.text);
    if (open)
        rf_runtime_close(runtime);
}

static void check_teams_topics(rf_doctor *doctor, rf_log *log) {
    size_t cursor = 0;
    rf_error err;
    for (const rf_resource *team; (team = rf_map_next(&doctor->state->teams, &cursor));)
        if (rf_exists(team) && !log->ops->check_team(log, strchr(team->key, '/') + 1, false, &err))
            rf_doctor_say(doctor, RF_CHECK_FAILED, "%s", err.text);
}

void rf_doctor_topics(rf_doctor *doctor) {
    rf_log *log = doctor->runtime->log;
    if (!log->ops->review) {
        rf_doctor_say(doctor, RF_CHECK_SKIPPED, "the log is not on Kafka");
        return;
    }
    rf_error err;
    rf_value *doubts = rf_list(doctor->arena);
    bool sound = log->ops->review(log, doctor->arena, doubts, &err);
    RF_EACH(doubt, doubts)
        rf_doctor_say(doctor, RF_CHECK_WARNING, "%s", rf_str(doubt->value));
    if (!sound)
        rf_doctor_say(doctor, RF_CHECK_FAILED, "%s", err.text);
    else if (!rf_count(doubts))
        rf_doctor_say(doctor, RF_CHECK_OK, "the journal keeps every record, on several brokers");
    check_teams_topics(doctor, log);
}

static void judge_workers(rf_doctor *doctor, const rf_value *report) {
    rf_value *names = rf_list(doctor->arena);
    RF_EACH(worker, rf_get(report, "workers"))
        rf_push(doctor->arena, names, rf_get(worker->value, "name"));
    if (rf_true(rf_at(report, "sweep.stalled")))
        rf_doctor_say(doctor, RF_CHECK_FAILED,
                      "sweeps have stalled, so drift goes unseen; see the warnings of %s",
                      rf_joined(doctor->arena, names, ", "));
    else if (rf_count(names))
        rf_doctor_say(doctor, RF_CHECK_OK, "%zu running: %s", rf_count(names),
                      rf_joined(doctor->arena, names, ", "));
    else if (doctor->runtime->log->embedded)
        rf_doctor_say(doctor, RF_CHECK_OK, "none is running, so each apply does its own work");
    else
        rf_doctor_say(doctor, RF_CHECK_FAILED,
                      "none is running, so no request is carried out; start `refold worker`");
}

void rf_doctor_workers(rf_doctor *doctor) {
    rf_log *log = doctor->runtime->log;
    if (!log->ops->group) {
        rf_doctor_say(doctor, RF_CHECK_SKIPPED, "an export has no workers");
        return;
    }
    // Without a worker, the status leaves out each resource's progress, which is not needed here.
    const rf_log_status_source source = {log->name, log, NULL, doctor->state, rf_clock_now()};
    rf_log_status status;
    rf_log_status_of(doctor->arena, &source, &status);
    if (status.workers_error.code)
        rf_doctor_say(doctor, RF_CHECK_FAILED, "%s", status.workers_error.text);
    else
        judge_workers(doctor, status.report);
    if (doctor->state->paused)
        rf_doctor_say(doctor, RF_CHECK_WARNING,
                      "cloud writes are paused; `refold resume` restarts them");
}

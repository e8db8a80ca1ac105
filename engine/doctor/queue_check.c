// Checks that the queue of changes exists, and that these credentials reach it.
#include "engine/base/phrases.h"
#include "engine/doctor/checks.h"
#include "refold/changes.h"

typedef struct {
    rf_change_queue *queue;
    int64_t waiting;
} probe;

static bool poll_queue(void *context, rf_turn *turn, rf_error *err) {
    (void)err;
    rf_change_queue_poll(((probe *)context)->queue, false, turn->now, &turn->wake);
    return true;
}

static bool has_ended(void *context, rf_turn *turn) {
    (void)turn;
    probe *p = context;
    return rf_change_queue_probed(p->queue, &p->waiting);
}

static bool run_probe(probe *p, const rf_runtime_options *options, rf_error *err) {
    rf_change_queue_probe(p->queue);
    rf_event_source source = {rf_change_queue_fd(p->queue), poll_queue, p};
    rf_time_limit limit = {options->timeout, options->timeout_text,
                           "; check the network, or raise --timeout"};
    bool ran = rf_loop_run_source(source, has_ended, limit, err);
    const char *trouble = rf_change_queue_status(p->queue).trouble;
    return ran && (!trouble || rf_fail(err, RF_UNAVAILABLE, "%s", trouble));
}

void rf_doctor_queue(rf_doctor *doctor) {
    const char *url = doctor->options->changes_queue;
    if (!url) {
        rf_doctor_say(doctor, RF_CHECK_SKIPPED, "no --changes-queue is given");
        return;
    }
    const rf_runtime_options *options = &doctor->options->runtime;
    rf_error err;
    probe p = {.queue = rf_change_queue_open(url, &options->cloud, &(rf_change_sink){0}, &err)};
    if (!p.queue)
        rf_doctor_say(doctor, RF_CHECK_FAILED, "%s", err.text);
    else if (!run_probe(&p, options, &err))
        rf_doctor_say(doctor, RF_CHECK_FAILED, "%s: %s", url, err.text);
    else
        rf_doctor_say(doctor, RF_CHECK_OK, "%s has about %s waiting", url,
                      rf_counted(doctor->arena, (size_t)p.waiting, "message"));
    rf_change_queue_close(p.queue);
}

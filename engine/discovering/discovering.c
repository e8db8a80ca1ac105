// Starts a survey's tasks, and hands it their results.
#include "engine/discovering/discovering.h"

#include "engine/runtime/secrets.h"

// Reads that start together share calls, so tasks start in groups.
enum { MOST_RUNNING = 800, GROUP = 200 };

typedef struct {
    rf_survey *survey;
    rf_cloud *cloud;
    size_t running;
} runner;

static void take_result(void *context, void *cookie, const rf_result *result) {
    runner *run = context;
    run->running--;
    rf_survey_take(run->survey, cookie, result);
}

static bool poll_cloud(void *context, rf_turn *turn, rf_error *err) {
    (void)err;
    runner *run = context;
    run->cloud->ops->poll(run->cloud, take_result, run, turn->now, &turn->wake);
    if (run->running > MOST_RUNNING - GROUP)
        return true;
    for (rf_inquiry *next; run->running < MOST_RUNNING && (next = rf_survey_next(run->survey));) {
        run->cloud->ops->start(run->cloud, rf_inquiry_task(next), next);
        run->running++;
        turn->wake = turn->now;
    }
    return true;
}

static bool has_ended(void *context, rf_turn *turn) {
    (void)turn;
    return !((const runner *)context)->running;
}

bool rf_survey_run(rf_survey *survey, const rf_runtime_options *options, rf_error *err) {
    runner run = {survey, rf_open_cloud_with_keys(&options->cloud, options->keys, err), 0};
    if (!run.cloud)
        return false;
    rf_time_limit limit = {options->timeout, options->timeout_text,
                           " while reading the cloud; raise --timeout"};
    bool ran = rf_loop_run_source((rf_event_source){run.cloud->fd, poll_cloud, &run}, has_ended,
                                  limit, err);
    run.cloud->ops->close(run.cloud);
    return ran;
}

// Runs cloud tasks in an event loop of their own.
#include "engine/doctor/errands.h"

#include "engine/runtime/secrets.h"

// A Date header is cut to the second, and was written before it arrived. So it can only make this
// machine's clock look ahead, and the least difference is the best.
static void take_date(void *context, const char *cloud, int64_t time) {
    rf_errands *errands = context;
    double skew = (double)(rf_clock_now() - time);
    const rf_value *known = rf_get(errands->skews, cloud);
    if (!known || skew < rf_num(known))
        rf_set(errands->arena, errands->skews, cloud, rf_number(errands->arena, skew));
}

static void take_result(void *context, void *cookie, const rf_result *result) {
    rf_errands *errands = context;
    rf_errand *errand = cookie;
    errand->fault = result->fault;
    errand->answered = !rf_blank(result->code);
    errand->message = rf_strdup(errands->arena, result->message);
    errand->account = rf_strdup(errands->arena, result->account);
    errand->principal = rf_strdup(errands->arena, result->principal);
    errands->running--;
}

static bool poll_cloud(void *context, rf_turn *turn, rf_error *err) {
    (void)err;
    rf_errands *errands = context;
    errands->cloud->ops->poll(errands->cloud, take_result, errands, turn->now, &turn->wake);
    return true;
}

static bool have_ended(void *context, rf_turn *turn) {
    (void)turn;
    return !((const rf_errands *)context)->running;
}

static void fail_unfinished(rf_errands *errands, rf_errand *first, const char *message) {
    for (rf_errand *each = first; each; each = each->next)
        if (!each->message) {
            each->fault = RF_FAULT_UNKNOWN;
            each->message = rf_strdup(errands->arena, message);
        }
}

void rf_errands_run(rf_errands *errands, rf_errand *first) {
    const rf_runtime_options *options = errands->options;
    rf_cloud_options cloud = options->cloud;
    cloud.dated = take_date;
    cloud.context = errands;
    errands->skews = errands->skews ? errands->skews : rf_object(errands->arena);
    errands->running = 0;
    rf_error err;
    bool ended = false;
    errands->cloud = rf_open_cloud_with_keys(&cloud, options->keys, &err);
    if (errands->cloud) {
        for (rf_errand *each = first; each; each = each->next, errands->running++)
            errands->cloud->ops->start(errands->cloud, &each->task, each);
        rf_event_source source = {errands->cloud->fd, poll_cloud, errands};
        rf_time_limit limit = {options->timeout, options->timeout_text,
                               "; check the network, or raise --timeout"};
        ended = rf_loop_run_source(source, have_ended, limit, &err);
        errands->cloud->ops->close(errands->cloud);
    }
    if (!ended)
        fail_unfinished(errands, first, err.text);
}

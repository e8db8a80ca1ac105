// Raises the format of a journal that an earlier release began. That release stops when it reads
// the new `Created`, which comes before any event that it couldn't decode.
#include "engine/worker/engine.h"

#define RETRY RF_SECOND

static void on_appended(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err) {
    (void)ticket, (void)offset, (void)err;
    if (!--w->raising.unanswered)
        w->raising.barrier = rf_next_barrier(w);
}

static bool is_behind(const rf_worker *w, int32_t partition) {
    return w->state->partitions[partition].format < RF_FORMAT_VERSION;
}

static bool is_any_behind(const rf_worker *w) {
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (is_behind(w, i))
            return true;
    return false;
}

// An import that is under way has admitted requests that P.desired lacks. A write would spoil it.
static bool is_whole(rf_worker *w) {
    int64_t first = 0, end = 0;
    rf_error err;
    if (w->log->ops->ends(w->log, RF_TOPIC_DESIRED, 0, &first, &end, &err))
        return end > w->state->admitted ||
               rf_fail(&w->fatal, RF_FATAL,
                       "%s: its desired topic ends before what was admitted from it; finish its "
                       "import, or else export the journal and import it under a new prefix",
                       w->log->name);
    if (err.code == RF_FATAL)
        w->fatal = err;
    return false;
}

// Two workers may both do this. The fold voids the later one's events.
static void append_created(rf_worker *w) {
    static const rf_ticket ticket = {.appended = on_appended};
    rf_event created = {.type = RF_CREATED,
                        .created.log_id = rf_log_id(w->state),
                        .created.partitions = w->state->partition_count,
                        .created.format = RF_FORMAT_VERSION};
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (is_behind(w, i)) {
            w->raising.unanswered++;
            rf_append_event(w, &created, i, (rf_ticket *)&ticket);
        }
}

bool rf_format_is_current(rf_worker *w, int64_t *wake) {
    if (!is_any_behind(w))
        return true;
    if (!w->barriers_passed || w->barriers_passed < w->raising.barrier || w->raising.unanswered ||
        w->stopping || !rf_can_append(w))
        return false;
    if (is_whole(w))
        append_created(w);
    else
        rf_is_due(w, w->now + RETRY, wake);
    return false;
}

// Connects a queue of changes to a worker.
#include "engine/changes/changes.h"

#include "engine/worker/reconcile/hints.h"

#include <stdlib.h>

struct rf_changes {
    rf_arena arena;
    const char *url;
    rf_change_queue *queue;
    rf_runtime *runtime;
    bool took_any; // in this turn
};

static void take_change(void *context, const rf_change *change) {
    rf_changes *changes = context;
    rf_worker_take_change(changes->runtime->worker, change);
    changes->took_any = true;
}

static void note_trouble(void *context, const char *line) {
    RF_SCRATCH(scratch);
    const rf_changes *changes = context;
    const rf_worker_hooks *hooks = &changes->runtime->hooks;
    hooks->note(hooks->context, line ? RF_NOTE_WARNING : RF_NOTE_INFO,
                line
                    ? rf_format(&scratch, "cannot use the changes queue %s: %s", changes->url, line)
                    : rf_format(&scratch, "the changes queue %s is working again", changes->url));
}

static bool poll_queue(void *context, rf_turn *turn, rf_error *err) {
    (void)err;
    rf_changes *changes = context;
    rf_worker *worker = changes->runtime->worker;
    changes->took_any = false;
    rf_change_queue_poll(changes->queue, rf_worker_wants_changes(worker), turn->now, &turn->wake);
    rf_worker_set_queue_status(worker, rf_change_queue_status(changes->queue));
    if (changes->took_any)
        turn->wake = turn->now;
    return true;
}

rf_changes *rf_changes_open(const char *url, const rf_cloud_options *options, rf_error *err) {
    rf_changes *changes = rf_heap_alloc(sizeof *changes);
    changes->url = rf_strdup(&changes->arena, url);
    changes->queue = rf_change_queue_open(
        url, options, &(rf_change_sink){changes, take_change, note_trouble}, err);
    if (changes->queue)
        return changes;
    rf_changes_close(changes);
    return NULL;
}

void rf_changes_start(rf_changes *changes, rf_runtime *runtime) {
    changes->runtime = runtime;
    rf_worker_expect_changes(runtime->worker, rf_cloud_writes_of);
    rf_loop_add(&runtime->loop,
                (rf_event_source){rf_change_queue_fd(changes->queue), poll_queue, changes});
}

void rf_changes_close(rf_changes *changes) {
    if (!changes)
        return;
    rf_change_queue_close(changes->queue);
    rf_arena_free(&changes->arena);
    free(changes);
}

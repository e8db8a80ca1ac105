// A worker's timers and queues, at moments that are too brief to reach from outside.
#include "engine/worker/common/assignment.h"
#include "engine/worker/reconcile/machine.h"
#include "engine/worker/reconcile/schedule.h"
#include "engine/worker/reconcile/sweep.h"
#include "test/support/journal.h"

// The tests fold events themselves and answer reads themselves, so the log only passes barriers,
// and the cloud does nothing.
typedef struct {
    rf_log log;
    rf_cloud cloud;
    uint64_t barrier;
    journal j; // the worker owns its state
    rf_catalog *catalog;
    rf_worker *worker;
} world;

static void ignore_append(rf_log *log, const rf_record *record, void *cookie) {
    (void)log, (void)record, (void)cookie;
}

static void ignore_read(rf_log *log, rf_topic topic, int32_t partition, int64_t offset) {
    (void)log, (void)topic, (void)partition, (void)offset;
}

static void ignore_join(rf_log *log, bool member) {
    (void)log, (void)member;
}

static void note_barrier(rf_log *log, uint64_t barrier) {
    RF_OWNER(log, world, log)->barrier = barrier;
}

static bool give_ends(rf_log *log, rf_topic topic, int32_t partition, int64_t *first, int64_t *next,
                      rf_error *err) {
    (void)topic, (void)partition, (void)err;
    *first = 0;
    *next = RF_OWNER(log, world, log)->j.source + 1;
    return true;
}

// NOLINTBEGIN(readability-non-const-parameter)
static bool poll_log(rf_log *log, const rf_log_sink *sink, int64_t now, int64_t *wake,
                     rf_error *err) {
    (void)now, (void)wake, (void)err;
    sink->barrier_passed(sink->context, RF_OWNER(log, world, log)->barrier);
    return true;
}

static void poll_cloud(rf_cloud *cloud, rf_task_done *done, void *context, int64_t now,
                       int64_t *wake) {
    (void)cloud, (void)done, (void)context, (void)now, (void)wake;
}
// NOLINTEND(readability-non-const-parameter)

static void ignore_task(rf_cloud *cloud, const rf_task *task, void *cookie) {
    (void)cloud, (void)task, (void)cookie;
}

// Ticks until the worker has nothing more to do at once. The clock stands still.
static void settle(const world *w) {
    rf_error err;
    int64_t wake = 0;
    for (int ticks = 0; wake <= w->j.now; ticks++) {
        CHECK(ticks < 100);
        wake = RF_NEVER;
        CHECK(rf_worker_tick(w->worker, w->j.now, &wake, &err));
    }
}

// A worker with two partitions and one resource, whose request is not yet covered by a marker.
static world *world_new(rf_arena *arena) {
    static const rf_log_ops log_ops = {.append = ignore_append,
                                       .read = ignore_read,
                                       .barrier = note_barrier,
                                       .ends = give_ends,
                                       .join = ignore_join,
                                       .poll = poll_log};
    static const rf_cloud_ops cloud_ops = {.start = ignore_task, .poll = poll_cloud};
    rf_error err;
    world *w = RF_NEW(arena, world, 1);
    *w = (world){.log = {.ops = &log_ops, .name = "test", .partitions = 2},
                 .cloud = {.ops = &cloud_ops},
                 .j = journal_new(2),
                 .catalog = rf_catalog_builtin(rf_rules_named)};
    ACCEPT(w->j, RF_APPLIED, .applied.manifest = "{}");
    w->worker = rf_worker_new(&(rf_worker_options){.log = &w->log,
                                                   .cloud = &w->cloud,
                                                   .catalog = w->catalog,
                                                   .call_timeout = 30 * RF_SECOND,
                                                   .state = w->j.state,
                                                   .bookmarks = (rf_bookmark[2]){{0}}},
                              &err);
    CHECK(w->worker);
    rf_worker_join(w->worker);
    rf_assignment_set(w->worker, (bool[]){true, true});
    settle(w);
    CHECK(rf_assignment_is_active(w->worker, 0));
    return w;
}

static void world_free(world *w) {
    rf_worker_free(w->worker);
    rf_catalog_free(w->catalog);
}

static void check_sweep_ends(rf_arena *arena, bool keeps_another) {
    world *w = world_new(arena);
    rf_worker_sweep(w->worker);
    settle(w);
    w->j.now += RF_SECOND; // the sweep stops yielding, and finds that the request isn't covered
    settle(w);
    CHECK(rf_sweep_awaits(w->worker, w->j.resource));

    int32_t lost = w->j.resource->partition;
    rf_assignment_set(w->worker, (bool[]){keeps_another && lost != 0, keeps_another && lost != 1});
    ACCEPT(w->j, RF_ADMITTED, .source = w->j.source);
    settle(w);
    CHECK(rf_sweep_idle(w->worker));
    world_free(w);
}

TEST(a_sweep_ends_when_its_worker_has_lost_the_partition) {
    check_sweep_ends(arena, true);
}

TEST(a_sweep_ends_when_its_worker_has_lost_every_partition) {
    check_sweep_ends(arena, false);
}

static void read_with_fault(const world *w, rf_reconcile *r, const char *name, rf_fault fault) {
    rf_task task = {.type = RF_TASK_READ, .kind = rf_kind_of_key(w->catalog, JOURNAL_KEY)};
    rf_reconcile_start_read(w->worker, r, &(rf_step){.read_name = name, .task = task});
    rf_reconcile_on_read(w->worker, r, &(rf_result){.fault = fault});
}

// During a replacement, one reconcile reads both the old object and its successor.
TEST(a_good_read_of_one_object_keeps_the_back_off_for_another) {
    world *w = world_new(arena);
    rf_reconcile *r = rf_reconcile_begin(w->worker, w->j.resource, false);
    read_with_fault(w, r, "successor", RF_FAULT_THROTTLED);
    int64_t due = rf_reconcile_slot_of(w->worker, w->j.resource)->read_after;
    CHECK(due > w->j.now);

    read_with_fault(w, r, "old object", RF_FAULT_NONE);
    CHECK_INT(rf_reconcile_slot_of(w->worker, w->j.resource)->read_after, due);
    world_free(w);
}

// A back-off that has been cleared is the time 0, which must not be taken for "no timer".
TEST(a_timer_for_time_zero_fires_at_once) {
    world *w = world_new(arena);
    int64_t wake = RF_NEVER;
    rf_schedule_at(w->worker, w->j.resource, 0);
    w->worker->again = false;
    rf_scheduler_tick(w->worker, &wake);
    CHECK(w->worker->again); // queuing a resource asks for another tick
    world_free(w);
}

// Opens the log, the cloud and the worker, registers them with the loop, and runs it.
#include "engine/runtime/runtime.h"

#include "engine/runtime/dry_run.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/parallel_fold.h"
#include "engine/runtime/partial_fold.h"
#include "engine/runtime/scan.h"
#include "engine/runtime/secrets.h"
#include "refold/export.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

// How long a command waits for trouble with the log to pass. A broker may be restarting, but a
// full disk won't empty itself.
#define EMBEDDED_PATIENCE (RF_SECOND / 2)
#define KAFKA_PATIENCE (15 * RF_SECOND)
// When stopping: the time allowed for journalling replies, after the last cloud call's deadline.
#define LAST_APPENDS (5 * RF_SECOND)

#ifdef RF_SANITIZE
enum { CHECKS_FOR_LEAKS = true };
#else
enum { CHECKS_FOR_LEAKS = false };
#endif

bool rf_log_is_unmade(const char *location) {
    if (strstr(location, "://") || rf_ends(location, RF_EXPORT_SUFFIX))
        return false;
    DIR *folder = opendir(location);
    if (!folder)
        return errno == ENOENT;
    const struct dirent *entry = readdir(folder);
    while (entry && entry->d_name[0] == '.')
        entry = readdir(folder);
    bool empty = !entry;
    closedir(folder);
    return empty;
}

// Whether this is a server that isn't stopping. Once a server is stopping, it has a deadline and
// gives up on lasting trouble with the log, as any other writer does.
static bool is_serving(const rf_runtime *runtime) {
    return runtime->options.role == RF_RUNTIME_SERVER && !runtime->stopping;
}

static void on_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                     const rf_verdict *verdict) {
    rf_runtime *runtime = context;
    runtime->events++;
    if (runtime->monitor)
        rf_monitor_count_event(runtime->monitor, event, verdict);
    if (runtime->hooks.event)
        runtime->hooks.event(runtime->hooks.context, partition, offset, event, verdict);
}

static void pass_note(rf_runtime *runtime, rf_note_level level, const char *line) {
    if (runtime->hooks.note)
        runtime->hooks.note(runtime->hooks.context, level, line);
    else if (level != RF_NOTE_INFO)
        runtime->options.warn(line);
}

// A command that gives up on the log's trouble reports that trouble as its error. To avoid saying
// it twice, warnings are kept until the worker's tick ends and shows whether the trouble lasts.
static void on_note(void *context, rf_note_level level, const char *line) {
    rf_runtime *runtime = context;
    rf_arena *arena = &runtime->warnings.arena;
    if (is_serving(runtime)) {
        pass_note(runtime, level, line);
    } else if (level != RF_NOTE_INFO) {
        if (!runtime->warnings.lines)
            runtime->warnings.lines = rf_list(arena);
        rf_push(arena, runtime->warnings.lines, rf_string(arena, rf_strdup(arena, line)));
        if (level == RF_NOTE_TROUBLE)
            runtime->warnings.about_trouble = rf_count(runtime->warnings.lines);
    }
}

static void pass_warnings(rf_runtime *runtime) {
    bool trouble_lasts = rf_worker_trouble(runtime->worker) != NULL;
    for (size_t i = 0; i < rf_count(runtime->warnings.lines); i++)
        if (!trouble_lasts || i + 1 != runtime->warnings.about_trouble)
            pass_note(runtime, RF_NOTE_WARNING, rf_str(rf_item(runtime->warnings.lines, i)));
    runtime->warnings.about_trouble = 0;
    runtime->warnings.lines = NULL;
    rf_arena_free(&runtime->warnings.arena);
}

static bool tick_worker(void *context, rf_turn *turn, rf_error *err) {
    rf_runtime *runtime = context;
    runtime->now = turn->now;
    if (!rf_worker_tick(runtime->worker, turn->now, &turn->wake, err))
        return false;
    pass_warnings(runtime);
    return true;
}

// The worker's tick polls the log, the cloud and the registry itself, in the order that the
// simulator tests. So the cloud and the registry register only the fds that should wake it.
static void register_worker(rf_runtime *runtime) {
    rf_loop *loop = &runtime->loop;
    rf_loop_add(loop, (rf_event_source){runtime->log->fd, tick_worker, runtime});
    if (runtime->cloud)
        rf_loop_add(loop, (rf_event_source){.fd = runtime->cloud->fd});
    if (runtime->registry)
        rf_loop_add(loop, (rf_event_source){.fd = runtime->registry->fd});
    if (runtime->monitor)
        rf_monitor_start(runtime->monitor, loop, runtime->worker, runtime->options.log.member_name);
}

static bool start_worker(rf_runtime *runtime) {
    const rf_runtime_options *options = &runtime->options;
    rf_worker_options worker = {.log = runtime->log,
                                .cloud = runtime->cloud,
                                .catalog = options->catalog,
                                .name = options->log.member_name,
                                .call_timeout = options->cloud.call_timeout,
                                .visibility_window = options->visibility_window,
                                .poll = options->sweep_interval,
                                .observe_only = options->observe_only,
                                .repairs_status = options->repairs_status,
                                .registry = runtime->registry,
                                .functions = runtime->cloud ? runtime->functions : NULL,
                                .keys = options->keys,
                                .plan_checker = runtime->plan_checker,
                                .hooks = {runtime, on_event, on_note}};
    if (!rf_system_random(&worker.seed, &runtime->error))
        return false;
    if (options->from_snapshot && !options->moment) {
        runtime->cache = rf_snapshot_cache_for(options->arena, &options->snapshots, runtime->log);
        runtime->cache.for_server = options->role == RF_RUNTIME_SERVER;
        rf_snapshot_cache_load(&runtime->cache, options->arena, &worker);
    }
    runtime->worker = rf_worker_new(&worker, &runtime->error);
    if (!runtime->worker)
        return false;
    runtime->state = rf_worker_state(runtime->worker);
    rf_guard_key_file(options->keys, runtime->state);
    register_worker(runtime);
    return true;
}

static bool open_monitor(rf_runtime *runtime) {
    const char *address = runtime->options.listen;
    runtime->monitor = address ? rf_monitor_open(address, &runtime->error) : NULL;
    return !address || runtime->monitor;
}

static bool open_registry(rf_runtime *runtime) {
    const char *url = runtime->options.schema_registry;
    runtime->registry = rf_blank(url) ? NULL : rf_registry_open(url, &runtime->error);
    return rf_blank(url) || runtime->registry;
}

static bool open_functions(rf_runtime *runtime) {
    runtime->functions = rf_functions_open(&runtime->options.functions, &runtime->error);
    if (runtime->functions)
        rf_loop_add(&runtime->loop, (rf_event_source){.fd = runtime->functions->fd});
    return runtime->functions != NULL;
}

static bool open_log(rf_runtime *runtime) {
    rf_runtime_options *options = &runtime->options;
    options->log.mode = options->role == RF_RUNTIME_READER ? RF_LOG_READ : RF_LOG_WRITE;
    runtime->log = rf_log_open(&options->log, &runtime->error);
    if (runtime->log && options->moment)
        runtime->log = rf_log_at_moment(runtime->log, options->moment, rf_scan,
                                        &runtime->moment_time, &runtime->error);
    return runtime->log != NULL;
}

static bool open_cloud(rf_runtime *runtime) {
    rf_cloud_options options = runtime->options.cloud;
    options.called = runtime->monitor ? rf_monitor_count_call : NULL;
    options.context = runtime->monitor;
    runtime->plan_checker = rf_plan_checker_new(&runtime->options, &runtime->loop);
    runtime->cloud = rf_open_cloud_with_keys(&options, runtime->options.keys, &runtime->error);
    return runtime->cloud != NULL;
}

static bool start_writer(rf_runtime *runtime) {
    assert(!runtime->options.moment);
    return rf_stop_signals_open(&runtime->signals, &runtime->loop, &runtime->error) &&
           (runtime->options.client_only || open_cloud(runtime)) && start_worker(runtime);
}

// A reader that needs only the state, or only some named resources, first tries a faster fold that
// needs no worker.
static bool start_reader(rf_runtime *runtime) {
    const rf_runtime_options *options = &runtime->options;
    if (options->moment)
        return start_worker(runtime);
    if (options->state_only) {
        runtime->state =
            rf_fold_in_parallel(runtime->log, &options->log, runtime->deadline, &runtime->events);
    } else if (options->only &&
               !rf_fold_named(runtime->log, options->only, &options->snapshots, runtime->deadline,
                              &runtime->state, &runtime->error)) {
        return false;
    }
    return runtime->state || start_worker(runtime);
}

bool rf_runtime_open(rf_runtime *runtime, const rf_runtime_options *options) {
    *runtime = (rf_runtime){.options = *options, .hooks = options->hooks, .now = rf_clock_now()};
    runtime->deadline = options->timeout > 0 ? runtime->now + options->timeout : RF_NEVER;
    bool reads = options->role == RF_RUNTIME_READER;
    if (!open_functions(runtime))
        return false;
    if (reads && options->log_may_be_missing && access(options->log.location, F_OK) != 0 &&
        errno == ENOENT) {
        runtime->state = rf_state_new(1);
        return true;
    }
    if (open_monitor(runtime) && open_registry(runtime) && open_log(runtime) &&
        (reads ? start_reader(runtime) : start_writer(runtime)))
        return true;
    rf_runtime_close(runtime);
    return false;
}

void rf_runtime_close(rf_runtime *runtime) {
    rf_guard_key_file(runtime->options.keys, NULL);
    if (runtime->registry)
        runtime->registry->ops->close(runtime->registry);
    if (runtime->functions)
        runtime->functions->ops->close(runtime->functions);
    if (runtime->cloud)
        runtime->cloud->ops->close(runtime->cloud);
    if (runtime->log)
        runtime->log->ops->close(runtime->log);
    // The log closes first, so that the next worker can take over while the snapshot is written.
    if (runtime->worker && !runtime->broken)
        rf_snapshot_cache_close(&runtime->cache, runtime->worker);
    bool frees = runtime->options.frees_state || CHECKS_FOR_LEAKS;
    if (frees && runtime->worker)
        rf_worker_free(runtime->worker);
    else if (frees)
        rf_state_free(runtime->state);
    rf_plan_checker_free(runtime->plan_checker);
    rf_monitor_close(runtime->monitor);
    rf_stop_signals_close(&runtime->signals);
    rf_loop_free(&runtime->loop);
    rf_arena_free(&runtime->warnings.arena);
}

// One call of rf_runtime_run.
typedef struct {
    rf_runtime *runtime;
    rf_loop_done *goal;
    void *context;
    rf_run_result result;
} run;

// The log's trouble, once it has lasted too long to go on waiting; else NULL.
static const rf_error *lasting_trouble(rf_runtime *runtime, rf_turn *turn) {
    const rf_error *trouble = rf_worker_trouble(runtime->worker);
    if (!trouble || is_serving(runtime)) {
        runtime->trouble_since = 0;
        return NULL;
    }
    if (!runtime->trouble_since)
        runtime->trouble_since = turn->now;
    int64_t patience = runtime->log->embedded ? EMBEDDED_PATIENCE : KAFKA_PATIENCE;
    bool too_long =
        rf_turn_reached(turn, runtime->trouble_since + patience) || turn->now >= runtime->deadline;
    return too_long ? trouble : NULL;
}

static bool end_run(run *current, rf_run_result result) {
    current->result = result;
    return true;
}

static bool finish_turn(void *context, rf_turn *turn) {
    run *current = context;
    rf_runtime *runtime = current->runtime;
    if (current->goal(current->context, turn))
        return end_run(current, RF_RUN_REACHED);
    const rf_error *trouble = lasting_trouble(runtime, turn);
    if (trouble) {
        runtime->error = *trouble;
        return end_run(current, RF_RUN_BROKEN);
    }
    if (rf_turn_reached(turn, runtime->deadline)) {
        rf_fail(&runtime->error, RF_UNAVAILABLE, "timed out after %s",
                runtime->options.timeout_text);
        return end_run(current, RF_RUN_TIMED_OUT);
    }
    if (runtime->stopping)
        return false;
    if (runtime->signals.received) {
        rf_fail(&runtime->error, RF_UNAVAILABLE, "interrupted");
        return end_run(current, RF_RUN_INTERRUPTED);
    }
    rf_snapshot_cache_tick(&runtime->cache, runtime->worker, turn);
    return false;
}

rf_run_result rf_runtime_run(rf_runtime *runtime, rf_loop_done *goal, void *context) {
    assert(runtime->worker);
    run current = {runtime, goal, .context = context};
    if (rf_loop_run(&runtime->loop, finish_turn, &current, &runtime->error) &&
        current.result != RF_RUN_BROKEN)
        return current.result;
    runtime->broken = true;
    // RF_BAD_INPUT promises that nothing was appended, which may no longer be true.
    if (runtime->error.code == RF_BAD_INPUT)
        runtime->error.code = RF_FATAL;
    return RF_RUN_BROKEN;
}

static bool is_caught_up(void *worker, rf_turn *turn) {
    (void)turn;
    return rf_worker_caught_up(worker);
}

bool rf_runtime_catch_up(rf_runtime *runtime) {
    if (!runtime->worker)
        return true;
    rf_run_result result = rf_runtime_run(runtime, is_caught_up, runtime->worker);
    if (result == RF_RUN_TIMED_OUT)
        return rf_fail(&runtime->error, RF_UNAVAILABLE, "%s while reading %s; raise --timeout",
                       runtime->error.text, runtime->log->name);
    if (runtime->options.moment)
        runtime->now = runtime->moment_time;
    return result == RF_RUN_REACHED;
}

bool rf_runtime_resumed(const rf_runtime *runtime) {
    return runtime->cache.loaded_events > 0;
}

rf_state *rf_runtime_take_state(rf_runtime *runtime) {
    assert(runtime->options.role == RF_RUNTIME_READER);
    runtime->cache = (rf_snapshot_cache){0};
    return runtime->state;
}

typedef struct {
    const rf_runtime *runtime;
    int64_t explain_at;
} stop_wait;

static bool check_stopped(void *context, rf_turn *turn) {
    stop_wait *wait = context;
    if (rf_worker_stopped(wait->runtime->worker))
        return true;
    if (rf_turn_reached(turn, wait->explain_at)) {
        wait->runtime->options.inform(
            "waiting to record the replies to calls in flight; it is safe to interrupt this");
        wait->explain_at = RF_NEVER;
    }
    return false;
}

bool rf_runtime_stop(rf_runtime *runtime) {
    if (runtime->options.role == RF_RUNTIME_READER || runtime->broken)
        return true;
    stop_wait wait = {runtime, .explain_at = rf_clock_now() + RF_SECOND};
    runtime->stopping = true;
    runtime->deadline = wait.explain_at + runtime->options.cloud.call_timeout + LAST_APPENDS;
    if (runtime->monitor)
        rf_monitor_set_stopping(runtime->monitor);
    rf_worker_stop(runtime->worker);
    rf_run_result result = rf_runtime_run(runtime, check_stopped, &wait);
    if (result == RF_RUN_TIMED_OUT)
        runtime->options.warn(
            "some replies were not recorded; the next worker will look for their results");
    return result != RF_RUN_BROKEN;
}

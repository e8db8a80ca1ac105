// Counts a worker's events and cloud calls, and writes them in Prometheus's text format.
#include "engine/report/metrics.h"

#include "engine/report/resource_counts.h"
#include "engine/worker/load.h"
#include "engine/worker/reconcile/hints.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const outcomes[] = {
    [RF_FAULT_NONE] = "ok",           [RF_FAULT_ABSENT] = "absent",
    [RF_FAULT_CONFLICT] = "conflict", [RF_FAULT_THROTTLED] = "throttled",
    [RF_FAULT_NOT_YET] = "not_yet",   [RF_FAULT_DENIED] = "denied",
    [RF_FAULT_INVALID] = "invalid",   [RF_FAULT_UNSENT] = "unsent",
    [RF_FAULT_UNKNOWN] = "unknown",
};

static const double bucket_seconds[] = {0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600};

typedef struct {
    const char *labels;
    int64_t by_outcome[RF_COUNT(outcomes)];
} service_calls;

struct rf_metrics {
    rf_arena arena;
    const rf_state *state; // NULL until rf_metrics_follow
    const char *worker_name;
    rf_resource_counts counts;
    rf_map calls; // by their labels
    int64_t events, rejected, drifted;
    struct {
        int64_t duration, failed, strays;
    } last_sweep; // of this worker
    struct {
        int64_t within[RF_COUNT(bucket_seconds)], count, sum;
    } to_ready;
};

rf_metrics *rf_metrics_new(void) {
    return rf_heap_alloc(sizeof(rf_metrics));
}

void rf_metrics_free(rf_metrics *m) {
    rf_resource_counts_free(&m->counts);
    rf_map_free(&m->calls);
    rf_arena_free(&m->arena);
    free(m);
}

void rf_metrics_follow(rf_metrics *m, const rf_state *state, const char *worker_name) {
    m->state = state;
    m->worker_name = worker_name;
    for (size_t i = 0; i < state->resource_count; i++)
        rf_resource_counts_update(&m->counts, state->resources[i]);
}

static double seconds(int64_t duration) {
    return (double)duration / RF_SECOND;
}

static void count_ready(rf_metrics *m, int64_t took) {
    m->to_ready.count++;
    m->to_ready.sum += took;
    for (size_t i = 0; i < RF_COUNT(bucket_seconds); i++)
        m->to_ready.within[i] += seconds(took) <= bucket_seconds[i];
}

void rf_metrics_event(rf_metrics *m, const rf_event *event, const rf_verdict *verdict) {
    if (!m->state)
        return;
    m->events++;
    int64_t took =
        verdict->resource ? rf_resource_counts_update(&m->counts, verdict->resource) : RF_NONE;
    m->rejected += verdict->accepted && event->type == RF_REJECTED;
    // Every worker folds every event. Below here each counts only the events that it wrote, so that
    // summing over workers gives the right total.
    if (!verdict->accepted || !rf_eq(event->worker, m->worker_name))
        return;
    if (took != RF_NONE)
        count_ready(m, took);
    if (event->type == RF_SWEPT) {
        m->drifted += event->swept.drifted;
        m->last_sweep.duration = event->time - event->swept.started;
        m->last_sweep.failed = event->swept.failed;
        m->last_sweep.strays = event->swept.strays;
    }
}

void rf_metrics_call(rf_metrics *m, const char *cloud, const char *service, rf_fault fault) {
    RF_SCRATCH(scratch);
    const char *labels = rf_format(&scratch, "cloud=\"%s\",service=\"%s\"", cloud, service);
    service_calls *calls = rf_map_get(&m->calls, labels);
    if (!calls) {
        calls = RF_NEW(&m->arena, service_calls, 1);
        calls->labels = rf_strdup(&m->arena, labels);
        rf_map_put(&m->calls, calls->labels, calls);
    }
    calls->by_outcome[fault]++;
}

static void family(rf_buf *out, const char *name, const char *type, const char *help) {
    rf_buf_format(out, "# HELP refold_%s %s\n# TYPE refold_%s %s\n", name, help, name, type);
}

// Writes a metric that has no labels: a counter if its name ends in _total, and else a gauge.
static void single(rf_buf *out, const char *name, double value, const char *help) {
    family(out, name, rf_ends(name, "_total") ? "counter" : "gauge", help);
    rf_buf_format(out, "refold_%s %.15g\n", name, value);
}

static void write_worker(const rf_metrics *m, rf_buf *out, const rf_worker *worker) {
    rf_load load = rf_worker_load(worker);
    family(out, "build_info", "gauge", "Always 1; the label gives the release.");
    rf_buf_str(out, "refold_build_info{version=\"" RF_VERSION "\"} 1\n");
    single(out, "caught_up", m->state != NULL, "1 once the worker has folded the journal.");
    single(out, "log_trouble", rf_worker_trouble(worker) != NULL,
           "1 while the log can't be read or written.");
    single(out, "journal_partitions", rf_worker_state(worker)->partition_count,
           "Partitions of the journal.");
    single(out, "owned_partitions", load.partitions, "Partitions that this worker owns.");
    single(out, "journal_lag_events", (double)load.lag, "Events that are not yet folded.");
    single(out, "backlog_requests", (double)load.backlog,
           "Desired records that are not yet admitted; 0 but on the worker that admits.");
    single(out, "queued_resources", (double)load.queued, "Resources that wait for their turn.");
    single(out, "working_resources", (double)load.working, "Resources with a step under way.");
    single(out, "unanswered_appends", (double)load.appends, "Appends that are not yet durable.");
}

static void write_state(const rf_metrics *m, rf_buf *out, int64_t now) {
    int64_t oldest = rf_resource_counts_oldest_intent(&m->counts);
    single(out, "paused", m->state->paused, "1 while cloud writes are paused.");
    single(out, "events_total", (double)m->events, "Events folded since catching up.");
    single(out, "rejected_requests_total", (double)m->rejected, "Desired records found invalid.");
    single(out, "open_intents", (double)m->counts.writing.count,
           "Cloud writes whose outcome isn't settled.");
    single(out, "oldest_open_intent_age_seconds", oldest < now ? seconds(now - oldest) : 0,
           "Age of the oldest open intent, or 0.");
    family(out, "resources", "gauge", "Resources by condition; each counts once for each.");
    for (size_t i = 0; i < RF_CONDITION_CLASSES; i++) {
        const rf_condition_class *class = &rf_condition_classes[i];
        rf_buf_format(out, "refold_resources{condition=\"%s\",status=\"%s\",reason=\"%s\"} %zu\n",
                      class->condition, class->status ? "True" : "False", class->reason,
                      m->counts.by_class[i]);
    }
}

static void write_sweeps(const rf_metrics *m, rf_buf *out) {
    single(out, "sweep_duration_seconds", seconds(m->last_sweep.duration),
           "How long the last sweep took.");
    single(out, "sweep_failed_reads", (double)m->last_sweep.failed,
           "Failed reads of the last sweep.");
    single(out, "sweep_strays", (double)m->last_sweep.strays,
           "Objects with this log's tag and no resource, in the last sweep.");
}

static void write_changes(rf_buf *out, const rf_hint_counts *counts) {
    single(out, "changes_queue_trouble", counts->queue_has_trouble,
           "1 while the queue of changes can't be used.");
    const struct {
        const char *outcome;
        int64_t count;
    } messages[] = {{"matched", counts->matched},
                    {"unmanaged", counts->unmanaged},
                    {"own", counts->own},
                    {"no_change", counts->no_change},
                    {"unknown", counts->unknown}};
    family(out, "change_messages_total", "counter", "Messages from the queue of changes.");
    for (size_t i = 0; i < RF_COUNT(messages); i++)
        rf_buf_format(out, "refold_change_messages_total{outcome=\"%s\"} %" PRId64 "\n",
                      messages[i].outcome, messages[i].count);
    single(out, "change_reads_total", (double)counts->reads, "Reads that messages led to.");
    single(out, "change_failed_reads_total", (double)counts->failed_reads,
           "Those of the reads that failed.");
    single(out, "change_waiting_resources", (double)counts->waiting,
           "Resources that a message named, and that wait for their read.");
    single(out, "change_expired_total", (double)counts->expired,
           "Resources that waited too long for that read, and were left to a sweep.");
}

static void write_calls(const rf_metrics *m, rf_buf *out) {
    family(out, "cloud_calls_total", "counter", "Requests to the cloud, with retries and pages.");
    size_t cursor = 0;
    for (const service_calls *calls; (calls = rf_map_next(&m->calls, &cursor));)
        for (size_t i = 0; i < RF_COUNT(outcomes); i++)
            rf_buf_format(out, "refold_cloud_calls_total{%s,outcome=\"%s\"} %" PRId64 "\n",
                          calls->labels, outcomes[i], calls->by_outcome[i]);
}

static void write_time_to_ready(const rf_metrics *m, rf_buf *out) {
    const char *name = "refold_time_to_ready_seconds";
    family(out, "time_to_ready_seconds", "histogram",
           "From a resource's admission, or its loss of Ready, until it is Ready.");
    for (size_t i = 0; i < RF_COUNT(bucket_seconds); i++)
        rf_buf_format(out, "%s_bucket{le=\"%g\"} %" PRId64 "\n", name, bucket_seconds[i],
                      m->to_ready.within[i]);
    rf_buf_format(out, "%s_bucket{le=\"+Inf\"} %" PRId64 "\n", name, m->to_ready.count);
    rf_buf_format(out, "%s_sum %.3f\n", name, seconds(m->to_ready.sum));
    rf_buf_format(out, "%s_count %" PRId64 "\n", name, m->to_ready.count);
}

const char *rf_metrics_text(const rf_metrics *m, rf_arena *arena, const rf_worker *worker,
                            int64_t now) {
    rf_buf out = {.arena = arena};
    write_worker(m, &out, worker);
    if (m->state) // a state that is half folded would raise alerts about the past
        write_state(m, &out, now);
    rf_hint_counts changes = rf_worker_hint_counts(worker);
    single(&out, "drift_total", (double)(m->drifted + changes.drifted),
           "Changed objects that sweeps and the queue of changes led to.");
    write_sweeps(m, &out);
    single(&out, "sweep_stalled_seconds", seconds(rf_worker_sweep_stall(worker, now)),
           "How long a sweep that is due or under way has not advanced.");
    write_changes(&out, &changes);
    write_calls(m, &out);
    write_time_to_ready(m, &out);
    return rf_buf_text(&out);
}

// `refold status`: who works on a log, how far behind they are, and what is stuck.
#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/cli/table.h"
#include "engine/query/event_text.h"
#include "engine/runtime/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_LISTED 20 // in the table

static const char *const phase_names[] = {[RF_PHASE_BUSY] = "pending",
                                          [RF_PHASE_WAITING] = "waiting",
                                          [RF_PHASE_STUCK] = "stuck",
                                          [RF_PHASE_PAUSED] = "paused",
                                          [RF_PHASE_DONE] = "done"};

typedef struct {
    const cli_session *session;
    rf_arena *arena;
    rf_value *report; // what -o json prints
    size_t *pending;  // by partition
} survey;

static void set_count(const survey *s, rf_value *object, const char *key, size_t count) {
    rf_set(s->arena, object, key, rf_number(s->arena, (double)count));
}

static int stuck_first(const void *a, const void *b) {
    const rf_progress *one = a, *other = b;
    return one->phase != other->phase ? (int)other->phase - (int)one->phase
                                      : strcmp(one->resource->key, other->resource->key);
}

static const rf_value *held_up(const survey *s, const rf_progress *item) {
    const rf_resource *resource = item->resource;
    const rf_failure *failure = rf_failure_of(resource);
    int64_t since = resource->hold ? resource->hold->time
                    : failure      ? failure->since
                                   : resource->requested_time;
    rf_value *entry = rf_object(s->arena);
    rf_set_str(s->arena, entry, "resource", resource->key);
    rf_set_str(s->arena, entry, "phase", phase_names[item->phase]);
    rf_set_str(s->arena, entry, "since", rf_time_text(s->arena, since, false));
    rf_set_str(s->arena, entry, "message", cli_tell_activity(s->arena, resource));
    return entry;
}

static void survey_resources(const survey *s) {
    size_t count = 0, held = 0, in_phase[RF_COUNT(phase_names)] = {0};
    rf_worker *worker = s->session->worker;
    rf_progress *items = worker ? rf_worker_progress(worker, s->arena, NULL, 0, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        rf_progress item = items[i];
        in_phase[item.phase] += item.phase != RF_PHASE_DONE || rf_exists(item.resource);
        s->pending[item.resource->partition] += item.phase == RF_PHASE_BUSY;
        if (item.phase == RF_PHASE_STUCK || item.phase == RF_PHASE_WAITING)
            items[held++] = item;
    }
    if (held)
        qsort(items, held, sizeof *items, stuck_first);
    rf_value *counts = rf_object(s->arena), *stuck = rf_list(s->arena);
    for (size_t phase = 0; phase < RF_COUNT(phase_names); phase++)
        set_count(s, counts, phase_names[phase], in_phase[phase]);
    for (size_t i = 0; i < held; i++)
        rf_push(s->arena, stuck, held_up(s, &items[i]));
    rf_set(s->arena, s->report, "resources", counts);
    rf_set(s->arena, s->report, "stuck", stuck);
}

static const rf_value *worker_of(const survey *s, const rf_member *member) {
    rf_value *worker = rf_object(s->arena), *partitions = rf_list(s->arena);
    size_t pending = 0;
    for (int32_t i = 0; i < s->session->state->partition_count; i++) {
        rf_push(s->arena, partitions, member->owned[i] ? rf_number(s->arena, i) : NULL);
        pending += member->owned[i] ? s->pending[i] : 0;
    }
    rf_set_str(s->arena, worker, "name", cli_safe(s->arena, member->name));
    rf_set_str(s->arena, worker, "host", cli_safe(s->arena, member->host));
    rf_set(s->arena, worker, "partitions", partitions);
    set_count(s, worker, "pending", pending);
    return worker;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const rf_member *)a)->name, ((const rf_member *)b)->name);
}

static bool survey_workers(const survey *s, rf_error *err) {
    rf_log *log = s->session->log;
    rf_group group = {0};
    bool known = !log || !log->ops->group || log->ops->group(log, s->arena, &group, err);
    rf_value *workers = rf_list(s->arena);
    if (group.count)
        qsort(group.members, group.count, sizeof *group.members, by_name);
    for (size_t i = 0; i < group.count; i++)
        rf_push(s->arena, workers, worker_of(s, &group.members[i]));
    rf_set(s->arena, s->report, "workers", known ? workers : rf_null());
    rf_set(s->arena, s->report, "rebalancing", rf_bool(group.rebalancing));
    return known;
}

// Goes by the partition that has waited longest. Without a worker, no sweep is expected.
static void survey_sweeps(const survey *s) {
    const rf_state *state = s->session->state;
    int64_t last = RF_NEVER;
    bool overdue = false;
    for (int32_t i = 0; i < state->partition_count; i++) {
        const rf_partition *partition = &state->partitions[i];
        last = partition->swept < last ? partition->swept : last;
        overdue |= partition->sweep_deadline && s->session->now > partition->sweep_deadline;
    }
    rf_value *sweep = rf_object(s->arena);
    rf_set(s->arena, sweep, "finished",
           last && last != RF_NEVER ? rf_string(s->arena, rf_time_text(s->arena, last, false))
                                    : rf_null());
    rf_set(s->arena, sweep, "stalled", rf_bool(overdue && rf_count(rf_get(s->report, "workers"))));
    rf_set(s->arena, s->report, "sweep", sweep);
}

static bool survey_lag(const survey *s, rf_error *err) {
    rf_log *log = s->session->log;
    int64_t first = 0, end = 0, next = s->session->state->admitted + 1;
    bool known = !log || log->ops->ends(log, RF_TOPIC_DESIRED, 0, &first, &end, err);
    next = first > next ? first : next;
    rf_set(s->arena, s->report, "lag",
           known ? rf_number(s->arena, end > next ? (double)(end - next) : 0) : rf_null());
    return known;
}

// "0-3,7"
static const char *as_ranges(rf_arena *arena, const rf_value *numbers) {
    rf_buf text = {.arena = arena};
    for (size_t i = 0, last = 0; i < rf_count(numbers); i = ++last) {
        while (last + 1 < rf_count(numbers) &&
               (int)rf_num(rf_item(numbers, last + 1)) == (int)rf_num(rf_item(numbers, last)) + 1)
            last++;
        rf_buf_format(&text, "%s%s", i ? "," : "", rf_json(arena, rf_item(numbers, i)));
        if (last > i)
            rf_buf_format(&text, "-%s", rf_json(arena, rf_item(numbers, last)));
    }
    return text.size ? rf_buf_text(&text) : "-";
}

static const char *tell_workers(const survey *s) {
    const rf_value *workers = rf_get(s->report, "workers");
    if (rf_is(workers, RF_NULL))
        return "unknown";
    if (!rf_count(workers))
        return "none is running; `refold worker` starts one";
    bool moving = rf_true(rf_get(s->report, "rebalancing"));
    return rf_format(s->arena, "%zu%s", rf_count(workers),
                     moving ? ", sharing out the partitions anew" : "");
}

static const char *tell_sweeps(const survey *s) {
    const char *finished = rf_str(rf_at(s->report, "sweep.finished"));
    const char *last =
        finished ? rf_format(s->arena, "the last finished at %s", finished) : "none has finished";
    if (!rf_true(rf_at(s->report, "sweep.stalled")))
        return last;
    return rf_format(s->arena, "stalled, so drift goes unseen: %s; see the workers' warnings",
                     last);
}

static void print_summary(const survey *s) {
    rf_arena *arena = s->arena;
    const rf_value *lag = rf_get(s->report, "lag");
    rf_buf counts = {.arena = arena};
    RF_EACH(count, rf_get(s->report, "resources"))
        if (!rf_is_zero(count->value))
            rf_buf_format(&counts, "%s%s %s", counts.size ? ", " : "", rf_json(arena, count->value),
                          count->key);
    cli_table table = {.arena = arena};
    CLI_ROW(&table, "Log:", rf_get_str(s->report, "log"));
    CLI_ROW(&table, "Workers:", tell_workers(s));
    CLI_ROW(&table, "Cloud writes:",
            s->session->state->paused ? "paused; `refold resume` restarts them" : "allowed");
    CLI_ROW(&table, "Lag:",
            rf_is(lag, RF_NULL) ? "unknown"
                                : rf_format(arena, "%s to admit",
                                            cli_counted(arena, (size_t)rf_num(lag), "request")));
    CLI_ROW(&table, "Sweeps:", tell_sweeps(s));
    CLI_ROW(&table, "Resources:", counts.size ? rf_buf_text(&counts) : "none");
    cli_table_print(&table);
}

static void print_workers(const survey *s) {
    cli_table table = {.arena = s->arena, .indent = 2};
    RF_EACH(worker, rf_get(s->report, "workers")) {
        if (!table.rows)
            CLI_ROW(&table, "NAME", "HOST", "PARTITIONS", "PENDING");
        CLI_ROW(&table, rf_get_str(worker->value, "name"), rf_get_str(worker->value, "host"),
                as_ranges(s->arena, rf_get(worker->value, "partitions")),
                rf_json(s->arena, rf_get(worker->value, "pending")));
    }
    cli_table_print_under(&table, "Workers");
}

static void print_stuck(const survey *s) {
    const rf_value *stuck = rf_get(s->report, "stuck");
    cli_table table = {.arena = s->arena, .indent = 2};
    for (size_t i = 0; i < rf_count(stuck) && i < MOST_LISTED; i++) {
        const rf_value *entry = rf_item(stuck, i);
        CLI_ROW(
            &table,
            rf_resource_label(s->arena, s->session->args->catalog, rf_get_str(entry, "resource")),
            rf_get_str(entry, "phase"), rf_format(s->arena, "since %s", rf_get_str(entry, "since")),
            rf_get_str(entry, "message"));
    }
    cli_table_print_under(&table, "Stuck");
    if (rf_count(stuck) > MOST_LISTED)
        printf("  and %zu more; -o json lists all\n", rf_count(stuck) - MOST_LISTED);
}

static cli_status print_status(cli_session *session, void *context) {
    (void)context;
    RF_SCRATCH(arena);
    survey s = {session, &arena, rf_object(&arena),
                RF_NEW(&arena, size_t, (size_t)session->state->partition_count)};
    rf_error err;
    rf_set_str(&arena, s.report, "log", cli_safe(&arena, cli_text(session->args, FLAG_LOG)));
    rf_set(&arena, s.report, "paused", rf_bool(session->state->paused));
    cli_status status = survey_lag(&s, &err) ? CLI_DONE : cli_report(&err);
    survey_resources(&s);
    status = survey_workers(&s, &err) ? status : cli_report(&err);
    survey_sweeps(&s);
    if (rf_eq(cli_text(session->args, FLAG_OUTPUT), "json")) {
        puts(rf_json_pretty(&arena, s.report));
        return status;
    }
    print_summary(&s);
    print_workers(&s);
    print_stuck(&s);
    return status;
}

cli_status cli_status_command(const cli_args *args) {
    cli_session session = {.args = args, .role = CLI_READS, .resumes = true};
    return cli_session_with(&session, print_status, NULL);
}

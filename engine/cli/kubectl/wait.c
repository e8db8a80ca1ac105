// `refold wait`: follows the log until resources meet some goals.
#include "engine/cli/kubectl/wait.h"

#include "engine/base/phrases.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/progress.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/kubectl/backlog.h"
#include "engine/query/goal.h"
#include "engine/spec/label.h"
#include "refold/export.h"

#include <stdio.h>

#define MOST_EXPLAINED 20 // resources, after a time-out

typedef struct {
    const rf_resource *resource;
    int64_t uid; // a resource that is deleted and applied again is another one
} target;

typedef struct {
    const cli_args *args;
    rf_search search;
    rf_goal *goals;
    size_t goal_count;
    bool for_creation, for_deletion;

    rf_runtime *runtime;
    rf_wait *wait;
    cli_backlog backlog;
    rf_matches found;
    bool searched, has_news; // has_news: a resource that the search may match has been applied
    rf_map pending, touched; // of target, by key
    bool joined;
    cli_status status;
} waiter;

static const char *label(const waiter *w, const rf_resource *resource) {
    return rf_distinct_label(w->args->arena, w->args->catalog, w->runtime->state, resource->key);
}

// NULL if the resource meets every goal.
static const char *shortfall(rf_arena *arena, const waiter *w, const rf_resource *resource) {
    const char *lack = NULL;
    for (size_t i = 0; i < w->goal_count && !lack; i++)
        lack = rf_goal_shortfall(arena, &w->goals[i], resource);
    return lack;
}

static void check_target(waiter *w, const target *one) {
    RF_SCRATCH(scratch);
    const rf_resource *resource = one->resource;
    bool gone = !rf_exists(resource) || resource->uid != one->uid;
    if (!gone && shortfall(&scratch, w, resource))
        return;
    rf_map_remove(&w->pending, resource->key);
    if (gone && !w->for_deletion) {
        cli_error("%s was deleted meanwhile", label(w, resource));
        w->status = CLI_FAILED;
    } else {
        cli_result("%s condition met", resource->key);
    }
}

static bool add_target(waiter *w, const rf_resource *resource, rf_error *err) {
    for (size_t i = 0; i < w->goal_count; i++)
        if (!rf_goal_fits(&w->goals[i], rf_kind_of_key(w->args->catalog, resource->key), err))
            return false;
    target *one = rf_memdup(w->args->arena, &(target){resource, resource->uid}, sizeof *one);
    rf_map_put(&w->pending, resource->key, one);
    check_target(w, one);
    return true;
}

// Sets `searched` unless the resources have yet to be created. False if the wait has failed.
static bool find_targets(waiter *w) {
    rf_error err;
    w->has_news = false;
    bool ok = rf_search_run(&w->search, w->runtime->state, &w->found, &err);
    bool lacks = ok && (!w->found.count || rf_count(w->found.missing));
    if (lacks && w->for_creation)
        return true;
    if (lacks && !w->for_deletion) {
        if (cli_report_missing(w->args, &w->found) == CLI_DONE)
            cli_error("no resource matches; --for create waits for one");
        w->status = CLI_FAILED;
        return false;
    }
    RF_EACH(line, lacks ? w->found.missing : NULL) // it may be a typo
        cli_inform(rf_str(line->value));
    if (lacks && !w->search.named)
        cli_say("No resources found");
    for (size_t i = 0; ok && i < w->found.count; i++)
        ok = add_target(w, w->found.resources[i], &err);
    w->searched = true;
    w->status = ok ? w->status : cli_report(&err);
    return ok;
}

static void on_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                     const rf_verdict *verdict) {
    (void)partition, (void)offset;
    waiter *w = context;
    const char *key = verdict->resource ? verdict->resource->key : "";
    target *one = rf_map_get(&w->pending, key);
    if (one)
        rf_map_put(&w->touched, key, one);
    w->has_news |=
        !w->searched && event->type == RF_APPLIED && rf_search_may_match(&w->search, key);
}

// On an embedded log there may be no other process to do the work.
static void join_if_needed(waiter *w, rf_turn *turn) {
    if (w->joined || w->runtime->options.role == RF_RUNTIME_READER)
        return;
    rf_worker_join(w->runtime->worker);
    w->joined = true;
    turn->wake = turn->now;
}

static bool check_goals(void *context, rf_turn *turn) {
    waiter *w = context;
    if (w->has_news && cli_backlog_is_admitted(&w->backlog, w->wait, turn) && !find_targets(w))
        return true;
    size_t cursor = 0;
    for (const target *one; (one = rf_map_next(&w->touched, &cursor));)
        check_target(w, one);
    rf_map_free(&w->touched);
    w->touched = (rf_map){0};
    (void)fflush(stdout);
    if (w->searched && !w->pending.count)
        return true;
    join_if_needed(w, turn);
    rf_wait_check_no_workers(w->wait, turn);
    return false;
}

static void explain_time_out(const waiter *w) {
    size_t explained = 0;
    for (size_t i = 0; w->searched && i < w->found.count && explained < MOST_EXPLAINED; i++) {
        const rf_resource *resource = w->found.resources[i];
        const char *lack = rf_map_get(&w->pending, resource->key) && rf_exists(resource)
                               ? shortfall(w->args->arena, w, resource)
                               : NULL;
        if (lack)
            cli_say("%s: %s", label(w, resource), lack);
        explained += lack != NULL;
    }
    const char *why = w->runtime->error.text;
    if (w->searched)
        cli_error("%s, with %s left", why,
                  rf_counted(w->args->arena, w->pending.count, "resource"));
    else if (w->found.resources)
        cli_error("%s before the resources were created", why);
    else
        cli_error("%s before a worker admitted the requests that were sent earlier", why);
}

static cli_status wait_for_goals(const cli_args *args, rf_runtime *runtime, void *context) {
    waiter *w = context;
    cli_progress progress = cli_progress_new(args, runtime);
    rf_wait wait = rf_wait_new(runtime, cli_progress_observer(&progress));
    w->runtime = runtime;
    w->wait = &wait;
    w->backlog = cli_backlog_now(runtime);
    w->has_news = true;
    runtime->hooks = (rf_worker_hooks){.context = w, .event = on_event};
    rf_run_result result = rf_runtime_run(runtime, check_goals, w);
    runtime->hooks = (rf_worker_hooks){0};
    if (result == RF_RUN_BROKEN)
        cli_error("%s", runtime->error.text);
    else if (result != RF_RUN_REACHED)
        explain_time_out(w);
    rf_map_free(&w->pending);
    rf_map_free(&w->touched);
    rf_wait_free(&wait);
    cli_progress_free(&progress);
    return result == RF_RUN_REACHED ? w->status : CLI_FAILED;
}

static bool parse_goals(waiter *w, rf_error *err) {
    const rf_value *texts = w->args->texts[FLAG_FOR];
    w->goals = RF_NEW(w->args->arena, rf_goal, rf_count(texts));
    RF_EACH(text, texts) {
        rf_goal *goal = &w->goals[w->goal_count++];
        if (!rf_goal_parse(w->args->arena, rf_str(text->value), goal, err))
            return false;
        w->for_creation |= goal->type == RF_GOAL_CREATE;
        w->for_deletion |= goal->type == RF_GOAL_DELETE;
    }
    return !w->for_deletion || w->goal_count == 1 ||
           rf_fail(err, RF_BAD_INPUT, "--for delete goes with no other goal");
}

cli_status cli_wait(const cli_args *args) {
    waiter w = {.args = args};
    rf_error err;
    if (!args->texts[FLAG_FOR])
        return cli_misuse(args, "no --for given");
    if (!parse_goals(&w, &err))
        return cli_report(&err);
    cli_status parsed = cli_search_parse_choice(args, &w.search);
    if (parsed != CLI_DONE)
        return parsed;
    const char *log = cli_text(args, FLAG_LOG);
    if (rf_log_is_unmade(log)) { // in the wrong folder, everything would seem to be deleted
        cli_error("there is no log in %s; apply something first, or pass --log", log);
        return CLI_FAILED;
    }
    bool works = !rf_starts(log, "kafka://") && !rf_ends(log, RF_EXPORT_SUFFIX);
    rf_runtime_options options =
        cli_runtime_options(args, works ? RF_RUNTIME_WRITER : RF_RUNTIME_READER);
    options.from_snapshot = true;
    return cli_with_runtime(args, &options, wait_for_goals, &w);
}

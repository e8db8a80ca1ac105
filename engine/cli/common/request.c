// Makes a request from flags, and prints its progress and outcome.
#include "engine/cli/common/request.h"

#include "engine/admission/patch.h"
#include "engine/base/phrases.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/plan_output.h"
#include "engine/cli/common/progress.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/wait_report.h"
#include "engine/diff/adoption.h"
#include "engine/plan/request_checks.h"
#include "engine/plan/team_checks.h"
#include "engine/resolve/family.h"
#include "engine/runtime/delegation.h"
#include "engine/runtime/request.h"
#include "engine/runtime/secrets.h"
#include "engine/runtime/system.h"
#include "engine/runtime/wait.h"
#include "engine/spec/kept.h"
#include "engine/spec/key_parts.h"
#include "engine/spec/label.h"
#include "engine/spec/team.h"

#include <inttypes.h>

typedef struct {
    const cli_args *args;
    rf_tracked_request tracked;
    const rf_manifests *set;    // the manifests to apply or delete, or NULL
    const rf_prune *prune;      // NULL unless it prunes
    const cli_patch *patch;     // NULL unless it patches
    const rf_saved_plan *saved; // NULL unless it applies one
    const char *overtaken;      // a resource of that plan that another request has changed
    rf_search search;           // if the operands name the resources
    const rf_state *state;      // once the request is being carried out
    cli_progress progress;
    rf_wait wait;
} request;

static request new_request(const cli_args *args, rf_op op) {
    rf_request header = {.op = op,
                         .actor = cli_actor(args),
                         .request_id = cli_text(args, FLAG_REQUEST_ID),
                         .sent_from = rf_host_name(args->arena),
                         .composed = cli_on(args, FLAG_COMPOSED),
                         .adopt = cli_on(args, FLAG_ADOPT)};
    return (request){args, .tracked = {args->arena, header, .no_wait = cli_on(args, FLAG_NO_WAIT)}};
}

static const char *label(const request *req, const char *key) {
    return rf_distinct_label(req->args->arena, req->args->catalog, req->state, key);
}

static void warn_of_unwritten(request *req, const rf_event *adopted, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const char *unwritten = rf_unwritten_warning(
        &scratch, rf_kind_of_key(req->args->catalog, resource->key), resource->manifest, adopted);
    if (unwritten)
        cli_progress_warn(&req->progress,
                          rf_format(&scratch, "%s: %s", label(req, resource->key), unwritten));
}

static bool overtakes_plan(const request *req, const rf_event *event, const rf_verdict *verdict) {
    const rf_tracked_item *plan = req->tracked.items;
    return req->saved && plan->effect != RF_EFFECT_UNKNOWN && verdict->new_generation &&
           rf_event_is_request(event->type) &&
           !rf_eq(event->request_id, req->tracked.header.request_id) &&
           rf_exists(rf_resource_find(req->state, plan->key));
}

// Shows the events of the request's resources, and those that this process wrote as a worker.
static void on_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                     const rf_verdict *verdict) {
    (void)partition;
    request *req = context;
    bool is_asked = rf_tracked_note_event(&req->tracked, offset, event, verdict);
    if (is_asked && overtakes_plan(req, event, verdict))
        req->overtaken = verdict->resource->key;
    if (rf_starts(event->resource, RF_PLAN_ID "/") && req->saved)
        return;
    if (!is_asked && !rf_eq(event->worker, req->wait.runtime->options.log.member_name))
        return;
    if (event->type == RF_ADOPTED && verdict->accepted)
        warn_of_unwritten(req, event, verdict->resource);
    cli_progress_event(&req->progress, offset, event, verdict);
}

static void on_note(void *context, rf_note_level level, const char *line) {
    (void)level;
    cli_progress_warn(&((request *)context)->progress, line);
}

static cli_status report_unadmitted(const request *req, rf_run_result result) {
    const rf_runtime *runtime = req->wait.runtime;
    const rf_error *failure = rf_worker_submission(runtime->worker).error;
    const char *why = runtime->error.text, *log = runtime->log->name;
    if (failure || result == RF_RUN_BROKEN)
        cli_error("%s", failure ? failure->text : why);
    else if (!req->tracked.durable)
        cli_error("%s before %s confirmed the request; it is safe to repeat", why, log);
    else
        cli_error("%s before a worker admitted the request; it stays in %s until `refold "
                  "worker` runs there",
                  why, log);
    return CLI_FAILED;
}

// After a wait, a word such as "created" or "deleted" is used only if it is true in the cloud.
static const char *outcome_of(const rf_tracked_request *tracked, const rf_tracked_item *item) {
    static const char *const unfinished[] = {[RF_PHASE_BUSY] = "pending",
                                             [RF_PHASE_WAITING] = "waiting",
                                             [RF_PHASE_STUCK] = "stuck",
                                             [RF_PHASE_PAUSED] = "paused"};
    static const char *const effects[] = {
        [RF_EFFECT_UNKNOWN] = "submitted",
        [RF_EFFECT_REJECTED] = "rejected",
        [RF_EFFECT_CREATED] = "created",
        [RF_EFFECT_CONFIGURED] = "configured",
        [RF_EFFECT_UNCHANGED] = "unchanged",
        [RF_EFFECT_ADOPTED] = "adopted",
        [RF_EFFECT_KEPT] = "kept",
        [RF_EFFECT_DELETED] = "deleted",
        [RF_EFFECT_ALREADY_GONE] = "already gone",
        [RF_EFFECT_APPROVED] = "approved",
        [RF_EFFECT_PAUSED] = "paused",
        [RF_EFFECT_RESUMED] = "resumed",
    };
    if (item->effect != RF_EFFECT_UNKNOWN && !item->refusal && item->phase != RF_PHASE_DONE)
        return unfinished[item->phase];
    return tracked->no_wait && item->effect == RF_EFFECT_DELETED ? "deletion requested"
                                                                 : effects[item->effect];
}

// A request is rejected whole. One line covers all the records that had no fault of their own.
static cli_status report_refusals(const request *req) {
    const rf_tracked_request *tracked = &req->tracked;
    cli_status status = CLI_DONE;
    size_t siblings = 0;
    for (size_t i = 0; i < tracked->count; i++) {
        const rf_tracked_item *item = &tracked->items[i];
        if (!item->refusal)
            continue;
        status = CLI_FAILED;
        if (item->refusal_cause == RF_REFUSAL_SIBLING)
            siblings++;
        else if (rf_tracked_is_switch(tracked))
            cli_error("%s", item->refusal);
        else
            cli_say("%s: %s", label(req, item->key), item->refusal);
    }
    if (siblings)
        cli_error("a request is admitted whole or not at all, so %s %s left unchanged too",
                  rf_counted(req->args->arena, siblings, "other resource"),
                  siblings == 1 ? "is" : "are");
    return status;
}

static cli_status report_outcomes(const request *req) {
    const rf_tracked_request *tracked = &req->tracked;
    for (size_t i = 0; i < tracked->count; i++) {
        const rf_tracked_item *item = &tracked->items[i];
        const char *switched =
            item->effect != RF_EFFECT_UNKNOWN ? "cloud writes" : req->args->command->name;
        bool patched =
            req->patch && item->effect == RF_EFFECT_CONFIGURED && item->phase == RF_PHASE_DONE;
        cli_result("%s %s", rf_tracked_is_switch(tracked) ? switched : item->key,
                   patched ? req->patch->outcome : outcome_of(tracked, item));
    }
    return report_refusals(req);
}

static const char *why_not_to_prune(const request *req, const rf_state *state) {
    // A rejected manifest's resource may be ready, but only as an older manifest describes it.
    for (size_t i = 0; i < req->tracked.count; i++)
        if (req->tracked.items[i].refusal)
            return "nothing is pruned, as a manifest was rejected; correct it, and apply again";
    return rf_prune_obstacle(req->prune, state);
}

// Turns the request into one that deletes what is pruned. Returns whether there is any such
// resource.
static bool add_pruned(request *req, const rf_state *state) {
    const rf_value *keys = rf_prune_keys(req->prune, state);
    cli_progress_erase(&req->progress);
    RF_EACH(key, keys) {
        cli_say("%s: pruning", label(req, key->key));
        rf_tracked_add(&req->tracked, key->key,
                       rf_naming_manifest(req->args->arena, rf_resource_find(state, key->key)), 0);
    }
    req->prune = NULL;
    req->tracked.header.op = RF_OP_DELETE;
    req->tracked.header.side_effect = true;
    req->tracked.header.adopt = false;
    return rf_count(keys) > 0;
}

// Whether a pause leaves the request undone: one that an applied manifest didn't ask for, or one
// that `resume` couldn't lift, such as a claim's.
static bool stays_paused(const request *req) {
    for (size_t i = 0; i < req->tracked.count; i++) {
        RF_SCRATCH(scratch);
        const rf_tracked_item *item = &req->tracked.items[i];
        if (item->phase != RF_PHASE_PAUSED)
            continue;
        const char *manifest = rf_newest_manifest(rf_resource_find(req->state, item->key));
        if (req->patch ? req->patch->resumes
                       : rf_is_kept(rf_json_read(&scratch, manifest), RF_PAUSE_ANNOTATION))
            return true;
    }
    return false;
}

// Says why a plan was refused. False if it wasn't.
static bool report_refused_plan(const request *req) {
    bool refused = false;
    for (size_t i = 0; i < req->tracked.count; i++) {
        const rf_tracked_item *item = &req->tracked.items[i];
        refused |= item->refusal != NULL;
        if (item->refusal && item->refusal_cause != RF_REFUSAL_SIBLING)
            cli_error("%s: %s", i ? label(req, item->key) : cli_text(req->args, FLAG_PLAN),
                      item->refusal);
    }
    if (refused)
        cli_say("nothing was changed");
    return refused;
}

// The first item is the Plan, and those without a manifest are for it to prune.
static cli_status report_plan(const request *req) {
    const rf_tracked_request *tracked = &req->tracked;
    cli_status status = CLI_DONE;
    bool has_ended = !rf_exists(rf_resource_find(req->state, tracked->items->key));
    for (const rf_tracked_item *item = tracked->items + 1; item < tracked->items + tracked->count;
         item++) {
        bool is_left = !item->manifest && item->effect != RF_EFFECT_DELETED && !tracked->no_wait &&
                       rf_exists(rf_resource_find(req->state, item->key));
        cli_result("%s %s", item->key, is_left ? "not pruned" : outcome_of(tracked, item));
        status = is_left ? CLI_FAILED : status;
    }
    if (req->overtaken) {
        cli_error("a later request changed %s while the plan ran, so the plan may have ended "
                  "early; plan again",
                  label(req, req->overtaken));
        return CLI_FAILED;
    }
    if (status != CLI_DONE && has_ended)
        cli_error("a later request changed the plan's resources, so its pruning was called off; "
                  "plan again");
    return status;
}

static cli_status follow_plan(request *req) {
    if (report_refused_plan(req))
        return CLI_FAILED;
    if (req->tracked.no_wait)
        return report_plan(req);
    rf_run_result result = rf_tracked_wait(&req->tracked, &req->wait);
    cli_progress_erase(&req->progress);
    cli_status answers = result == RF_RUN_BROKEN ? CLI_FAILED : report_plan(req);
    cli_status results = cli_report_wait(&req->wait, &req->progress, result);
    return answers != CLI_DONE ? answers : stays_paused(req) ? CLI_FAILED : results;
}

static cli_status submit_and_report(request *req) {
    const rf_runtime *runtime = req->wait.runtime;
    rf_run_result result = rf_tracked_submit(&req->tracked, &req->wait);
    if (result != RF_RUN_REACHED || rf_worker_submission(runtime->worker).error)
        return report_unadmitted(req, result);
    if (req->saved)
        return follow_plan(req);
    if (!rf_tracked_waits(&req->tracked) || (req->patch && req->patch->pauses))
        return report_outcomes(req);
    result = rf_tracked_wait(&req->tracked, &req->wait);
    cli_progress_erase(&req->progress);
    bool prunes = result == RF_RUN_REACHED && req->prune;
    const char *obstacle = prunes ? why_not_to_prune(req, runtime->state) : NULL;
    if (prunes && !obstacle && add_pruned(req, runtime->state))
        return submit_and_report(req);
    cli_status answers = result == RF_RUN_BROKEN ? CLI_FAILED : report_outcomes(req);
    cli_status results = cli_report_wait(&req->wait, &req->progress, result);
    if (obstacle) {
        cli_error("%s", obstacle);
        return CLI_FAILED;
    }
    return answers != CLI_DONE ? answers : stays_paused(req) ? CLI_FAILED : results;
}

static bool choose_request_id(rf_tracked_request *tracked, rf_error *err) {
    uint64_t number = 0;
    if (tracked->header.request_id)
        return true;
    if (!rf_system_random(&number, err))
        return false;
    tracked->header.request_id = rf_format(tracked->arena, "%016" PRIx64, number);
    return true;
}

static rf_runtime_role role_of(const request *req) {
    return cli_on(req->args, FLAG_DRY_RUN) ? RF_RUNTIME_READER : RF_RUNTIME_WRITER;
}

static cli_status preview(request *req, rf_runtime *runtime) {
    rf_tracked_request *tracked = &req->tracked;
    rf_dry_record *records = RF_NEW(tracked->arena, rf_dry_record, tracked->count);
    size_t count = 0;
    for (size_t i = 0; i < tracked->count; i++) {
        const rf_tracked_item *item = &tracked->items[i];
        if (!rf_exists(rf_resource_find(runtime->state, item->key))) {
            cli_say("%s is already gone", item->key);
            continue;
        }
        records[count] = (rf_dry_record){item->key, tracked->header};
        records[count++].request.manifest = item->manifest;
    }
    rf_tracked_free(tracked);
    return cli_preview(req->args, runtime, records, count);
}

bool cli_check_team(const rf_runtime *runtime, rf_error *err) {
    RF_SCRATCH(scratch);
    const char *team = runtime->log ? runtime->log->team : NULL;
    return !team || !rf_worker_caught_up(runtime->worker) ||
           rf_exists(rf_resource_find(runtime->state, rf_team_key(&scratch, team))) ||
           rf_fail(err, RF_BAD_INPUT,
                   "%s has no Team named %s; check --team and REFOLD_TEAM, or ask an administrator "
                   "to apply it",
                   runtime->log->name, team);
}

// Frees the request's items.
static cli_status carry_out(request *req, rf_runtime *runtime) {
    if (role_of(req) == RF_RUNTIME_READER)
        return preview(req, runtime);
    req->state = runtime->state;
    req->progress = cli_progress_new(req->args, runtime);
    req->wait = rf_wait_new(runtime, cli_progress_observer(&req->progress));
    // A worker that hasn't caught up would take old events for answers to this request.
    if (rf_worker_caught_up(runtime->worker))
        runtime->hooks = (rf_worker_hooks){req, on_event, on_note};
    rf_error err;
    cli_status status = cli_check_team(runtime, &err) && choose_request_id(&req->tracked, &err)
                            ? submit_and_report(req)
                            : cli_report(&err);
    runtime->hooks = (rf_worker_hooks){0};
    cli_progress_free(&req->progress);
    rf_wait_free(&req->wait);
    rf_tracked_free(&req->tracked);
    return status;
}

static void add_plan(request *req) {
    rf_arena *arena = req->args->arena;
    const rf_value *plan = req->saved->plan;
    rf_tracked_add(&req->tracked,
                   rf_format(arena, RF_PLAN_ID "/%s", rf_str(rf_at(plan, "metadata.name"))),
                   rf_json(arena, plan), 0);
    RF_EACH(each, req->saved->manifests)
        rf_tracked_add(&req->tracked, rf_get_str(each->value, "key"),
                       rf_json(arena, rf_get(each->value, "manifest")), 0);
    RF_EACH(key, rf_at(plan, "spec.prune"))
        rf_tracked_add(&req->tracked, rf_text_of(arena, key->value), NULL, 0);
}

static void warn_of_teams(const rf_manifests *set, const rf_runtime *runtime) {
    rf_log *log = runtime->log;
    if (log->team) // admission refuses its Teams
        return;
    RF_EACH(line,
            rf_worker_caught_up(runtime->worker) ? rf_team_warnings(set, runtime->state) : NULL)
        cli_warn(rf_str(line->value));
    for (size_t i = 0; log->ops->check_team && i < set->count; i++) {
        const char *key = set->manifests[i].key;
        rf_error err;
        if (rf_starts(key, RF_TEAM_ID "/") &&
            !log->ops->check_team(log, rf_key_name(key), false, &err))
            cli_warning("Team/%s: %s", rf_key_name(key), err.text);
    }
}

static cli_status carry_out_given(request *req, rf_runtime *runtime) {
    const cli_args *args = req->args;
    if (req->saved) {
        rf_record_delegations(runtime->worker, cli_delegated_groups(args), cli_actor(args));
        add_plan(req);
        return carry_out(req, runtime);
    }
    if (req->set && req->tracked.header.op == RF_OP_APPLY) {
        rf_error err;
        // A team isn't given the key file, which opens every team's secrets. The workers seal.
        bool seals = args->keys || rf_blank(cli_text(args, FLAG_TEAM));
        if (seals && !rf_seal_manifests(req->set, args->catalog, args->keys, &err))
            return cli_report(&err);
        RF_EACH(line, rf_composed_edit_warnings(req->set, runtime->state))
            cli_warn(rf_str(line->value));
        warn_of_teams(req->set, runtime);
        rf_record_delegations(runtime->worker, cli_delegated_groups(args), cli_actor(args));
    }
    if (!req->set)
        rf_tracked_add(&req->tracked, "", "", 0);
    for (size_t i = 0; req->set && i < req->set->count; i++)
        rf_tracked_add(&req->tracked, req->set->manifests[i].key, req->set->manifests[i].json, 0);
    return carry_out(req, runtime);
}

// In the wrong folder, `pause` or `delete` would create an empty log and report "paused" or
// "already gone", while the real log is untouched. So warn that the log is new.
static void warn_of_new_log(const request *req) {
    const char *log = cli_text(req->args, FLAG_LOG);
    if (req->tracked.header.op != RF_OP_APPLY && role_of(req) == RF_RUNTIME_WRITER &&
        rf_log_is_unmade(log))
        cli_warning("there is no log in %s, so this makes an empty one; if you meant another, "
                    "pass --log",
                    log);
}

// For a request whose records don't depend on the state.
static cli_status run_given(request *req) {
    warn_of_new_log(req);
    // To append to Kafka and leave, there is no need to read a journal that may be long.
    bool only_appends = role_of(req) == RF_RUNTIME_WRITER && req->tracked.no_wait &&
                        rf_starts(cli_text(req->args, FLAG_LOG), "kafka://");
    rf_runtime_options options = cli_runtime_options(req->args, role_of(req));
    options.from_snapshot = !only_appends;
    rf_runtime runtime;
    if (!rf_runtime_open(&runtime, &options))
        return cli_report(&runtime.error);
    bool ready = only_appends || rf_runtime_catch_up(&runtime);
    return cli_close_runtime(&runtime,
                             ready ? carry_out_given(req, &runtime) : cli_report(&runtime.error));
}

cli_status cli_request_manifests(const cli_args *args, rf_op op, const rf_manifests *set,
                                 const rf_prune *prune) {
    if (!set->count) // the input had only packages
        return CLI_DONE;
    request req = new_request(args, op);
    req.set = set;
    req.prune = prune;
    return run_given(&req);
}

cli_status cli_request_plan(const cli_args *args, const rf_saved_plan *saved) {
    const char *log = cli_text(args, FLAG_LOG);
    if (rf_at(saved->plan, "spec.log") && rf_log_is_unmade(log)) {
        cli_error("the plan was made for another log, and there is none in %s; check --log", log);
        return CLI_FAILED;
    }
    request req = new_request(args, RF_OP_APPLY);
    req.saved = saved;
    req.tracked.header.adopt = saved->adopt;
    req.tracked.has_plan = true;
    return run_given(&req);
}

cli_status cli_request_records(const cli_args *args, rf_runtime *runtime,
                               const rf_dry_record *records, size_t count) {
    request req = new_request(args, RF_OP_APPLY);
    for (size_t i = 0; i < count; i++) {
        rf_tracked_add(&req.tracked, records[i].key, records[i].request.manifest, 0);
        req.tracked.items[i].own = &records[i].request;
    }
    return carry_out(&req, runtime);
}

cli_status cli_request_switch(const cli_args *args, rf_op op) {
    request req = new_request(args, op);
    return run_given(&req);
}

static const char *record_for(const request *req, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const char *names = rf_naming_manifest(req->args->arena, resource);
    if (!req->patch)
        return names;
    const rf_value *changes = rf_with(&scratch, NULL, "metadata", req->patch->metadata);
    return rf_json(req->args->arena, rf_merge(&scratch, rf_json_read(&scratch, names), changes));
}

static cli_status carry_out_named(const cli_args *args, rf_runtime *runtime, void *context) {
    request *req = context;
    bool approves = req->tracked.header.op == RF_OP_APPROVE;
    bool pauses = req->patch && req->patch->pauses;
    int64_t seen = args->numbers[FLAG_GENERATION];
    if (approves && args->numbers[FLAG_SEEN] != RF_NONE)
        req->tracked.header.seen = args->numbers[FLAG_SEEN];
    rf_matches found;
    rf_error err;
    if (!cli_check_team(runtime, &err))
        return cli_report(&err);
    if (req->tracked.header.op == RF_OP_DELETE
            ? !cli_search_to_delete(args, &req->search, runtime->state, &found, &err)
            : !rf_search_run(&req->search, runtime->state, &found, &err))
        return cli_report(&err);
    for (size_t i = 0; i < found.count; i++) {
        const rf_resource *resource = found.resources[i];
        if (approves && !rf_may_need_approval(runtime->state, resource))
            cli_result("%s needs no approval", resource->key);
        else if (pauses && !req->search.named &&
                 !rf_can_be_paused(rf_kind_of_key(args->catalog, resource->key)))
            cli_result("%s needs no pause", resource->key);
        else
            rf_tracked_add(&req->tracked, resource->key, record_for(req, resource),
                           !approves         ? 0
                           : seen != RF_NONE ? seen
                                             : resource->generation);
    }
    cli_status missing = cli_report_none_or_missing(args, &found);
    cli_status status = req->tracked.count ? carry_out(req, runtime) : CLI_DONE;
    if (pauses && !found.count) // a mistyped selector must not pass for a pause
        return CLI_FAILED;
    return status == CLI_DONE ? missing : status;
}

static cli_status run_named(request *req) {
    cli_status parsed = cli_search_parse_choice(req->args, &req->search);
    if (parsed != CLI_DONE)
        return parsed;
    // Messages suggest `refold approve KIND NAME`, with a group only if NAME doesn't tell the kind.
    // So if KIND fits several kinds, take the kind that has a resource called NAME.
    rf_request *header = &req->tracked.header;
    req->search.name_picks_kind = req->search.named && header->op != RF_OP_DELETE;
    // A selector names no resource, so as in a prune, any harm needs approval.
    header->side_effect = header->op == RF_OP_DELETE && !req->search.named;
    rf_runtime_options options = cli_runtime_options(req->args, role_of(req));
    if (req->patch && rf_log_is_unmade(options.log.location)) {
        cli_error("there is no log in %s; apply something first, or pass --log",
                  options.log.location);
        return CLI_FAILED;
    }
    warn_of_new_log(req);
    options.from_snapshot = true;
    return cli_with_runtime(req->args, &options, carry_out_named, req);
}

cli_status cli_request_named(const cli_args *args, rf_op op) {
    request req = new_request(args, op);
    return run_named(&req);
}

cli_status cli_request_patch(const cli_args *args, const cli_patch *patch) {
    request req = new_request(args, RF_OP_APPLY);
    req.patch = patch;
    req.tracked.header.patch = true;
    req.tracked.header.overwrite = patch->overwrite;
    return run_named(&req);
}

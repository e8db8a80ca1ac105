#include "engine/cli/request.h"

#include "engine/cli/composed.h"
#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/cli/secrets.h"
#include "engine/diff/adoption.h"
#include "engine/plan/request_checks.h"
#include "engine/query/event_text.h"
#include "engine/query/search.h"
#include "engine/runtime/wait.h"
#include "engine/state/composite.h"

#include <inttypes.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

// With --no-wait, how long the holder of an embedded log's lock gets to admit or to let go.
#define HOLDER_GRACE (RF_SECOND / 4)
#define PROMPT_ADMISSION (RF_SECOND / 2)
#define SLOW_ADMISSION (3 * RF_SECOND)

// One record.
typedef struct {
    const char *key; // blank to pause or resume
    const char *manifest;
    int64_t generation;
    const char *effect;  // what the fold made of it; NULL until then
    const char *refusal; // why it had none
    rf_refusal cause;    // of that
    rf_phase phase;
} item;

typedef struct {
    const cli_args *args;
    rf_op op;
    item *items;
    size_t count;
    size_t submitted;
    cli_query query;
    const rf_manifests *to_seal;  // the items' manifests, or NULL
    const cli_applying *applying; // NULL unless it prunes

    const char *id;
    rf_map by_key;
    cli_wait wait;
    int64_t durable_since;
    bool explained;
} request;

static bool is_switch(const request *req) {
    return req->op == RF_OP_PAUSE || req->op == RF_OP_RESUME;
}

static void note_answer(request *req, item *asked, int64_t offset, const rf_event *event,
                        const rf_verdict *verdict) {
    const rf_resource *resource = verdict->resource;
    asked->effect = "rejected";
    asked->refusal = NULL;
    asked->cause = event->type == RF_REJECTED ? event->rejected.refusal : RF_REFUSAL_NONE;
    if (event->type == RF_REJECTED)
        asked->refusal = rf_strdup(req->args->arena, event->rejected.reason);
    else if (event->type == RF_DELETE_REQUESTED && !rf_exists(resource))
        asked->effect = "already gone";
    else if (!verdict->accepted)
        asked->refusal = verdict->why_void;
    else if (event->type == RF_APPLIED)
        asked->effect = cli_tell_applied(offset, verdict);
    else if (event->type == RF_DELETE_REQUESTED)
        asked->effect = "deleted";
    else
        asked->effect = event->type == RF_APPROVED ? "approved"
                        : event->type == RF_PAUSED ? "paused"
                                                   : "resumed";
}

static void note_adoption(request *req, item *asked, const rf_event *event,
                          const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const rf_catalog *catalog = req->args->catalog;
    if (asked && asked->effect && !asked->refusal && req->op == RF_OP_APPLY &&
        (rf_is_adoption(event->adopted.origin) || event->adopted.origin == RF_BY_HAND_OVER))
        asked->effect = "adopted";
    const char *unwritten = rf_tell_unwritten(&scratch, rf_kind_of_key(catalog, resource->key),
                                              resource->manifest, event);
    if (!unwritten || (!asked && !rf_eq(event->worker, req->wait.session->name)))
        return;
    cli_progress_erase(&req->wait.progress);
    cli_warn(rf_format(&scratch, "%s: %s", rf_resource_label(&scratch, catalog, resource->key),
                       unwritten));
}

static void on_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                     const rf_verdict *verdict) {
    (void)partition;
    request *req = context;
    item *asked = rf_map_get(&req->by_key, event->resource ? event->resource : "");
    if (rf_event_is_request(event->type) && rf_eq(event->request_id, req->id)) {
        // What was left of an earlier run with this request id is refused ahead of this one.
        if (asked && !verdict->repeated &&
            (!asked->effect || asked->cause == RF_REFUSAL_INCOMPLETE))
            note_answer(req, asked, offset, event, verdict);
        return;
    }
    if (asked && asked->effect && event->type == RF_REINSTATED && verdict->accepted)
        asked->effect = "kept";
    if (event->type == RF_ADOPTED && verdict->accepted)
        note_adoption(req, asked, event, verdict->resource);
    // The same manifest can still lead to a write: one that failed before, or a repair.
    if (asked && event->type == RF_INTENDED && verdict->accepted &&
        rf_eq(asked->effect, "unchanged"))
        asked->effect = event->intended.verb == RF_CREATE && !event->intended.replaces
                            ? "created"
                            : "configured";
    if (asked && event->type == RF_OBSERVED && verdict->accepted &&
        rf_event_is_of_composite(event) && rf_eq(asked->effect, "unchanged"))
        asked->effect = "configured";
    if (asked || rf_eq(event->worker, req->wait.session->name))
        cli_progress_event(&req->wait.progress, offset, event, verdict);
}

static void on_note(void *context, rf_note_level level, const char *line) {
    (void)level;
    request *req = context;
    cli_progress_erase(&req->wait.progress);
    cli_warn(line);
}

const char *cli_actor(const cli_args *args) {
    const char *actor = cli_text(args, FLAG_ACTOR);
    if (actor)
        return actor;
    const struct passwd *user = getpwuid(getuid());
    return user ? cli_safe(args->arena, user->pw_name)
                : rf_format(args->arena, "uid %u", (unsigned)getuid());
}

static void submit(cli_session *session, request *req) {
    const cli_args *args = req->args;
    req->id = req->id ? req->id : cli_text(args, FLAG_REQUEST_ID);
    if (!req->id)
        req->id = rf_format(args->arena, "%016" PRIx64, cli_random());
    rf_request record = {.op = req->op,
                         .actor = cli_actor(args),
                         .request_id = req->id,
                         .sent_from = cli_host(args->arena),
                         .records = (int64_t)(req->count - req->submitted),
                         .side_effect = req->applying && req->op == RF_OP_DELETE,
                         .composed = req->op == RF_OP_DELETE && cli_on(args, FLAG_COMPOSED),
                         .adopt = req->op == RF_OP_APPLY && cli_on(args, FLAG_ADOPT)};
    for (size_t i = 0; i < req->count; i++) {
        rf_map_put(&req->by_key, req->items[i].key, &req->items[i]);
        if (i < req->submitted)
            continue;
        record.manifest = req->items[i].manifest;
        record.generation = req->items[i].generation;
        record.following = (int64_t)(req->count - 1 - i);
        rf_worker_submit(session->worker, &record);
    }
    req->submitted = req->count;
}

static bool is_admitted(cli_session *session, void *context, int64_t *wake) {
    request *req = context;
    rf_submission submission = rf_worker_submission(session->worker);
    if (submission.error || submission.admitted)
        return true;
    if (submission.unanswered)
        return false;
    if (!req->durable_since)
        req->durable_since = session->now;
    if (rf_worker_has_partitions(session->worker))
        return false;
    bool no_wait = cli_on(req->args, FLAG_NO_WAIT);
    if (no_wait || cli_due(session, req->durable_since + PROMPT_ADMISSION, wake))
        req->explained |= cli_wait_lacks_workers(&req->wait, wake);
    if (no_wait)
        return !session->log->embedded || cli_due(session, req->durable_since + HOLDER_GRACE, wake);
    if (!req->explained && cli_due(session, req->durable_since + SLOW_ADMISSION, wake)) {
        cli_say("waiting for a worker on %s to admit the request", session->log->name);
        req->explained = true;
    }
    return false;
}

static cli_status report_unadmitted(cli_session *session, const request *req, cli_ending ending) {
    const rf_error *failure = rf_worker_submission(session->worker).error;
    const char *why = session->error.text, *log = session->log->name;
    if (failure || ending == CLI_BROKEN)
        cli_say("error: %s", failure ? failure->text : why);
    else if (!req->durable_since)
        cli_say("error: %s before %s confirmed the request; it is safe to repeat", why, log);
    else
        cli_say("error: %s before a worker admitted the request; it stays in %s until `refold "
                "worker` runs there",
                why, log);
    return CLI_FAILED;
}

static cli_ending converge(request *req) {
    const char **keys = RF_NEW(req->args->arena, const char *, req->count);
    req->wait.keys = keys;
    req->wait.key_count = 0;
    for (size_t i = 0; i < req->count; i++)
        if (!req->items[i].refusal)
            keys[req->wait.key_count++] = req->items[i].key;
    cli_ending ending = cli_wait_run(&req->wait);
    for (size_t i = 0; i < req->wait.snapshot.count; i++) {
        const rf_progress *standing = &req->wait.snapshot.items[i];
        item *asked = rf_map_get(&req->by_key, standing->resource->key);
        if (asked)
            asked->phase = standing->phase;
    }
    return ending;
}

// Says "created" or "deleted" after a wait only of what is so in the cloud.
static const char *outcome_of(const request *req, const item *asked) {
    static const char *const unfinished[] = {[RF_PHASE_BUSY] = "pending",
                                             [RF_PHASE_WAITING] = "waiting",
                                             [RF_PHASE_STUCK] = "stuck",
                                             [RF_PHASE_PAUSED] = "paused"};
    if (!asked->effect)
        return "submitted";
    if (!asked->refusal && asked->phase != RF_PHASE_DONE)
        return unfinished[asked->phase];
    bool unwaited = cli_on(req->args, FLAG_NO_WAIT) && rf_eq(asked->effect, "deleted");
    return unwaited ? "deletion requested" : asked->effect;
}

static cli_status report_outcomes(const request *req) {
    cli_status status = CLI_DONE;
    size_t spared = 0;
    for (size_t i = 0; i < req->count; i++) {
        const item *asked = &req->items[i];
        const char *subject = asked->effect ? "cloud writes" : req->args->command->name;
        cli_result("%s %s", is_switch(req) ? subject : asked->key, outcome_of(req, asked));
    }
    for (size_t i = 0; i < req->count; i++) {
        const item *asked = &req->items[i];
        if (!asked->refusal)
            continue;
        status = CLI_FAILED;
        spared += asked->cause == RF_REFUSAL_SIBLING;
        if (asked->cause == RF_REFUSAL_SIBLING)
            continue;
        cli_say("%s: %s",
                is_switch(req)
                    ? "error"
                    : rf_resource_label(req->args->arena, req->args->catalog, asked->key),
                asked->refusal);
    }
    if (spared)
        cli_say("error: a request is admitted whole or not at all, so %s left unchanged too",
                rf_format(req->args->arena, "%s %s",
                          cli_counted(req->args->arena, spared, "other resource"),
                          spared == 1 ? "is" : "are"));
    return status;
}

// Turns the request into one to delete what is pruned. Returns whether there is any such resource.
static bool add_pruned(const cli_session *session, request *req) {
    rf_arena *arena = req->args->arena;
    const rf_value *keys = cli_prunable(req->applying, session->state);
    item *items = RF_NEW(arena, item, req->count + rf_count(keys));
    req->items = memcpy(items, req->items, req->count * sizeof *items);
    cli_progress_erase(&req->wait.progress);
    RF_EACH(key, keys) {
        cli_say("%s: pruning", rf_resource_label(arena, req->args->catalog, key->key));
        items[req->count++] = (item){
            .key = key->key,
            .manifest = cli_naming_manifest(arena, rf_resource_find(session->state, key->key)),
            .phase = RF_PHASE_DONE};
    }
    req->op = RF_OP_DELETE;
    req->durable_since = 0;
    return rf_count(keys) > 0;
}

static const char *why_not_to_prune(const cli_session *session, const request *req) {
    // What is ready under that name is then an older manifest.
    for (size_t i = 0; i < req->count; i++)
        if (req->items[i].refusal)
            return "nothing is pruned, as a manifest was rejected; correct it, and apply again";
    return cli_prune_obstacle(req->applying, session->state);
}

static cli_status see_through(cli_session *session, request *req) {
    bool waits = !cli_on(req->args, FLAG_NO_WAIT) && !is_switch(req);
    bool first = !req->submitted;
    submit(session, req);
    if (session->log->embedded && first) {
        rf_worker_set_acting(session->worker, waits);
        rf_worker_join(session->worker);
    }
    cli_ending ending = cli_session_run(session, is_admitted, req);
    if (ending != CLI_REACHED || rf_worker_submission(session->worker).error)
        return report_unadmitted(session, req, ending);
    if (!waits)
        return report_outcomes(req);
    ending = converge(req);
    bool prunes = ending == CLI_REACHED && req->applying && req->op == RF_OP_APPLY;
    const char *obstacle = prunes ? why_not_to_prune(session, req) : NULL;
    if (prunes && !obstacle && add_pruned(session, req))
        return see_through(session, req);
    cli_status answers = ending == CLI_BROKEN ? CLI_FAILED : report_outcomes(req);
    cli_status results = cli_wait_report(&req->wait, ending);
    if (obstacle) {
        cli_say("error: %s", obstacle);
        return CLI_FAILED;
    }
    return answers == CLI_DONE ? results : answers;
}

static const rf_value *keys_of(const request *req) {
    rf_value *keys = rf_object(req->args->arena);
    for (size_t i = 0; i < req->count; i++)
        rf_add_unsorted(req->args->arena, keys, req->items[i].key, rf_null());
    rf_sort_keys(keys);
    return keys;
}

static cli_status carry_out(cli_session *session, void *context) {
    request *req = context;
    if (req->op == RF_OP_APPLY)
        cli_warn_of_composed(req->args, session->state, keys_of(req));
    req->wait = cli_wait_new(session);
    if (rf_worker_caught_up(session->worker)) // else old events would pass for answers
        session->hooks = (rf_worker_hooks){req, on_event, on_note};
    cli_status status = see_through(session, req);
    session->hooks = (rf_worker_hooks){0};
    cli_wait_free(&req->wait);
    rf_map_free(&req->by_key);
    return status;
}

static bool seal(request *req, rf_error *err) {
    if (req->to_seal && !cli_seal_manifests(req->args, req->to_seal, err))
        return false;
    for (size_t i = 0; req->to_seal && i < req->count; i++)
        req->items[i].manifest = req->to_seal->manifests[i].json;
    return true;
}

// In the wrong folder, "paused" or "already gone" would be true only of a log that nobody uses.
static void warn_of_new_log(const request *req) {
    if (req->op != RF_OP_APPLY && cli_log_is_unmade(req->args))
        cli_say("warning: there is no log in %s, so this makes an empty one; if you meant another, "
                "pass --log",
                cli_text(req->args, FLAG_LOG));
}

static cli_status run(request *req) {
    warn_of_new_log(req);
    // Only to append, there is no need to read a journal that may be long.
    bool blind =
        cli_on(req->args, FLAG_NO_WAIT) && rf_starts(cli_text(req->args, FLAG_LOG), "kafka://");
    cli_session session = {.args = req->args, .role = CLI_WRITES, .resumes = !blind};
    if (!cli_session_open(&session))
        return cli_report(&session.error);
    bool ready = (blind || cli_session_catch_up(&session)) && seal(req, &session.error);
    cli_status status = ready ? carry_out(&session, req) : cli_report(&session.error);
    return cli_session_close(&session, status);
}

static request request_for(const cli_args *args, rf_op op, const rf_manifests *set) {
    request req = {.args = args, .op = op, .items = RF_NEW(args->arena, item, set->count)};
    req.to_seal = op == RF_OP_APPLY ? set : NULL;
    for (; req.count < set->count; req.count++)
        req.items[req.count] = (item){.key = set->manifests[req.count].key,
                                      .manifest = set->manifests[req.count].json,
                                      .phase = RF_PHASE_DONE};
    return req;
}

cli_status cli_request_manifests(const cli_args *args, rf_op op, const rf_manifests *set) {
    request req = request_for(args, op, set);
    return run(&req);
}

cli_status cli_request_apply(const cli_applying *applying) {
    request req = request_for(applying->args, RF_OP_APPLY, &applying->set);
    req.applying = applying->selector ? applying : NULL;
    return run(&req);
}

cli_status cli_request_switch(const cli_args *args, rf_op op) {
    item only = {.key = "", .manifest = "", .phase = RF_PHASE_DONE};
    return run(&(request){.args = args, .op = op, .items = &only, .count = 1});
}

static cli_status carry_out_named(cli_session *session, void *context) {
    request *req = context;
    rf_arena *arena = req->args->arena;
    cli_found found;
    rf_error err;
    if (!cli_query_run(&req->query, session->state, &found, &err))
        return cli_report(&err);
    req->items = RF_NEW(arena, item, found.count + 1);
    for (size_t i = 0; i < found.count; i++) {
        const rf_resource *resource = found.resources[i];
        if (req->op == RF_OP_APPROVE && !cli_may_need_approval(session->state, resource)) {
            cli_result("%s needs no approval", resource->key);
            continue;
        }
        req->items[req->count++] =
            (item){.key = resource->key,
                   .manifest = cli_naming_manifest(arena, resource),
                   .generation = req->op == RF_OP_APPROVE ? resource->generation : 0,
                   .phase = RF_PHASE_DONE};
    }
    cli_status missing = cli_report_missing(req->args, &found);
    cli_status status = req->count ? carry_out(session, req) : CLI_DONE;
    return status == CLI_DONE ? missing : status;
}

cli_status cli_request_named(const cli_args *args, rf_op op) {
    request req = {.args = args, .op = op};
    rf_error err;
    if (!cli_query_parse(args, &req.query, &err))
        return cli_report(&err);
    if (!req.query.named)
        return cli_misuse(args, "no resource named");
    req.query.by_name_too = op == RF_OP_APPROVE; // a hold's command gives the short kind
    warn_of_new_log(&req);
    cli_session session = {.args = args, .role = CLI_WRITES, .resumes = true};
    return cli_session_with(&session, carry_out_named, &req);
}

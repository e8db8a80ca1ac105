// The calls and requests for one Secret. The API server's own words may quote a value, so only its
// reasons are ever shown.
#include "engine/bridging/secret_work.h"

#include "engine/bridging/connection.h"
#include "engine/bridging/identity.h"
#include "engine/bridging/kinds.h"
#include "engine/bridging/objects.h"
#include "engine/spec/key_parts.h"

// More writes than this in a row mean that something, such as a webhook, keeps changing them.
enum { PROMPT_WRITES = 3, CONFLICT = 409 };

uint64_t rf_secret_version(const rf_value *secret) {
    RF_SCRATCH(scratch);
    const char *version = rf_format(&scratch, "%s %s", rf_metadata_text(secret, "uid"),
                                    rf_metadata_text(secret, "resourceVersion"));
    return secret ? rf_hash(version) | 1 : 0;
}

static const char *label_of(rf_arena *arena, const rf_secret_work *secret) {
    return rf_resource_label(arena, secret->work.bridge->catalog, secret->key);
}

static rf_kube_ref ref_of(rf_arena *arena, const rf_secret_work *secret) {
    return (rf_kube_ref){"v1", "secrets", rf_key_namespace(arena, secret->key),
                         .name = rf_key_name(secret->key)};
}

// All that the Secret's next step depends on, apart from the Secret.
static uint64_t hash_of_wishes(rf_arena *arena, const rf_secret_work *secret,
                               const rf_wanted_secret *wanted) {
    const rf_resource *own = rf_resource_find(secret->work.bridge->state, secret->key);
    const char *wishes =
        rf_format(arena, "%u %u %lld %s %s", secret->namers, secret->writers,
                  (long long)(own ? own->requested : RF_NONE),
                  wanted->writer ? wanted->writer->key : "", rf_json(arena, wanted->secret));
    return rf_hash(wishes) | 1;
}

// The writer's object shows the problem, and waits with its status for this call.
static void set_problem(rf_secret_work *secret, const char *problem) {
    RF_SCRATCH(scratch);
    rf_bridge *bridge = secret->work.bridge;
    if (secret->namers && (problem ? !rf_eq(secret->problem, problem) : secret->problem != NULL))
        rf_watched_kinds_note_state(bridge);
    rf_keep_text(&secret->problem, problem);
    if (problem)
        rf_bridge_trouble(bridge, label_of(&scratch, secret), problem);
    else
        rf_bridge_recovered(bridge, label_of(&scratch, secret));
    rf_graph_flush(bridge->graph, rf_ignore_each, NULL);
    const rf_resource *writer = rf_wanted_secret_at(&scratch, bridge, secret->key).writer;
    if (writer)
        rf_objects_wake_key(bridge, writer->key);
}

// One failure may be a race, or a restart of the API server, so only a second counts as a problem.
static void fail(rf_secret_work *secret, const char *verb, const char *reason) {
    RF_SCRATCH(scratch);
    secret->work.bridge->counts.failures++;
    if (secret->work.failures)
        set_problem(secret, rf_format(&scratch, "the bridge can't %s it: %s", verb, reason));
    secret->settled_for = 0;
    rf_work_retry(&secret->work);
}

static void on_written(rf_work *work, const rf_kube_reply *reply) {
    rf_secret_work *secret = (rf_secret_work *)work;
    secret->settled_for = 0;
    if (reply->status.fault && reply->status.code != CONFLICT)
        fail(secret, "write", reply->status.discreet);
    else if (++secret->writes > PROMPT_WRITES)
        fail(secret, "write", "something else keeps changing it");
    else
        rf_work_wake(work);
}

// The Secret may have been written by a bridge that has seen more of the journal than this one. So
// before this one changes it, it folds the journal to its end, and looks again.
static bool is_confirmed(rf_secret_work *secret) {
    if (secret->confirmed == secret->version)
        return true;
    secret->confirmed = secret->version;
    rf_worker_catch_up(secret->work.bridge->worker);
    secret->work.bridge->again = true;
    rf_work_wake(&secret->work);
    return false;
}

// Each of the next three returns whether the Secret is in step already.

static bool write_secret(rf_arena *arena, rf_secret_work *secret, const rf_wanted_secret *wanted,
                         const rf_value *found) {
    rf_error err;
    rf_kube_ref ref = ref_of(arena, secret);
    const rf_value *body =
        rf_secret_to_write(arena, secret->work.bridge, secret->key, wanted, found, &err);
    if (!body) {
        fail(secret, "unseal", err.text);
        return false;
    }
    if (rf_equal(body, found))
        return true;
    if (found && !is_confirmed(secret))
        return false;
    // The body has the resourceVersion that was read, so it can't replace another's Secret.
    const char *path =
        found ? rf_kube_object_path(arena, &ref, &err) : rf_kube_collection_path(arena, &ref, &err);
    rf_work_call(&secret->work,
                 (rf_kube_call){found ? "PUT" : "POST", path, .body = rf_json(arena, body),
                                .unparsed = true},
                 on_written);
    return false;
}

static bool delete_secret(rf_arena *arena, rf_secret_work *secret, const rf_value *found) {
    if (*rf_metadata_text(found, "deletionTimestamp"))
        return true;
    if (!is_confirmed(secret))
        return false;
    rf_value *options = rf_object(arena), *preconditions = rf_object(arena);
    rf_set(arena, preconditions, "uid", rf_at(found, "metadata.uid"));
    rf_set(arena, preconditions, "resourceVersion", rf_at(found, "metadata.resourceVersion"));
    rf_set(arena, options, "preconditions", preconditions);
    rf_kube_ref ref = ref_of(arena, secret);
    rf_work_call(&secret->work,
                 (rf_kube_call){"DELETE", rf_kube_object_path(arena, &ref, &(rf_error){0}),
                                .body = rf_json(arena, options), .unparsed = true},
                 on_written);
    return false;
}

static bool forward(rf_arena *arena, rf_secret_work *secret, const rf_value *found,
                    const char **problem) {
    rf_bridge *bridge = secret->work.bridge;
    rf_bridge_facts facts = rf_bridge_facts_of(bridge);
    rf_bridge_reads reads = {.serial = secret->serial};
    facts.reads = secret->rereading ? &reads : NULL;
    rf_bridge_step step = rf_bridge_next_for_secret(arena, &facts, rf_without_bulk(arena, found));
    secret->rereading = step.action == RF_BRIDGE_READ;
    secret->serial = step.serial;
    if (step.action == RF_BRIDGE_SUBMIT)
        rf_work_submit(&secret->work, &secret->last_request, step.key, &step.request);
    else if (secret->rereading)
        rf_work_wake_at(&secret->work, bridge->now + (facts.reads ? RF_SECOND : 0));
    else if (step.note && step.recheck)
        rf_bridge_trouble(bridge, secret->key, step.note);
    else // the journal knows nothing of this refusal, as when the key file is missing
        *problem = step.note;
    if (*problem)
        rf_work_retry(&secret->work);
    return step.action == RF_BRIDGE_IGNORE && !*problem;
}

static void act_on(rf_arena *arena, rf_secret_work *secret, const rf_value *found) {
    const rf_bridge *bridge = secret->work.bridge;
    rf_wanted_secret wanted = rf_wanted_secret_at(arena, bridge, secret->key);
    bool writes =
        wanted.secret && rf_may_write_secret(arena, bridge, &wanted, found, secret->namers);
    bool in_step = true;
    const char *problem = NULL;
    if (writes)
        in_step = write_secret(arena, secret, &wanted, found);
    else if (!wanted.writer && rf_secret_is_left_over(arena, bridge, secret->key, found))
        in_step = delete_secret(arena, secret, found);
    else if (found && secret->namers)
        in_step = forward(arena, secret, found, &problem);
    bool is_taken = wanted.secret && !writes && !wanted.only_generated &&
                    !rf_may_write_secret(arena, bridge, &wanted, found, false);
    if (is_taken)
        problem = "it exists, and refold didn't write it; delete it, or name another Secret";
    if (problem || in_step || (!writes && wanted.writer))
        set_problem(secret, problem);
    if (!in_step)
        return;
    secret->settled_for = hash_of_wishes(arena, secret, &wanted);
    secret->work.failures = secret->writes = 0;
    secret->confirmed = 0;
    if (!secret->namers && !secret->writers)
        rf_work_wake(&secret->work); // to be forgotten
}

static void on_read(rf_work *work, const rf_kube_reply *reply) {
    RF_SCRATCH(scratch);
    rf_secret_work *secret = (rf_secret_work *)work;
    rf_bridge *bridge = work->bridge;
    if (!reply->value && !rf_kube_is_absent(&reply->status, "secrets", rf_key_name(secret->key))) {
        fail(secret, "read", reply->status.fault ? reply->status.discreet : "the reply isn't JSON");
        return;
    }
    // Its data isn't kept, so a read that can't be used at once is made again.
    if (work->again || bridge->stopping || !rf_cluster_identity_is_known(bridge)) {
        rf_work_wake(work);
        return;
    }
    secret->version = rf_secret_version(reply->value);
    rf_graph_flush(bridge->graph, rf_ignore_each, NULL);
    act_on(&scratch, secret, reply->value);
}

bool rf_secret_work_run(rf_secret_work *secret) {
    RF_SCRATCH(scratch);
    rf_wanted_secret wanted = rf_wanted_secret_at(&scratch, secret->work.bridge, secret->key);
    if (rf_work_is_submitting(&secret->work))
        return true;
    if (secret->settled_for == hash_of_wishes(&scratch, secret, &wanted))
        return false;
    secret->settled_for = 0;
    rf_kube_ref ref = ref_of(&scratch, secret);
    rf_error err;
    const char *path = rf_kube_object_path(&scratch, &ref, &err);
    if (path)
        rf_work_call(&secret->work, (rf_kube_call){"GET", .path = path}, on_read);
    else if (!secret->problem)
        set_problem(secret, err.text);
    return path != NULL;
}

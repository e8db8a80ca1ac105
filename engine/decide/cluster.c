// Rules for objects in a Kubernetes cluster: the other live objects that they read, and what is
// recorded of a read, which is where readiness and connection details are worked out.
#include "engine/decide/rules.h"

#include "engine/object/churn.h"
#include "engine/object/readiness.h"
#include "engine/resolve/connection.h"
#include "engine/spec/key_parts.h"
#include "engine/spec/lineage.h"
#include "refold/secret.h"

#define WATCH_INTERVAL (5 * RF_SECOND)

static const rf_value *note_of(const rf_decider *d, const rf_observation *observation,
                               const char *name) {
    return rf_get(rf_get(rf_json_read(d->arena, observation->fields), RF_NOTES), name);
}

bool rf_only_lacks_readiness(const rf_decider *d, const rf_observation *observation) {
    return observation->presence == RF_PENDING && rf_is_cluster_kind(d->kind) &&
           note_of(d, observation, RF_NOT_READY);
}

static const rf_value *live_object(const rf_decider *d, const rf_observation *observation) {
    return observation->presence == RF_ABSENT
               ? NULL
               : rf_get(rf_json_read(d->arena, observation->fields), "manifest");
}

// Reads the source of a link, and gives NULL if it is absent. If a resource of this log owns the
// source, what is secret in that resource's record stays secret here.
static RF_RULE read_source(rf_decider *d, const rf_object_link *link, rf_identity place,
                           const rf_value **source) {
    place.id = rf_object_name_text(d->arena, link->source);
    place.key = place.locator = place.region = "";
    const rf_value *version = rf_string(d->arena, link->api_version);
    rf_task task = {.type = RF_TASK_READ,
                    .identity = place,
                    .inputs = rf_with(d->arena, NULL, "manifest.apiVersion", version)};
    const char *name =
        rf_format(d->arena, "source %s %s %s", place.config, link->api_version, place.id);
    const rf_read_result *read = NULL;
    RF_TRY(rf_read(d, name, &task, &read));
    rf_found found = read->result.found;
    found.id = place.id;
    rf_observation shown = rf_observation_for_watcher(d, &place, &found);
    const rf_object_state *own = rf_current(d->resource);
    if (own && rf_eq(own->identity.id, place.id) && rf_is_tagged_as_ours(d, &shown.owner_tags))
        shown = rf_without_secrets_of(d, d->resource, own, shown);
    *source = live_object(d, &shown);
    return RF_GO_ON;
}

// A process without credentials never gets past a read, so it takes the phase from the journal.
static rf_phase phase_on_record(const rf_decider *d) {
    const rf_hold *hold = rf_fresh_hold(d->resource);
    const rf_failure *failure = d->resource->failure;
    if (hold && hold->needs_person)
        return RF_PHASE_STUCK;
    if (hold && rf_cause_lacks_value(hold->why))
        return rf_blank(hold->subject)
                   ? rf_phase_after_failure(
                         d, &(rf_failure){.since = hold->time, .fault = RF_FAULT_UNKNOWN})
                   : RF_PHASE_WAITING;
    if (failure && failure->offset > d->resource->requested)
        return rf_phase_after_failure(d, failure);
    return d->step.phase;
}

static bool may_skip_reads(const rf_decider *d) {
    const rf_resource *resource = d->resource;
    const rf_object_state *object = rf_current(resource);
    return resource->settled && !resource->hold && !resource->failure && object &&
           object->observation.presence != RF_ABSENT && !d->local->recheck && !d->local->reads;
}

RF_RULE rf_read_references(rf_decider *d, const rf_value **live) {
    rf_object_links links = rf_object_references(d->arena, d->kind, d->spec.manifest);
    if (rf_is_object_kind(d->kind) && rf_true(rf_at(d->spec.manifest, "spec.watch")))
        d->step.read_again_in = WATCH_INTERVAL;
    if (!links.count || may_skip_reads(d))
        return RF_GO_ON;
    rf_value *sources = rf_object(d->arena);
    RF_EACH_LINK(link, links) {
        const rf_value *source = NULL;
        if (!rf_is_live_reference(d->arena, d->view, link) ||
            !rf_may_reach(d->arena, d->view, &d->spec, "", link->source.namespace))
            continue;
        if (read_source(d, link, (rf_identity){.config = "", .account = ""}, &source).stops) {
            d->step.phase = d->local->reads ? d->step.phase : phase_on_record(d);
            return RF_STOP;
        }
        rf_set(d->arena, sources, link->label, source);
    }
    *live = sources;
    return RF_GO_ON;
}

// No event tells of a change in the cluster, so a wait for a live object is polled.
rf_ruling rf_wait_for_any_references(rf_decider *d) {
    rf_wait_for_references(d, &d->wanted);
    bool is_live = rf_is_object_kind(d->kind) && !d->wanted.subject &&
                   rf_cause_lacks_value(d->wanted.why) && d->local->reads;
    return is_live ? rf_poll(d, d->resource->requested_time, RF_NEVER) : RF_STOP;
}

// Adds the connection details to `values`, and sets *why if one of them is missing.
static RF_RULE read_details(rf_decider *d, const rf_object_state *object, const rf_value *live,
                            rf_value *values, const char **why) {
    rf_object_links details = rf_object_connection_details(d->arena, d->kind, d->spec.manifest);
    const rf_identity *identity = &object->identity;
    RF_EACH_LINK(detail, details) {
        const char *id = rf_object_name_text(d->arena, detail->source);
        if (!rf_may_reach(d->arena, d->view, &d->spec, identity->config, detail->source.namespace))
            continue; // the resolver holds the resource
        const rf_value *source = live;
        if (!rf_eq(id, identity->id))
            RF_TRY(read_source(d, detail, *identity, &source));
        const rf_value *value = rf_connection_detail(d->arena, detail, source);
        if (value)
            rf_set(d->arena, values, detail->to, value);
        else if (!*why)
            *why = source ? rf_format(d->arena, "%s: %s has no %s", detail->label, id, detail->from)
                          : rf_format(d->arena, "%s: %s doesn't exist", detail->label, id);
    }
    return RF_GO_ON;
}

// The Secret in which a delegated resource's controller writes its connection details, or NULL.
static const char *published_secret(const rf_decider *d) {
    return d->kind->in_cluster ? rf_connection_key(d->arena, d->spec.manifest) : NULL;
}

// Adds that Secret's values. A controller may have none to publish, so it needn't exist.
static RF_RULE read_published(rf_decider *d, const rf_object_state *object, const rf_value *live,
                              rf_value *values) {
    const char *key = published_secret(d);
    if (!key)
        return RF_GO_ON;
    rf_object_link link = {
        .api_version = "v1",
        .source = {"", "Secret", rf_key_namespace(d->arena, key), rf_key_name(key)}};
    const rf_value *secret = NULL;
    RF_TRY(read_source(d, &link, object->identity, &secret));
    const rf_value *owner = rf_controlling_owner(secret);
    if (owner && !rf_equal(rf_get(owner, "uid"), rf_at(live, "metadata.uid")))
        return RF_GO_ON;
    RF_EACH(each, rf_get(secret, "data"))
        if (!rf_blank(rf_str(each->value)))
            rf_set_str(d->arena, values, each->key,
                       rf_sealed_from_base64(d->arena, rf_str(each->value)));
    return RF_GO_ON;
}

// The recorded details that the manifest still asks for. A value outlasts a gap in its source, so
// that the connection Secret never goes blank under its readers.
static rf_value *details_to_keep(const rf_decider *d, const rf_object_state *object) {
    const rf_value *recorded = note_of(d, &object->observation, RF_CONNECTION);
    rf_object_links details = rf_object_connection_details(d->arena, d->kind, d->spec.manifest);
    rf_value *kept = rf_edit(d->arena, published_secret(d) ? recorded : NULL);
    RF_EACH_LINK(detail, details)
        rf_set(d->arena, kept, detail->to, rf_get(recorded, detail->to));
    return kept;
}

static RF_RULE judge_readiness(rf_decider *d, const rf_object_state *object, const rf_value *live,
                               rf_observation *now, rf_value *notes) {
    rf_value *values = details_to_keep(d, object);
    const char *why = NULL;
    // For a deletion, RF_PENDING means that the object is going.
    if (now->presence == RF_READY && object->standing == RF_CURRENT && !d->resource->deleting) {
        why = rf_why_not_ready(d->arena, rf_readiness_of(d->kind, d->spec.manifest), live);
        if (!why && d->kind->in_cluster)
            why = rf_why_controller_is_awaited(d, object, live);
        if (!why)
            RF_TRY(read_published(d, object, live, values));
        if (!why)
            RF_TRY(read_details(d, object, live, values, &why));
    }
    now->presence = why ? RF_PENDING : now->presence;
    rf_set_str(d->arena, notes, RF_NOT_READY, why);
    rf_set(d->arena, notes, RF_CONNECTION, rf_count(values) ? values : NULL);
    return RF_GO_ON;
}

static const rf_value *without_churn(const rf_decider *d, const rf_value *fields) {
    rf_value *rest = rf_edit(d->arena, fields), *notes = rf_edit(d->arena, rf_get(rest, RF_NOTES));
    rf_set(d->arena, notes, RF_CHURN, NULL);
    rf_set(d->arena, rest, RF_NOTES, notes);
    rf_set(d->arena, rest, "manifest", NULL);
    return rest;
}

// The fields to record: those on record already, if all that differs is churn that may wait.
static const char *fields_to_record(const rf_decider *d, const rf_object_state *object,
                                    const rf_object_read *read, rf_value *fields, rf_value *notes) {
    const rf_value *known = rf_json_read(d->arena, object->observation.fields);
    int64_t requested = d->resource->requested_time;
    rf_churn churn =
        rf_churn_of(d->arena, rf_get(known, "manifest"), rf_get(rf_get(known, RF_NOTES), RF_CHURN),
                    rf_get(fields, "manifest"),
                    object->written > requested ? object->written : requested, read->asked);
    rf_set(d->arena, notes, RF_CHURN, churn.note);
    rf_set(d->arena, fields, RF_NOTES, rf_count(notes) ? notes : NULL);
    bool waits = churn.may_wait &&
                 read->found->observation.presence == object->observation.presence &&
                 rf_equal(without_churn(d, known), without_churn(d, fields));
    return waits ? object->observation.fields : rf_json(d->arena, fields);
}

RF_RULE rf_refine_cluster_read(rf_decider *d, const rf_object_state *object, rf_object_read *read) {
    if (read->finding != RF_FOUND_OURS || note_of(d, &read->found->observation, RF_ASSUMED))
        return RF_GO_ON;
    rf_found *found = rf_memdup(d->arena, read->found, sizeof *found);
    if (object->origin == RF_BY_WATCHING)
        found->observation = rf_observation_for_watcher(d, &object->identity, found);
    read->found = found;
    rf_value *fields = rf_edit(d->arena, rf_json_read(d->arena, found->observation.fields));
    rf_value *notes = rf_object(d->arena);
    RF_TRY(judge_readiness(d, object, rf_get(fields, "manifest"), &found->observation, notes));
    found->observation.fields = fields_to_record(d, object, read, fields, notes);
    return RF_GO_ON;
}

bool rf_is_out_of_reach(const rf_decider *d, const rf_identity *identity) {
    rf_object_name name;
    return !rf_blank(d->spec.namespace) && rf_is_cluster_kind(d->kind) &&
           rf_object_name_parse(d->arena, identity->id, &name) &&
           !rf_may_reach(d->arena, d->view, &d->spec, identity->config, name.namespace);
}

static const rf_identity *first_out_of_reach(const rf_decider *d) {
    const rf_resource *resource = d->resource;
    if (resource->intent && rf_is_out_of_reach(d, &resource->intent->identity))
        return &resource->intent->identity;
    for (const rf_object_state *object = resource->objects; object; object = object->next)
        if (rf_is_out_of_reach(d, &object->identity))
            return &object->identity;
    return NULL;
}

// The resolver has checked where the manifest points. But a ProviderConfig may be edited to use the
// worker's identity after its own kubeconfig has made an object elsewhere.
RF_RULE rf_hold_if_out_of_reach(rf_decider *d) {
    const rf_identity *identity = first_out_of_reach(d);
    if (!identity)
        return RF_GO_ON;
    rf_await(d, identity->config);
    return rf_hold_for(d, RF_CAUSE_NOT_ALLOWED,
                       "%s is outside the namespace %s, and its ProviderConfig now uses the "
                       "worker's identity; give that its kubeconfig again",
                       identity->id, d->spec.namespace);
}

// Which of the cluster's Secrets the bridge forwards, and when.
#include "engine/bridge/object.h"

#include "engine/admission/bridged.h"
#include "engine/resolve/config.h"
#include "engine/resolve/connection.h"
#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"
#include "engine/state/copies.h"
#include "refold/secret.h"

#include <string.h>

static rf_view view_of(const rf_bridge_facts *facts) {
    return (rf_view){.state = facts->state, .graph = facts->graph, .catalog = facts->catalog};
}

static bool is_driven_here(const rf_bridge_facts *facts, const rf_resource *resource) {
    const rf_cluster_copy *copy = rf_driving_copy(resource);
    return copy && rf_starts(copy->from.cluster, facts->cluster) &&
           copy->from.cluster[strlen(facts->cluster)] == '/';
}

// The claim or composite at the top of the resource's family, or else the resource itself.
static const rf_resource *top_of(rf_arena *arena, const rf_bridge_facts *facts,
                                 const rf_resource *resource) {
    rf_view view = view_of(facts);
    const rf_resource *above;
    for (int i = 0; i < RF_MOST_ANCESTORS && (above = rf_parent_of(arena, &view, resource)); i++)
        resource = above;
    return resource;
}

bool rf_bridge_drives(rf_arena *arena, const rf_bridge_facts *facts, const rf_resource *resource) {
    return rf_exists(resource) && is_driven_here(facts, top_of(arena, facts, resource));
}

typedef struct {
    rf_arena *arena;
    const char *namespace; // no Secret outside it may be named; blank for cluster scope
    rf_value *keys;
} naming;

static void add(naming *n, const rf_value *ref) {
    const char *key = rf_secret_key(n->arena, ref, n->namespace);
    if (key && !rf_has_str(n->keys, key))
        rf_push(n->arena, n->keys, rf_string(n->arena, key));
}

static void add_fields(naming *n, const rf_field *field, const rf_value *value) {
    if (field->secret_ref) {
        add(n, value);
        return;
    }
    RF_EACH(entry, field->type == RF_FIELD_MAP ? NULL : value) {
        const rf_field *inner = entry->key ? rf_field_named(field, entry->key) : field->element;
        if (inner && rf_count(entry->value))
            add_fields(n, inner, entry->value);
    }
}

static void add_named(naming *n, const rf_kind *kind, const rf_resource *resource,
                      const rf_value *spec) {
    if (!kind->local) {
        add_fields(n, &kind->for_provider, rf_get(spec, "forProvider"));
        add_fields(n, &kind->for_provider, rf_get(spec, "initProvider"));
        RF_EACH(flow, rf_get(spec, "fieldsFrom")) {
            const rf_value *from = rf_get(flow->value, "from");
            if (rf_eq(rf_type_id(n->arena, from), RF_SECRET_ID))
                add(n, from);
        }
    } else if (rf_eq(kind->id, RF_COMPOSITION_ID)) {
        RF_EACH(step, rf_get(spec, "pipeline"))
            RF_EACH(each, rf_get(step->value, "credentials"))
                add(n, rf_get(each->value, "secretRef"));
    } else if (!kind->definition) {
        const char *key = rf_config_secret_key(n->arena, resource);
        const char *own = rf_format(n->arena, RF_SECRET_ID "/%s/", rf_bytes_of(n->namespace).data);
        if (key && (rf_blank(n->namespace) || rf_starts(key, own)))
            rf_push(n->arena, n->keys, rf_string(n->arena, key));
    }
}

const rf_value *rf_bridge_named_secrets(rf_arena *arena, const rf_bridge_facts *facts,
                                        const rf_resource *resource) {
    const rf_kind *kind = rf_kind_of_key(facts->catalog, resource->key);
    naming n = {arena, .keys = rf_list(arena)};
    if (!kind || !rf_exists(resource))
        return n.keys;
    const rf_value *manifest = rf_json_read(arena, rf_newest_manifest(resource));
    n.namespace = rf_str(rf_at(manifest, "metadata.namespace"));
    add_named(&n, kind, resource, rf_get(manifest, "spec"));
    return !rf_count(n.keys) || rf_bridge_drives(arena, facts, resource) ? n.keys : rf_list(arena);
}

// Whether the Secret's values come from the log, so that the cluster's is only a copy. One that
// Crossplane wrote may have a value that no read gives, such as an access key's secret.
static bool is_made_in_log(const rf_bridged_object *o) {
    rf_query query = {.scope = rf_writers_set(o->arena, o->key)};
    size_t count = 0;
    const rf_resource **writers = rf_graph_select(o->facts->graph, o->arena, &query, &count);
    const rf_resource *writer = rf_connection_writer(writers, count, o->key);
    if (!writer)
        return rf_exists(o->resource) &&
               rf_controlling_owner(rf_json_read(o->arena, o->resource->manifest));
    const rf_value *given =
        rf_connection_data(o->arena, rf_kind_of_key(o->facts->catalog, writer->key), writer);
    RF_EACH(entry, writer->settled ? rf_get(o->object, "data") : NULL)
        if (!rf_get(given, entry->key))
            return false;
    return true;
}

static const char *why_refused(const rf_bridged_object *o, const char *key,
                               const rf_cluster_copy *copy) {
    const char *label = rf_resource_label(o->arena, o->facts->catalog, key);
    if (copy->refusal != RF_REFUSAL_SUPERSEDED)
        return rf_format(o->arena, "%s is not forwarded: %s", label, copy->reason);
    return rf_format(o->arena, "%s is not forwarded: %s; to forward it all the same, give it %s",
                     label, copy->reason, rf_next_approval(o, copy));
}

const char *rf_secret_problem(const rf_bridged_object *o, bool *names_any) {
    const char *cluster = rf_format(o->arena, "%s/v1", o->facts->cluster);
    RF_EACH(each, rf_bridge_named_secrets(o->arena, o->facts, o->resource)) {
        const char *key = rf_str(each->value);
        const rf_cluster_copy *copy = rf_copy_in(rf_resource_find(o->facts->state, key), cluster);
        *names_any = true;
        if (!o->facts->keys && !rf_exists(rf_resource_find(o->facts->state, key)))
            return rf_format(o->arena,
                             "%s can't be forwarded; give the bridge the workers' key file",
                             rf_resource_label(o->arena, o->facts->catalog, key));
        if (copy && copy->refusal)
            return why_refused(o, key, copy);
    }
    return NULL;
}

// A Secret has no generation, and no hash of it may be kept. So any new version of it is sealed,
// and compared with the log's.
rf_bridge_step rf_bridge_next_for_secret(rf_arena *arena, const rf_bridge_facts *facts,
                                         const rf_value *secret) {
    rf_bridged_object o = rf_bridged_object_of(arena, facts, secret);
    if (!o.kind || rf_blank(o.from.uid) || o.from.terminating || rf_is_written_by_refold(secret) ||
        is_made_in_log(&o))
        return rf_step_of(&o, RF_BRIDGE_IGNORE, NULL);
    bool refused = o.known && o.copy->refusal;
    if (o.known && o.from.version == o.copy->from.version &&
        !(refused && !o.copy->superseded && rf_may_retry(&o))) {
        rf_bridge_step step =
            rf_step_of(&o, RF_BRIDGE_IGNORE, refused ? why_refused(&o, o.key, o.copy) : NULL);
        step.recheck = refused;
        return step;
    }
    bool insists = refused && o.copy->superseded && o.from.approvals > o.copy->from.approvals;
    rf_bridge_step step = rf_try_request(&o, RF_OP_APPLY, insists);
    if (step.action == RF_BRIDGE_STATUS)
        return rf_step_of(&o, RF_BRIDGE_IGNORE,
                          rf_format(arena, "not forwarded: %s", step.verdict.message));
    bool unchanged = step.action == RF_BRIDGE_SUBMIT && o.drives && !refused &&
                     !rf_is_behind(o.copy, &o.from) && !rf_is_leaving(o.resource) &&
                     rf_asks_the_same(o.kind, o.resource, step.request.manifest);
    return unchanged ? rf_step_of(&o, RF_BRIDGE_IGNORE, NULL) : step;
}

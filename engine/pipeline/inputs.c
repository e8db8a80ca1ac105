// The observed state as Crossplane would show it, and the hash of all of a run's inputs.
#include "engine/pipeline/inputs.h"

#include "engine/builtin/builtin.h"
#include "engine/pipeline/blocks.h"
#include "engine/render/children.h"
#include "engine/render/secret_copies.h"
#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"
#include "engine/state/in_cluster.h"
#include "refold/status.h"

bool rf_is_legacy(const rf_kind *kind) {
    const char *scope = rf_get_str(kind->definition->spec, "scope");
    return scope ? rf_eq(scope, "LegacyCluster") : kind->scope != RF_SCOPE_NAMESPACE;
}

// Typed models of a condition require its time. The real one would run the pipeline again whenever
// a condition went away and came back, so every condition has the same.
static const rf_value *timeless(rf_arena *arena, const rf_value *conditions) {
    rf_value *all = rf_list(arena);
    RF_EACH(each, conditions)
        rf_push(arena, all,
                rf_with(arena, each->value, "lastTransitionTime",
                        rf_string(arena, "1970-01-01T00:00:00Z")));
    return rf_count(all) ? all : NULL;
}

static const rf_value *shown_status(rf_arena *arena, const rf_value *recorded) {
    static const char *const own[] = {RF_PASSED_ON,      RF_RENDERED_WITH,
                                      RF_APPROVAL_USED,  RF_CLEARED,
                                      RF_DELETION_ORDER, "requestId",
                                      "resourceRef",     "resourceRefs",
                                      "compositionRef",  "compositionRevisionRef",
                                      "warnings"};
    rf_value *status = rf_merge(arena, recorded, NULL);
    for (size_t i = 0; i < RF_COUNT(own); i++)
        rf_set(arena, status, own[i], NULL);
    rf_set(arena, status, "conditions", timeless(arena, rf_get(status, "conditions")));
    return rf_count(status) ? status : NULL;
}

const rf_value *rf_as_shown(rf_arena *arena, const rf_value *object) {
    static const char *const own[] = {RF_POLICY_PATCHES,
                                      "metadata.annotations[refold.io/rendered]"};
    for (size_t i = 0; i < RF_COUNT(own); i++)
        object = rf_at(object, own[i]) ? rf_with(arena, object, own[i], NULL) : object;
    if (rf_is_in_cluster(object))
        return rf_with(arena, object, RF_IN_CLUSTER_PATH, NULL);
    return rf_with(arena, object, "status",
                   rf_is_secret(object) ? NULL : shown_status(arena, rf_get(object, "status")));
}

// As in Crossplane, an object of the cluster is observed only once it is there.
static bool is_shown(const rf_observed *child) {
    return !rf_is_secret_copy(child->key) &&
           (!rf_is_in_cluster(child->object) || rf_at(child->object, "metadata.uid"));
}

static const rf_value *references_to_children(rf_arena *arena, const rf_parent *parent) {
    rf_value *refs = rf_list(arena);
    bool namespaced = rf_at(parent->manifest, "metadata.namespace") != NULL;
    for (size_t i = 0; i < parent->observed_count; i++) {
        if (rf_is_secret_copy(parent->observed[i].key))
            continue;
        const rf_value *names = rf_naming_part(arena, parent->observed[i].object);
        rf_value *ref = rf_merge(arena, names, rf_get(names, "metadata"));
        rf_set(arena, ref, "metadata", NULL);
        if (namespaced)
            rf_set(arena, ref, "namespace", NULL);
        rf_push(arena, refs, ref);
    }
    return refs;
}

// Synced is always true. A failed run makes it false, and that must not be a cause to run again.
static const rf_value *status_with_conditions(rf_arena *arena, const rf_parent *parent) {
    static const char synced[] =
        "{\"type\": \"Synced\", \"status\": \"True\", \"reason\": \"ReconcileSuccess\"}";
    rf_value *conditions = rf_list(arena), *ready = rf_object(arena);
    rf_set_str(arena, ready, "type", "Ready");
    rf_set_str(arena, ready, "status", parent->ready ? "True" : "False");
    rf_set_str(arena, ready, "reason", parent->ready ? "Available" : "Creating");
    rf_push(arena, conditions, rf_json_read(arena, synced));
    rf_push(arena, conditions, ready);
    RF_EACH(each, rf_get(parent->status, "conditions"))
        rf_push(arena, conditions, each->value);
    return rf_with(arena, parent->status, "conditions", conditions);
}

// The fields that Crossplane keeps in a composite's spec, or in its spec.crossplane.
static const rf_value *filled_settings(rf_arena *arena, const rf_parent *parent,
                                       const rf_value *given) {
    bool manual = rf_revision_wish_of(parent->kind, parent->manifest).manual;
    rf_value *settings = rf_edit(arena, given);
    rf_set(arena, settings, "compositionRef",
           rf_with(arena, NULL, "name", rf_at(parent->composition, "metadata.name")));
    rf_set_str(arena, settings, "compositionUpdatePolicy", manual ? "Manual" : "Automatic");
    if (parent->revision)
        rf_set(arena, settings, "compositionRevisionRef",
               rf_with(arena, NULL, "name", rf_string(arena, parent->revision)));
    if (parent->observed_count)
        rf_set(arena, settings, "resourceRefs", references_to_children(arena, parent));
    return settings;
}

static const rf_value *shown_composite(rf_arena *arena, const rf_parent *parent) {
    static const char label[] = "metadata.labels[crossplane.io/composite]";
    const char *settings = rf_is_legacy(parent->kind) ? "spec" : "spec.crossplane";
    const rf_value *object = rf_with(arena, rf_composite_as_read(arena, parent), "status",
                                     status_with_conditions(arena, parent));
    if (!rf_at(object, label))
        object = rf_with(arena, object, label, rf_at(object, "metadata.name"));
    object =
        rf_with(arena, object, settings, filled_settings(arena, parent, rf_at(object, settings)));
    if (parent->generation) {
        object = rf_with(arena, object, "metadata.generation",
                         rf_number(arena, (double)parent->generation));
        object = rf_with(arena, object, "metadata.creationTimestamp",
                         rf_string(arena, rf_time_text(arena, parent->created, false)));
    }
    return rf_as_shown(arena, object);
}

// An entry has two children while one of another kind replaces the first. The one that stays
// counts.
static const rf_value *shown_children(rf_arena *arena, const rf_parent *parent) {
    rf_value *children = rf_object(arena);
    for (size_t i = 0; i < parent->observed_count; i++) {
        const rf_observed *child = &parent->observed[i];
        const char *name = rf_entry_name_of(child);
        if (!name || !is_shown(child) ||
            (rf_get(children, name) && rf_at(child->object, "metadata.deletionTimestamp")))
            continue;
        rf_value *shown = rf_object(arena);
        const rf_value *object = rf_with_versioned_blocks(arena, parent->catalog, child->object);
        rf_set(arena, shown, "resource", rf_as_shown(arena, object));
        rf_set(arena, shown, "connectionDetails",
               rf_count(child->connection) ? child->connection : NULL);
        rf_set(arena, children, name, shown);
    }
    return rf_count(children) ? children : NULL;
}

rf_run_inputs rf_run_inputs_of(rf_arena *arena, const rf_parent *parent) {
    const rf_value *observed =
        rf_with(arena, NULL, "composite.resource", shown_composite(arena, parent));
    return (rf_run_inputs){rf_with(arena, observed, "resources", shown_children(arena, parent)),
                           rf_steps_of(arena, parent->composition),
                           rf_str(rf_at(parent->manifest, "metadata.namespace")),
                           parent->kind->definition->manifest};
}

static void add_value(rf_buf *text, const rf_value *value) {
    rf_buf_str(text, rf_sealed_meaning(text->arena, rf_json(text->arena, value)));
    rf_buf_char(text, '\n');
}

// A condition's message is left out, since a cloud may word the same failure anew at each retry.
static void add_resource(rf_buf *text, const rf_value *object) {
    rf_arena *arena = text->arena;
    rf_value *conditions = rf_list(arena);
    RF_EACH(each, rf_at(object, "status.conditions"))
        rf_push(arena, conditions, rf_with(arena, each->value, "message", NULL));
    add_value(text, rf_with(arena, object, "status.conditions", conditions));
}

static void add_required(rf_buf *text, const rf_run_inputs *inputs, rf_resource_source source,
                         const rf_value *selectors) {
    RF_EACH(each, selectors) {
        const rf_value *selector = rf_plain_selector(text->arena, inputs, each->value);
        add_value(text, selector);
        RF_EACH(found, rf_select_required(text->arena, inputs, source, selector))
            add_resource(text, found->value);
    }
}

// The composite's own connection details and custom conditions are left out: they are its last
// answer's.
const char *rf_hash_inputs(rf_arena *arena, const rf_run_inputs *inputs, rf_resource_source source,
                           const rf_value *answer) {
    RF_SCRATCH(scratch);
    rf_buf text = {.arena = &scratch};
    const rf_value *composite = rf_at(inputs->observed, "composite.resource");
    rf_buf_str(&text, inputs->definition);
    add_value(&text, inputs->steps);
    add_value(&text, rf_with_answer_conditions(&scratch, rf_get(composite, "status"), NULL));
    RF_EACH(each, rf_at(composite, "status.conditions"))
        if (!rf_is_custom_condition(rf_get_str(each->value, "type")))
            add_value(&text, each->value);
    add_value(&text, rf_with(&scratch, composite, "status", NULL));
    RF_EACH(child, rf_get(inputs->observed, "resources")) {
        add_resource(&text, rf_get(child->value, "resource"));
        add_value(&text, rf_get(child->value, "connectionDetails"));
    }
    RF_EACH(step, inputs->steps) {
        add_required(&text, inputs, source,
                     rf_get(rf_declared_requirements(&scratch, step->value), "resources"));
        RF_EACH(each, rf_credential_selectors(&scratch, step->value))
            add_value(
                &text,
                rf_get(rf_item(source.select(source.context, &scratch, each->value), 0), "data"));
    }
    RF_EACH(step, rf_get(answer, "steps"))
        add_required(&text, inputs, source, rf_get(step->value, "required"));
    return rf_format(arena, "%.32s", rf_sha256_hex(&scratch, (rf_bytes){text.data, text.size}));
}

const char *rf_pipeline_inputs(rf_arena *arena, const rf_parent *parent, rf_resource_source source,
                               const rf_value *answer) {
    RF_SCRATCH(scratch);
    rf_run_inputs inputs = rf_run_inputs_of(&scratch, parent);
    return rf_hash_inputs(arena, &inputs, source, answer);
}

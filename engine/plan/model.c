// A model of the cloud as it would be after the plan's writes. A value that only the cloud can
// choose, such as an id, is a placeholder. Placeholders are letters and digits, so that they stay
// valid inside a key, a policy or a DNS name.
#include "engine/plan/planner.h"

#include "engine/object/references.h"
#include "engine/patch/templates.h"
#include "engine/patch/transform.h"
#include "engine/resolve/family.h"
#include "engine/spec/label.h"
#include "engine/worker/common/copy.h"
#include "refold/secret.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN RF_UNKNOWN_VALUE
#define AT_PROVIDER "status.atProvider."
#define EXTERNAL_NAME "metadata.annotations[crossplane.io/external-name]"
// Starts a key of `consumed` that stands for a condition's type, and not for a path.
#define CONDITION "condition "

static const char *placeholder(rf_plan *plan, const rf_resource *resource) {
    rf_arena *arena = &plan->arena;
    rf_push(arena, plan->unknowns,
            rf_string(arena, rf_distinct_label(arena, plan->view.catalog, plan->view.state,
                                               resource->key)));
    return rf_format(arena, UNKNOWN "%zuz", rf_count(plan->unknowns) - 1);
}

static bool is_unknown(const char *text) {
    return text && strstr(text, UNKNOWN);
}

const char *rf_model_readable(rf_plan *plan, const char *text) {
    rf_buf out = {.arena = &plan->arena};
    text = rf_redacted(&plan->arena, text);
    while (text && *text) {
        char *end = NULL;
        const rf_value *label =
            rf_starts(text, UNKNOWN)
                ? rf_item(plan->unknowns, strtoul(text + strlen(UNKNOWN), &end, 10))
                : NULL;
        if (label && *end == 'z') {
            rf_buf_format(&out, "(known after %s)", rf_str(label));
            text = end + 1;
        } else {
            rf_buf_char(&out, *text++);
        }
    }
    return rf_buf_text(&out);
}

static void note_consumed(rf_plan *plan, const rf_kind *kind, const char *path, bool by_reference) {
    rf_arena *arena = &plan->arena;
    const rf_value *known = kind && path ? rf_get(rf_get(plan->consumed, kind->id), path) : NULL;
    if (!kind || !path || rf_true(known) || (known && !by_reference))
        return;
    rf_value *paths = rf_edit(arena, rf_get(plan->consumed, kind->id));
    rf_set(arena, paths, rf_strdup(arena, path), rf_bool(by_reference));
    rf_set(arena, plan->consumed, kind->id, paths);
}

static void note_read(rf_plan *plan, const rf_kind *kind, const char *path) {
    if (kind && kind->in_cluster)
        note_consumed(plan, kind, path, false);
    else if (rf_starts(path, AT_PROVIDER))
        note_consumed(plan, kind, path + strlen(AT_PROVIDER), false);
}

static void note_site(rf_plan *plan, rf_arena *arena, const rf_site *site) {
    const char *path = site->field->reference->path;
    if (site->target && site->target->in_cluster)
        path = path ? rf_format(arena, AT_PROVIDER "%s", path) : EXTERNAL_NAME;
    note_consumed(plan, site->target, path, true);
}

static void learn_template(rf_plan *plan, rf_arena *arena, const rf_value *template) {
    const rf_kind *kind =
        rf_kind_of_manifest(plan->view.catalog, rf_str(rf_at(template, "base.apiVersion")),
                            rf_str(rf_at(template, "base.kind")));
    RF_EACH(patch, rf_get(template, "patches"))
        RF_EACH(path,
                rf_reads_resource(patch->value) ? rf_patch_sources(arena, patch->value) : NULL)
            note_read(plan, kind, rf_str(path->value));
    RF_EACH(detail, rf_get(template, "connectionDetails"))
        note_read(plan, kind, rf_get_str(detail->value, "fromFieldPath"));
    RF_EACH(check, rf_get(template, "readinessChecks")) {
        const char *type = rf_str(rf_at(check->value, "matchCondition.type"));
        note_read(plan, kind,
                  type ? rf_format(arena, CONDITION "%s", type)
                       : rf_get_str(check->value, "fieldPath"));
    }
}

static void learn_composition(rf_plan *plan, rf_arena *arena, const rf_value *composition) {
    rf_error unused; // admission has validated the Composition
    RF_EACH(template, rf_templates_of(arena, composition, &unused))
        learn_template(plan, arena, template->value);
}

void rf_model_learn(rf_plan *plan, const rf_resource *resource) {
    const rf_catalog *catalog = plan->view.catalog;
    const rf_kind *kind = rf_kind_of_key(catalog, resource->key);
    if (!kind || !rf_exists(resource))
        return;
    RF_SCRATCH(scratch);
    rf_spec spec = rf_spec_read(&scratch, kind,
                                rf_blank(resource->next_manifest) ? resource->manifest
                                                                  : resource->next_manifest);
    if (rf_eq(kind->id, RF_COMPOSITION_ID))
        learn_composition(plan, &scratch, spec.manifest);
    for (const rf_revision *each = resource->revisions; each; each = each->older)
        learn_composition(plan, &scratch, rf_json_read(&scratch, each->manifest));
    // A function doesn't say what it reads, but most pass a child's ARN on.
    const rf_resource *parent = rf_parent_of(&scratch, &plan->view, resource);
    if (parent && parent->answer && rf_eq(kind->cloud, "aws"))
        note_consumed(plan, kind, "arn", true);
    const rf_value *fields = rf_with_initial(&scratch, spec.for_provider, spec.init_provider);
    for (const rf_site *site = rf_sites(&scratch, catalog, &spec, fields); site; site = site->next)
        note_site(plan, &scratch, site);
    RF_EACH(flow, spec.flows) {
        const char *key = NULL, *path = rf_get_str(flow->value, "fieldPath");
        rf_query query = rf_flow_query(&scratch, catalog, &spec, flow->value, &key);
        note_read(plan, rf_kind_of_key(catalog, query.scope), path);
    }
    rf_object_links links = rf_object_references(&scratch, kind, spec.manifest);
    RF_EACH_LINK(link, links)
        note_read(plan, rf_kind_of_manifest(catalog, link->api_version, link->source.kind),
                  link->from);
}

static const char *place_of(rf_arena *arena, const rf_kind *kind, const rf_identity *identity) {
    bool by_id =
        !rf_blank(identity->id) && (kind->naming == RF_NAMED_BY_CLOUD || rf_blank(identity->key));
    if (by_id)
        return rf_format(arena, "%s %s %s %s", kind->object_type, identity->account,
                         identity->region, identity->id);
    return rf_strdup(arena, rf_blank(identity->key) ? "" : identity->key);
}

bool rf_model_has(rf_plan *plan, const rf_kind *kind, const rf_identity *identity) {
    RF_SCRATCH(scratch);
    return rf_map_get(&plan->objects, place_of(&scratch, kind, identity)) != NULL;
}

const char *rf_model_users(rf_plan *plan, rf_arena *arena, const char *users) {
    rf_value *left = rf_list(arena);
    RF_EACH(user, rf_json_read(arena, users)) {
        const char *id = rf_get_str(user->value, "id");
        if (!id || !rf_map_get(&plan->written, id))
            rf_push(arena, left, user->value);
    }
    return rf_json(arena, left);
}

static const rf_value *known_part(rf_arena *arena, const rf_value *values) {
    if (!rf_is(values, RF_OBJECT))
        return values;
    rf_value *known = rf_object(arena);
    RF_EACH(each, values)
        if (!is_unknown(rf_json(arena, each->value)))
            rf_set(arena, known, each->key, each->value);
    return known;
}

const rf_found *rf_model_read(rf_plan *plan, rf_arena *arena, rf_task *task) {
    static const rf_found absent = {.observation.presence = RF_ABSENT};
    const rf_identity *identity = &task->identity;
    const rf_found *found = rf_map_get(&plan->objects, place_of(arena, task->kind, identity));
    if (found)
        return found;
    if (is_unknown(identity->id) || is_unknown(identity->locator) ||
        is_unknown(identity->account) || is_unknown(identity->region))
        return &absent;
    task->inputs = known_part(arena, task->inputs);
    return NULL;
}

rf_result rf_model_recall(const rf_resource *resource, const rf_task *task) {
    const rf_object_state *object = resource->objects;
    rf_result result = {.account = object ? object->identity.account : "unknown",
                        .found.observation.presence = RF_ABSENT};
    for (; object; object = object->next)
        if (rf_eq(object->identity.id, task->identity.id))
            result.found.observation = object->observation;
    return result;
}

static const rf_value *updated(rf_arena *arena, const rf_task *task) {
    rf_value *fields = rf_edit(arena, task->observed);
    RF_EACH(change, task->changes) {
        const rf_field *field = rf_field_named(&task->kind->for_provider, change->key);
        const rf_value *value = rf_get(change->value, "to");
        if (field->meaning == RF_MEANS_TAGS) {
            rf_value *tags = rf_merge(arena, rf_get(fields, change->key), value);
            RF_EACH(key, rf_get(change->value, "remove"))
                rf_set(arena, tags, rf_str(key->value), NULL);
            value = tags;
        }
        if (!field->write_only)
            rf_set(arena, fields, change->key, value);
    }
    return fields;
}

// Whether a field keeps its value through an update. The kinds don't say which computed fields an
// update changes, so any that isn't listed here becomes unknown.
static bool outlasts_update(const rf_task *task, const char *path) {
    static const char *const lasting[] = {"id",        "arn",        "name",         "email",
                                          "uniqueId",  "ownerId",    "privateIp",    "privateDns",
                                          "invokeArn", "registryId", "repositoryUrl"};
    for (size_t i = 0; i < RF_COUNT(lasting); i++)
        if (rf_eq(path, lasting[i]))
            return true;
    const rf_field *field = rf_top_field(task->kind, path);
    if (field && !field->write_only && (field->immutable || field->update))
        return true;
    return rf_eq(task->call, "tags") != rf_starts(path, "tagsAll");
}

// A plan takes an object in a cluster to become ready, with all of its connection details.
static const rf_value *as_if_ready(rf_plan *plan, rf_arena *arena, const rf_resource *resource,
                                   const rf_task *task, const rf_value *fields) {
    const rf_value *manifest = rf_json_read(arena, resource->manifest);
    rf_value *notes = rf_object(arena), *all = rf_edit(arena, fields);
    rf_value *values = rf_edit(arena, rf_get(rf_get(fields, RF_NOTES), RF_CONNECTION));
    rf_object_links details = rf_object_connection_details(arena, task->kind, manifest);
    RF_EACH_LINK(detail, details)
        if (!rf_get(values, detail->to))
            rf_set_str(arena, values, detail->to, placeholder(plan, resource));
    rf_set(arena, notes, RF_CONNECTION, values);
    rf_set(arena, notes, RF_ASSUMED, rf_bool(true));
    rf_set(arena, all, RF_NOTES, notes);
    rf_set(arena, all, "manifest",
           rf_merge(arena, rf_get(fields, "manifest"), rf_get(task->inputs, "manifest")));
    return all;
}

static void add_true_condition(rf_arena *arena, rf_value *conditions, const char *type) {
    rf_value *condition = rf_object(arena);
    rf_set_str(arena, condition, "type", type);
    rf_set_str(arena, condition, "status", "True");
    rf_push(arena, conditions, condition);
}

// A new plain object, with whatever others will read of it once its controller has been at work.
static const rf_value *with_status(rf_plan *plan, rf_arena *arena, const rf_resource *resource,
                                   const rf_kind *kind, const rf_value *object) {
    rf_value *conditions = rf_list(arena);
    add_true_condition(arena, conditions, "Ready");
    RF_EACH(path, rf_get(plan->consumed, kind->id)) {
        if (rf_starts(path->key, CONDITION))
            add_true_condition(arena, conditions, path->key + strlen(CONDITION));
        else if (rf_path_valid(path->key) && !rf_at(object, path->key))
            object =
                rf_with(arena, object, path->key, rf_string(arena, placeholder(plan, resource)));
    }
    return rf_with(arena, object, "status.conditions", conditions);
}

static const char *fields_after(rf_plan *plan, rf_arena *arena, const rf_resource *resource,
                                const rf_task *task) {
    bool creates = task->type == RF_TASK_CREATE;
    const rf_value *fields = creates ? task->inputs : updated(arena, task);
    bool is_plain = task->kind->in_cluster;
    if (is_plain && creates)
        fields =
            rf_with(arena, fields, "manifest",
                    with_status(plan, arena, resource, task->kind, rf_get(fields, "manifest")));
    RF_EACH(path, is_plain ? NULL : rf_get(plan->consumed, task->kind->id)) {
        bool unknown = creates ? !rf_at(fields, path->key)
                               : !rf_true(path->value) && !outlasts_update(task, path->key);
        if (unknown && rf_path_valid(path->key))
            fields =
                rf_with(arena, fields, path->key, rf_string(arena, placeholder(plan, resource)));
    }
    RF_EACH(path, creates ? task->kind->connection : NULL)
        if (!rf_at(fields, rf_str(path->value)) && !rf_top_field(task->kind, rf_str(path->value)))
            fields = rf_with(arena, fields, rf_str(path->value),
                             rf_string(arena, placeholder(plan, resource)));
    if (rf_is_cluster_kind(task->kind))
        fields = as_if_ready(plan, arena, resource, task, fields);
    return rf_json(arena, fields);
}

const char *rf_model_write(rf_plan *plan, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_task task = rf_write_task(&scratch, &plan->view, resource);
    const rf_object_state *object = rf_object_find(resource, resource->intent->object);
    bool creates = task.type == RF_TASK_CREATE;
    rf_found found = {task.identity.id, task.identity.locator, {.presence = RF_READY}};
    if (creates && rf_blank(found.id))
        found.id = placeholder(plan, resource);
    if (!creates)
        found.observation = object->observation;
    if (creates || task.type == RF_TASK_UPDATE)
        found.observation.fields = fields_after(plan, &scratch, resource, &task);
    if (rf_is_cluster_kind(task.kind))
        found.observation.presence = RF_READY;
    if (task.kind->tagging != RF_TAGS_NEVER && (creates || rf_eq(task.call, "tags")))
        found.observation.owner_tags = task.owner_tags;
    if (task.type == RF_TASK_ORPHAN)
        found.observation.owner_tags = (rf_owner_tags){0};
    if (task.type == RF_TASK_DELETE)
        found.observation = (rf_observation){.presence = RF_ABSENT};

    rf_found *kept = RF_NEW(&plan->arena, rf_found, 1);
    *kept = rf_result_copy(&plan->arena, &(rf_result){.found = found}).found;
    task.identity.id = kept->id;
    rf_map_put(&plan->written, kept->id, kept);
    // In a list of an object's users, the cloud shows an attachment as the role or the policy that
    // the attachment names. So a deletion marks its inputs as written too, which removes them from
    // those lists.
    RF_EACH(input, task.type == RF_TASK_DELETE ? task.inputs : NULL)
        if (rf_str(input->value))
            rf_map_put(&plan->written, rf_strdup(&plan->arena, rf_str(input->value)), kept);
    rf_map_put(&plan->objects, place_of(&plan->arena, task.kind, &task.identity), kept);
    if (!rf_blank(task.identity.key))
        rf_map_put(&plan->objects, rf_strdup(&plan->arena, task.identity.key), kept);
    return kept->id;
}

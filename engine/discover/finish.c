// Decides which of the objects that were read get a manifest, and puts the manifests together.
#include "engine/discover/surveyor.h"

#include "engine/spec/spec.h"
#include "refold/manifest.h"
#include "refold/tag_limit.h"
#include "refold/whole_match.h"

#include <stdlib.h>
#include <string.h>

#define EXTERNAL_NAME "metadata.annotations[crossplane.io/external-name]"

static bool is_stock(rf_survey *survey, rf_sighting *object);

static bool passes(rf_survey *survey, rf_sighting *object, const rf_value *tests) {
    const rf_discovery *rules = &object->subject->rules;
    RF_SCRATCH(scratch);
    RF_EACH(test, tests) {
        const rf_value *value = rf_value_in(survey, object, test->key);
        const rf_field *field = rf_field_named(&rules->kind->for_provider, test->key);
        if (rf_eq(rf_str(test->value), RF_REFERS_TO_STOCK)) {
            rf_sighting *target = rf_referent(survey, object, field, value);
            if (!target || !is_stock(survey, target))
                return false;
        } else if (!rf_whole_match(&scratch, rf_str(test->value), rf_text_of(&scratch, value))) {
            return false;
        }
    }
    return true;
}

static bool is_stock(rf_survey *survey, rf_sighting *object) {
    RF_EACH(tests, object->stated ? NULL : object->subject->rules.stock_if)
        if (passes(survey, object, tests->value))
            return true;
    return object->stock;
}

// An object from a state wasn't listed under its parent, but refers to it.
static rf_sighting *parent_of(rf_survey *survey, rf_sighting *object) {
    const rf_discovery *rules = &object->subject->rules;
    RF_EACH(input, object->parent ? NULL : rules->from_parent) {
        const rf_field *field = rf_field_named(&rules->kind->for_provider, input->key);
        if (field && field->reference)
            return rf_referent(survey, object, field, rf_value_in(survey, object, input->key));
    }
    return object->parent;
}

// An object without tags can't show its owner, so it counts as its parent's.
static const char *other_log_of(rf_survey *survey, rf_sighting *object) {
    if (object->other_log || object->subject->rules.kind->tagging != RF_TAGS_NEVER)
        return object->other_log;
    rf_sighting *parent = parent_of(survey, object);
    return parent ? other_log_of(survey, parent) : NULL;
}

static const char *api_version(rf_arena *arena, const rf_kind *kind, const char *namespace) {
    if (namespace)
        return rf_format(arena, "%s/v1beta1", strchr(kind->namespaced_id, '.') + 1);
    return rf_format(arena, "%s/%s", kind->group,
                     rf_str(rf_item(kind->versions, rf_count(kind->versions) - 1)));
}

static const rf_value *manifest_of(const rf_survey *survey, rf_arena *arena,
                                   const rf_sighting *object) {
    const rf_kind *kind = object->subject->rules.kind;
    rf_value *top = rf_object(arena), *metadata = rf_object(arena), *spec = rf_object(arena);
    rf_set_str(arena, metadata, "name", object->name ? object->name : "unnamed");
    rf_set_str(arena, metadata, "namespace", survey->terms.namespace);
    rf_set(arena, spec, "forProvider", object->for_provider);
    if (object->only_observed)
        rf_set(arena, spec, "managementPolicies", rf_json_read(arena, "[\"Observe\"]"));
    rf_set_str(arena, top, "apiVersion", api_version(arena, kind, survey->terms.namespace));
    rf_set_str(arena, top, "kind", kind->name);
    rf_set(arena, top, "metadata", metadata);
    rf_set(arena, top, "spec", spec);
    if (kind->naming == RF_NAMED_BY_KEY && !rf_get(object->inputs, RF_NAME_INPUT))
        return top;
    return rf_with(arena, top, EXTERNAL_NAME, rf_string(arena, object->identity.id));
}

// What `validate` would say first, or NULL.
static const char *problem_of(rf_survey *survey, const rf_sighting *object) {
    RF_SCRATCH(scratch);
    rf_manifests set = {.arena = &scratch, .catalog = survey->terms.catalog};
    const char *json = rf_json(&scratch, manifest_of(survey, &scratch, object));
    if (rf_manifests_read(&set, "", rf_bytes_of(json)))
        return NULL;
    return rf_strdup(survey->arena, rf_str(rf_item(rf_without_lines(&scratch, set.problems), 0)));
}

// A cloud may show fields together that a manifest may not give together. Without one of them, the
// manifest still matches the object.
static void drop_refused_fields(rf_survey *survey, rf_sighting *object) {
    const rf_kind *kind = object->subject->rules.kind;
    const char *path = NULL;
    rf_error err;
    while (!rf_kind_check(kind, object->for_provider, &path, &err) && path) {
        const rf_field *field = rf_top_field(kind, path);
        if (!field || field->required || rf_has_str(kind->key, field->name) ||
            !rf_get(object->for_provider, field->name))
            return;
        object->for_provider = rf_with(survey->arena, object->for_provider, field->name, NULL);
        rf_remark(survey, survey->notes, rf_object_words(survey, object),
                  "%s is left out and stays as it is, since a manifest would be refused (%s)",
                  field->name, err.text);
    }
}

// If no read shows what a whole manifest needs, such as a layer's code, the object is observed,
// so that others can still refer to it.
static void draft(rf_survey *survey, rf_sighting *object) {
    object->for_provider = rf_fields_worth_stating(survey, object);
    drop_refused_fields(survey, object);
    const char *problem = problem_of(survey, object), *words = rf_object_words(survey, object);
    if (!problem)
        return;
    object->only_observed = true;
    if (!problem_of(survey, object)) {
        rf_remark(
            survey, survey->notes, words,
            "only observed, until you complete the manifest and remove managementPolicies (%s)",
            problem);
        return;
    }
    rf_remark(survey, survey->failures, words, "left out, since a manifest would be refused (%s)",
              problem);
    object->for_provider = NULL;
}

// Two managers would undo each other's writes.
static void note_other_manager(rf_survey *survey, rf_sighting *object) {
    const char *field = rf_tags_field(object->subject->rules.kind);
    const rf_value *tags = field ? rf_get(object->fields, field) : NULL;
    const char *manager = rf_get(tags, "aws:cloudformation:stack-id") ? "CloudFormation"
                          : rf_get(tags, RF_TAG_KIND)                 ? "Crossplane"
                                                                      : NULL;
    if (manager)
        rf_remark(survey, survey->notes, rf_object_words(survey, object),
                  "tagged by %s, so have it let go before you adopt", manager);
}

static bool is_unmanaged(rf_survey *survey, rf_sighting *object) {
    if (is_stock(survey, object))
        return false;
    const char *other_log = other_log_of(survey, object);
    if (other_log) {
        rf_remark(survey, survey->notes, rf_object_words(survey, object),
                  "left out, since they belong to another refold log, %s", other_log);
        return false;
    }
    const rf_sighting *cover = rf_cover_of(survey, object);
    survey->held += cover && cover->resource;
    return !cover;
}

// The objects that have a name, by their resources' keys.
static const rf_value *sorted_objects(rf_survey *survey, rf_map *by_key) {
    rf_value *keys = rf_object(survey->arena);
    for (const rf_subject *subject = survey->subjects; subject; subject = subject->next) {
        const rf_kind *kind = subject->rules.kind;
        for (rf_sighting *each = subject->first; each; each = each->next) {
            if (!each->name)
                continue;
            const char *key =
                rf_format(survey->arena, "%s %s %s", kind->group, kind->name, each->name);
            rf_add_unsorted(survey->arena, keys, key, rf_null());
            rf_map_put(by_key, key, each);
        }
    }
    (void)rf_sort_keys(keys);
    return keys;
}

// Such as "SecurityGroupIngressRule sgr-1a2b (tcp, 22, 22, 10.0.0.0/8)".
static const char *addition_words(rf_survey *survey, rf_sighting *object) {
    const rf_discovery *rules = &object->subject->rules;
    rf_buf key = {.arena = survey->arena};
    RF_EACH(input, rules->kind->key) {
        const rf_value *value = rf_value_in(survey, object, rf_str(input->value));
        if (!rf_is_zero(value) && rf_num(value) >= 0 &&
            !rf_get(rules->from_parent, rf_str(input->value)))
            rf_buf_format(&key, "%s%s", key.size ? ", " : "",
                          rf_true(value) ? rf_str(input->value) : rf_text_of(survey->arena, value));
    }
    if (rules->kind->naming == RF_NAMED_BY_CLOUD)
        return rf_format(survey->arena, "%s (%s)", rf_object_words(survey, object),
                         rf_buf_text(&key));
    return rf_format(survey->arena, "%s%s%s", rules->kind->name, key.size ? " " : "",
                     rf_buf_text(&key));
}

static void add_addition(rf_survey *survey, rf_value *additions, rf_sighting *object) {
    const char *key = object->parent->resource->key;
    rf_value *words = (rf_value *)rf_get(additions, key); // made here
    if (!words) {
        words = rf_list(survey->arena);
        rf_set(survey->arena, additions, rf_strdup(survey->arena, key), words);
    }
    rf_push(survey->arena, words, rf_string(survey->arena, addition_words(survey, object)));
}

rf_findings rf_survey_finish(rf_survey *survey) {
    rf_arena *arena = survey->arena;
    rf_value *additions = rf_object(arena);
    for (const rf_subject *subject = survey->subjects; subject; subject = subject->next) {
        for (rf_sighting *each = subject->wanted ? subject->first : NULL; each; each = each->next) {
            if (each->seen_as != RF_SEEN_FREE || !is_unmanaged(survey, each))
                continue;
            if (survey->terms.parents) {
                add_addition(survey, additions, each);
            } else {
                note_other_manager(survey, each);
                draft(survey, each);
            }
        }
    }
    RF_EACH(words, additions)
        qsort(words->value->entries, words->value->count, sizeof(rf_entry), rf_by_value);
    rf_name_objects(survey);
    rf_value *manifests = rf_list(arena);
    rf_map by_key = {0};
    RF_EACH(key, sorted_objects(survey, &by_key)) {
        rf_sighting *object = rf_map_get(&by_key, key->key);
        rf_link_object(survey, object);
        rf_push(arena, manifests, manifest_of(survey, arena, object));
    }
    rf_map_free(&by_key);
    return (rf_findings){manifests, rf_remark_lines(arena, survey->notes),
                         rf_remark_lines(arena, survey->failures), survey->held, additions};
}

// The form `parts`: an update for an API that takes one change in each call, as GKE does.
//
//     parts:
//       - {of: [nodeConfig.labels], send: {labels.labels: config.labels}}
//
// The fields are first mapped to the shape of an item. The first part that differs then copies
// values from there into its request.
#include "adapters/cloud/forms/selection.h"
#include "adapters/cloud/forms/write_forms.h"
#include "refold/meaning.h"

#include <string.h>

typedef struct {
    const rf_value *of; // paths in the inputs
    rf_selection when;  // tests the item
    rf_call_spec request;
    const char *into;
    const rf_value *send; // {PATH in the request: path in the item's shape}
    bool keep;            // the API resets what it isn't sent, so the item's values fill the gaps
} part;

struct rf_parts {
    RF_ARRAY(part) all;
};

static const rf_field *field_at(rf_arena *arena, const rf_kind *kind, const char *path) {
    const rf_field *field = &kind->for_provider;
    for (char *rest = rf_strdup(arena, path); rest && field;)
        field = rf_field_named(field, strsep(&rest, "."));
    return field;
}

static part parse_part(rf_section *keys) {
    rf_section_require(keys, "of");
    rf_section_require(keys, "send");
    part parsed = {.of = rf_key_paths(keys, "of"),
                   .when = rf_selection_parse(keys),
                   .request = rf_key_call(keys, "call"),
                   .into = rf_key_path(keys, "into"),
                   .send = rf_key_sources(keys, "send"),
                   .keep = rf_key_flag(keys, "keep")};
    RF_EACH(path, parsed.of)
        rf_section_insist(keys,
                          field_at(keys->reader->arena, keys->reader->kind, rf_str(path->value)),
                          "of", "the kind has no field %s", rf_str(path->value));
    return parsed;
}

const rf_parts *rf_parts_parse(rf_section *step) {
    rf_parts *form = RF_NEW(step->reader->arena, rf_parts, 1);
    RF_KEY_ARRAY(form->all, part, step, "parts", RF_LIST, parse_part);
    return form->all.count ? form : NULL;
}

static rf_call_spec request_of(const rf_write_step *step, const part *each) {
    return (rf_call_spec){each->request.call ? each->request.call : step->request.call,
                          each->request.with ? each->request.with : step->request.with,
                          each->request.where};
}

static const char *place_of(rf_arena *arena, const rf_write_step *step, const part *each,
                            const char *path) {
    const char *into = each->into ? each->into : step->into;
    return into ? rf_format(arena, "%s.%s", into, path) : path;
}

void rf_parts_check(rf_table_checker *checker, const rf_write_step *step) {
    if (!step->parts)
        return;
    RF_EACH_OF(each, step->parts->all) {
        rf_call_spec request = request_of(step, each);
        rf_check_request(checker, &request);
        RF_EACH(value, each->send)
            rf_check_path(checker, request.where, request.call, RF_API_REQUEST,
                          place_of(checker->scratch, step, each, value->key));
    }
}

// Adds the paths at which the object lacks a wanted value. A block that differs only in being there
// counts as one path.
static void find_differences(rf_arena *arena, const rf_field *field, const char *path,
                             const rf_value *want, const rf_value *have, rf_value *paths) {
    if (!field || field->local || field->write_only || rf_satisfies(arena, field, want, have))
        return;
    size_t before = rf_count(paths);
    RF_EACH(member, field->type == RF_FIELD_OBJECT && rf_is(want, RF_OBJECT) ? want : NULL)
        find_differences(arena, rf_field_named(field, member->key),
                         rf_format(arena, "%s.%s", path, member->key), member->value,
                         rf_get(have, member->key), paths);
    if (rf_count(paths) == before)
        rf_push(arena, paths, rf_string(arena, path));
}

static bool covers(const part *each, const char *path) {
    RF_EACH(own, each->of) {
        size_t length = strlen(rf_str(own->value));
        if (rf_starts(path, rf_str(own->value)) && (!path[length] || path[length] == '.'))
            return true;
    }
    return false;
}

static const part *part_for(rf_operation *op, const rf_parts *form, const char *path) {
    RF_EACH_OF(each, form->all)
        if (covers(each, path) && rf_count(rf_select(op, &each->when, rf_op_var(op, "item"))))
            return each;
    return NULL;
}

static rf_value *params_of(rf_operation *op, const rf_write_step *step, const part *each,
                           const rf_value *goals) {
    rf_arena *arena = op->arena;
    rf_call_spec request = request_of(step, each);
    rf_value *params = rf_op_with(op, &request);
    const rf_value *all = rf_op_send_fields(op, rf_object(arena), goals, RF_IN_UPDATE, step->name);
    RF_EACH(entry, params ? each->send : NULL) {
        const rf_value *value = rf_op_pick(op, all, rf_str(entry->value));
        const rf_value *now = rf_op_pick(op, rf_op_var(op, "item"), rf_str(entry->value));
        if (each->keep && (!value || rf_is(value, RF_OBJECT)))
            value = value ? rf_merge(arena, now, value) : now;
        rf_set_at(arena, params, place_of(arena, step, each, entry->key), value);
    }
    return params;
}

bool rf_parts_choose(rf_operation *op, const rf_write_step *step, const rf_value *shown,
                     rf_part_to_send *next) {
    rf_arena *arena = op->arena;
    rf_value *goals = rf_edit(arena, op->task->inputs), *paths = rf_list(arena);
    RF_EACH(change, op->task->changes) {
        const rf_value *goal = rf_get(change->value, "to");
        rf_set(arena, goals, change->key, goal);
        find_differences(arena, rf_field_named(&op->kind->for_provider, change->key), change->key,
                         goal, rf_get(shown, change->key), paths);
    }
    const part *first = NULL;
    *next = (rf_part_to_send){.last = true};
    RF_EACH(path, paths) {
        const part *each = part_for(op, step->parts, rf_str(path->value));
        if (!each)
            return rf_op_refuse(op, RF_FAULT_INVALID,
                                "%s can't be changed in an existing %s; undo the edit, or make a "
                                "new one under another name",
                                rf_str(path->value), op->kind->name);
        next->last &= !first || first == each;
        first = !first || each < first ? each : first;
    }
    if (!first)
        return true;
    next->call = request_of(step, first).call;
    next->params = params_of(op, step, first, goals);
    return next->params != NULL;
}

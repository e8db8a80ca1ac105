// Gathers the kinds that manifests use and the fields that they set, and asks for their
// permissions.
#include "engine/runtime/needs.h"

#include "engine/builtin/builtin.h"
#include "engine/catalog/cluster_kinds.h"
#include "engine/patch/templates.h"
#include "engine/spec/lineage.h"
#include "engine/spec/spec.h"
#include "refold/cloud.h"
#include "refold/cluster_object.h"

#include <string.h>

typedef struct {
    const rf_kind *kind;
    bool read_only;
    rf_value *fields;
} kind_in_use;

static void note(rf_arena *arena, rf_value **set, const char *name) {
    *set = *set ? *set : rf_object(arena);
    if (!rf_get(*set, name))
        rf_set(arena, *set, rf_strdup(arena, name), rf_bool(true));
}

// A reference or a selector sets the field that it is named after: `subnetIdRefs` sets `subnetIds`.
static void note_field(rf_arena *arena, rf_value *fields, const char *name) {
    static const char *const endings[][2] = {
        {"Ref", ""}, {"Selector", ""}, {"Refs", "s"}, {"Selector", "s"}};
    RF_SCRATCH(scratch);
    note(arena, &fields, name);
    for (size_t i = 0; i < RF_COUNT(endings); i++)
        if (rf_ends(name, endings[i][0]))
            note(arena, &fields,
                 rf_format(&scratch, "%.*s%s", (int)(strlen(name) - strlen(endings[i][0])), name,
                           endings[i][1]));
}

// Notes the members, at any depth, that ask for something.
static void note_members(rf_arena *arena, rf_value *fields, const rf_value *value) {
    RF_EACH(member, value) {
        bool is_empty_selector =
            rf_is(member->value, RF_OBJECT) && rf_ends(member->key, "Selector");
        if (member->key && (!rf_is_zero(member->value) || is_empty_selector))
            note_field(arena, fields, member->key);
        if (!rf_eq(member->key, "tags"))
            note_members(arena, fields, member->value);
    }
}

// Notes `NAME=CHOICE` for the value of a field with choices, or for each choice if the
// value isn't known yet.
static void note_choice(rf_arena *arena, rf_value *fields, const rf_field *field,
                        const rf_value *value) {
    RF_SCRATCH(scratch);
    RF_EACH(choice, field ? field->choices : NULL)
        if (rf_str(choice->value) && (!value || rf_equal(value, choice->value)))
            note(arena, &fields, rf_format(&scratch, "%s=%s", field->name, rf_str(choice->value)));
}

static void note_block(rf_arena *arena, const rf_kind *kind, rf_value *fields,
                       const rf_value *block) {
    note_members(arena, fields, block);
    RF_EACH_FIELD(field, kind)
        if (rf_get(block, field->name))
            note_choice(arena, fields, field, rf_get(block, field->name));
}

// Notes every field inside a block, any of which a value for the whole block may set.
static void note_all_inside(rf_arena *arena, rf_value *fields, const rf_field *block) {
    if (block->element)
        note_all_inside(arena, fields, block->element);
    for (const rf_field *field = block->fields; field < block->fields + block->field_count;
         field++) {
        note_field(arena, fields, field->name);
        note_choice(arena, fields, field, NULL);
        note_all_inside(arena, fields, field);
    }
}

// Notes the fields that a value written to this path in forProvider may set.
static void note_path(rf_arena *arena, const rf_kind *kind, rf_value *fields, const char *path) {
    RF_SCRATCH(scratch);
    const rf_field *field = &kind->for_provider;
    for (char *rest = rf_strdup(&scratch, path); rest && field && field->type != RF_FIELD_MAP;) {
        const char *name = strsep(&rest, ".[]");
        if (rf_blank(name) || strchr("0123456789*", *name))
            continue;
        note_field(arena, fields, name);
        field = rf_field_named(field->element ? field->element : field, name);
    }
    note_choice(arena, fields, field, NULL);
    if (field)
        note_all_inside(arena, fields, field);
}

static rf_value *fields_of(rf_needs *needs, const rf_kind *kind, bool read_only) {
    kind_in_use *all = (void *)needs->kinds.data;
    for (size_t i = 0; i < needs->kinds.size / sizeof *all; i++)
        if (all[i].kind == kind && all[i].read_only == read_only)
            return all[i].fields;
    kind_in_use use = {kind, read_only, rf_object(needs->arena)};
    RF_EACH_FIELD(field, kind)
        if (!rf_is_zero(field->fallback))
            note_field(needs->arena, use.fields, field->name);
    needs->kinds.arena = needs->arena;
    rf_buf_add(&needs->kinds, &use, sizeof use);
    return use.fields;
}

static void note_cluster_object(rf_arena *arena, rf_value *fields, const rf_kind *kind,
                                const rf_value *manifest) {
    RF_SCRATCH(scratch);
    rf_spec spec = rf_spec_read(&scratch, kind, rf_json(&scratch, manifest));
    rf_object_name name = rf_object_name_of(&scratch, rf_get(spec.for_provider, "manifest"));
    if (*name.kind)
        note(arena, &fields, rf_format(&scratch, "%s/%s", name.group, name.kind));
}

// Gives the set of fields that the manifest was added to, or NULL if its fields need no permission.
static rf_value *add_resource(rf_needs *needs, const rf_kind *kind, const rf_value *manifest,
                              bool only_watches) {
    if (kind->definition)
        note(needs->arena, &needs->composites, kind->definition->composite->id);
    if (kind->definition || kind->local)
        return NULL;
    rf_value *fields = fields_of(needs, kind, needs->read_only || only_watches);
    if (rf_is_cluster_kind(kind)) {
        note_cluster_object(needs->arena, fields, kind, manifest);
        return NULL;
    }
    note_block(needs->arena, kind, fields, rf_at(manifest, "spec.forProvider"));
    note_block(needs->arena, kind, fields, rf_at(manifest, "spec.initProvider"));
    RF_EACH(flow, rf_at(manifest, "spec.fieldsFrom"))
        if (rf_get_str(flow->value, "toField"))
            note_path(needs->arena, kind, fields, rf_get_str(flow->value, "toField"));
    return fields;
}

// Any claim may come later, so every field that a patch can set counts as set.
static void add_template(rf_needs *needs, const rf_value *template) {
    static const char *const blocks[] = {"spec.forProvider", "spec.initProvider"};
    const rf_value *base = rf_get(template, "base");
    const char *api_version = rf_get_str(base, "apiVersion"), *name = rf_get_str(base, "kind");
    const rf_kind *kind = rf_kind_of_manifest(needs->catalog, api_version, name);
    if (!kind || !rf_kind_is_certain(needs->catalog, kind)) { // a composite whose XRD wasn't given
        note(needs->arena, &needs->composites, rf_type_id(needs->arena, base));
        return;
    }
    rf_value *fields = add_resource(needs, kind, base, false);
    RF_EACH(patch, fields ? rf_get(template, "patches") : NULL) {
        const char *path = rf_reads_resource(patch->value) ? NULL : rf_patch_target(patch->value);
        for (size_t i = 0; i < RF_COUNT(blocks); i++)
            if (rf_starts(path, blocks[i]))
                note_path(needs->arena, kind, fields, path + strlen(blocks[i]));
    }
}

static const char *composite_of(rf_arena *arena, const rf_value *composition) {
    return rf_type_id(arena, rf_at(composition, "spec.compositeTypeRef"));
}

static void add_composition(rf_needs *needs, const rf_value *composition) {
    RF_SCRATCH(scratch);
    rf_error unused; // the Composition has been validated
    note(needs->arena, &needs->composed, composite_of(&scratch, composition));
    RF_EACH(step, rf_at(composition, "spec.pipeline"))
        if (!rf_builtin_for(step->value))
            note(needs->arena, &needs->functions,
                 rf_text_of(&scratch, rf_at(step->value, "functionRef.name")));
    RF_EACH(template, rf_templates_of(&scratch, composition, &unused))
        if (rf_get(template->value, "base"))
            add_template(needs, template->value);
}

void rf_needs_add(rf_needs *needs, const rf_kind *kind, const rf_value *manifest) {
    RF_SCRATCH(scratch);
    if (rf_eq(kind->id, RF_COMPOSITION_ID)) {
        add_composition(needs, manifest);
        return;
    }
    rf_spec spec = rf_spec_read(&scratch, kind, rf_json(&scratch, manifest));
    (void)add_resource(needs, kind, manifest, rf_only_watches(&spec));
}

const char *rf_needs_uncomposed(const rf_needs *needs) {
    RF_EACH(composite, needs->composites)
        if (!rf_get(needs->composed, composite->key))
            return composite->key;
    return NULL;
}

static void add_compositions_for(rf_needs *needs, const rf_state *state, const char *composite) {
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *resource = state->resources[i];
        if (!rf_exists(resource) || !rf_starts(resource->key, RF_COMPOSITION_ID "/"))
            continue;
        RF_SCRATCH(scratch);
        const rf_value *composition = rf_json_read(&scratch, resource->manifest);
        if (rf_eq(composite_of(&scratch, composition), composite))
            add_composition(needs, composition);
    }
}

void rf_needs_compose_from(rf_needs *needs, const rf_state *state) {
    for (size_t before = SIZE_MAX; before != rf_count(needs->composed);) {
        before = rf_count(needs->composed);
        RF_EACH(composite, rf_copy(needs->arena, needs->composites))
            if (!rf_get(needs->composed, composite->key))
                add_compositions_for(needs, state, composite->key);
    }
}

bool rf_needs_add_state(rf_needs *needs, const rf_state *state, rf_error *err) {
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *resource = state->resources[i];
        if (!rf_exists(resource))
            continue;
        const rf_kind *kind = rf_kind_of_key(needs->catalog, resource->key);
        if (!kind)
            return rf_fail(err, RF_BAD_INPUT, "%s: this release lacks its kind; use a newer refold",
                           resource->key);
        RF_SCRATCH(scratch);
        rf_needs_add(needs, kind, rf_json_read(&scratch, resource->manifest));
    }
    return true;
}

const rf_value *rf_needs_permissions(const rf_needs *needs, const char *cloud, rf_value *others,
                                     rf_error *err) {
    rf_value *permissions = rf_object(needs->arena);
    const kind_in_use *all = (const void *)needs->kinds.data;
    for (size_t i = 0; i < needs->kinds.size / sizeof *all; i++) {
        rf_kind_use use = {all[i].kind, all[i].fields, .read_only = all[i].read_only};
        if (!rf_eq(use.kind->cloud, cloud))
            rf_set(needs->arena, others, use.kind->cloud, rf_bool(true));
        else if (!rf_cloud_add_permissions(needs->arena, &use, permissions, err))
            return NULL;
    }
    return permissions;
}

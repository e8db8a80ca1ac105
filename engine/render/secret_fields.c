// Follows each string of a claim or a composite through the patches, to tell whether it is a
// secret.
//
// Paths are compared in the form "/spec/db/password/", without indexes: what holds for one item of
// a list is taken to hold for all.
#include "engine/render/secret_fields.h"

#include "engine/builtin/builtin.h"
#include "engine/catalog/definition.h"
#include "engine/patch/derived.h"
#include "engine/patch/templates.h"
#include "engine/patch/transform.h"
#include "engine/render/render.h"
#include "engine/render/source_fields.h"
#include "engine/spec/lineage.h"
#include "refold/cluster_object.h"
#include "refold/map.h"

#include <string.h>

enum { MOST_STEPS = 20000000 };

// Flags for how patches use a value. A value may have both.
enum { SECRET = 1, NEEDED_IN_CLEAR = 2 };

// How one patch moves a value from one of its source paths to a child of some kind.
typedef struct {
    const char *source, *target;
    const rf_kind *kind;
    bool reshapes; // the patch transforms or combines, so parts of the source lose their paths
    bool selects;  // the value only chooses or computes the result
    const rf_value *template; // of the child
} flow;

// The flows of one Composition.
typedef struct recipe {
    const struct recipe *next;
    const char *name;
    const char *revision; // NULL for the Composition as it is now
    const flow *flows;
    size_t count;
    const rf_value *sources; // rf_source_fields_of, or NULL if no step is remote
} recipe;

typedef struct {
    rf_arena *arena;
    rf_keys *keys;
    const rf_catalog *catalog;
    const rf_value *coming;
    rf_error *err;
    const rf_kind *kind;
    const char *chosen; // the Composition that the manifest must use, or NULL
    rf_revision_wish wish;
    rf_map recipes; // lists by the kind's id, each behind a dummy head
    size_t steps;
    bool evident; // the value at hand is a secret by its looks
} sealing;

static const char *plain_path(rf_arena *arena, const char *path) {
    rf_buf out = {.arena = arena};
    rf_buf_char(&out, '/');
    while (!rf_blank(path)) {
        rf_path_step step = rf_path_first(arena, path);
        if (!step.is_index && !rf_eq(step.key, "*"))
            rf_buf_format(&out, "%s/", step.key);
        path = step.rest;
    }
    return rf_buf_text(&out);
}

static void add_flows(const sealing *s, rf_buf *flows, const rf_kind *kind, const rf_value *patch) {
    flow one = {.target = plain_path(s->arena, rf_patch_target(patch)),
                .kind = kind,
                .reshapes = rf_count(rf_get(patch, "transforms")) || rf_get(patch, "combine")};
    RF_EACH(transform, rf_get(patch, "transforms"))
        one.selects |= !rf_get(transform->value, "string") && !rf_get(transform->value, "convert");
    RF_EACH(source, rf_patch_sources(s->arena, patch)) {
        one.source = plain_path(s->arena, rf_str(source->value));
        rf_buf_add(flows, &one, sizeof one);
    }
}

// The flows from the composite into the environment.
static rf_buf flows_to_environment(const sealing *s, const rf_value *composition) {
    rf_buf flows = {.arena = s->arena};
    RF_EACH(step, rf_steps_of(s->arena, composition))
        RF_EACH(patch, rf_builtin_for(step->value) == &rf_patch_and_transform
                           ? rf_at(step->value, "input.environment.patches")
                           : NULL)
            if (!rf_reads_environment(patch->value))
                add_flows(s, &flows, NULL, patch->value);
    return flows;
}

// Adds the flows of a patch that reads the environment, each joined to those that feed it.
static void add_joined_flows(sealing *s, rf_buf *flows, const rf_buf *feeding, const rf_kind *kind,
                             const rf_value *patch) {
    rf_buf own = {.arena = s->arena};
    add_flows(s, &own, kind, patch);
    const flow *ins = (void *)feeding->data, *outs = (void *)own.data;
    for (size_t i = 0; i < feeding->size / sizeof(flow); i++)
        for (size_t j = 0; j < own.size / sizeof(flow) && ++s->steps <= MOST_STEPS; j++) {
            flow in = ins[i], out = outs[j];
            bool narrows = rf_starts(out.source, in.target);
            if (!narrows && !rf_starts(in.target, out.source))
                continue;
            const char *skipped = narrows && !in.reshapes ? out.source + strlen(in.target) : "";
            const char *added = narrows || out.reshapes ? "" : in.target + strlen(out.source);
            flow joined = {rf_format(s->arena, "%s%s", in.source, skipped),
                           rf_format(s->arena, "%s%s", out.target, added), kind,
                           .reshapes = in.reshapes || out.reshapes,
                           .selects = in.selects || out.selects};
            rf_buf_add(flows, &joined, sizeof joined);
            s->steps += 200; // bounds the memory too
        }
}

static void add_recipe(sealing *s, recipe *head, const rf_value *composition,
                       const char *revision) {
    rf_buf flows = {.arena = s->arena}, feeding = flows_to_environment(s, composition);
    rf_error unused; // the Composition was validated at admission
    RF_EACH(template, rf_templates_of(s->arena, composition, &unused)) {
        size_t first = flows.size / sizeof(flow);
        const rf_value *base = rf_get(template->value, "base");
        // Of all that a remote step may have made, only a Secret has `data` or `stringData`.
        const rf_kind *kind = base ? rf_kind_of_manifest(s->catalog, rf_get_str(base, "apiVersion"),
                                                         rf_get_str(base, "kind"))
                                   : rf_kind_of_manifest(s->catalog, "v1", "Secret");
        RF_EACH(patch, kind ? rf_get(template->value, "patches") : NULL) {
            if (rf_reads_resource(patch->value))
                continue;
            if (rf_involves_environment(patch->value))
                add_joined_flows(s, &flows, &feeding, kind, patch->value);
            else
                add_flows(s, &flows, kind, patch->value);
        }
        for (size_t i = first; i < flows.size / sizeof(flow); i++)
            ((flow *)(void *)flows.data)[i].template = template->value;
    }
    recipe one = {head->next,
                  rf_str(rf_at(composition, "metadata.name")),
                  revision,
                  (void *)flows.data,
                  flows.size / sizeof(flow),
                  rf_first_remote_step(composition) ? rf_source_fields_of(s->arena, composition)
                                                    : NULL};
    head->next = rf_memdup(s->arena, &one, sizeof one);
}

// Earlier revisions count only for a composite that may stay on one.
static const recipe *recipes_for(sealing *s, const rf_kind *composite, rf_revision_wish wish) {
    RF_SCRATCH(scratch);
    bool may_stay = wish.manual || rf_count(wish.labels);
    const char *key = may_stay ? rf_format(&scratch, "%s revisions", composite->id) : composite->id;
    recipe *head = rf_map_get(&s->recipes, key);
    if (head)
        return head->next;
    head = RF_NEW(s->arena, recipe, 1);
    rf_map_put(&s->recipes, rf_strdup(s->arena, key), head);
    RF_EACH(each, may_stay ? rf_catalog_revisions(s->arena, s->catalog, composite) : NULL)
        add_recipe(s, head, rf_json_read(s->arena, rf_str(each->value)), each->key);
    RF_EACH(each, rf_catalog_compositions(s->arena, s->catalog, composite))
        if (!rf_get(s->coming, each->key))
            add_recipe(s, head, each->value, NULL);
    RF_EACH(each, s->coming)
        if (rf_eq(rf_type_id(s->arena, rf_at(each->value, "spec.compositeTypeRef")), composite->id))
            add_recipe(s, head, each->value, NULL);
    return head->next;
}

// Moves *path past its first step.
static const rf_field *member_at(const rf_field *object, const char **path) {
    RF_SCRATCH(scratch);
    size_t size = strcspn(*path + 1, "/");
    const char *name = rf_strndup(&scratch, *path + 1, size);
    *path += size + 1;
    while (object->type == RF_FIELD_LIST)
        object = object->element;
    return object->element ? object->element : rf_field_named(object, name);
}

// Whether the field may hold a sealed value. That requires that the engine never needs to read the
// field, and that sealing the value again can't force a replacement of the object.
static bool can_hold_sealed(const rf_kind *kind, const rf_field *field) {
    bool read = field->meaning != RF_MEANS_ITSELF && field->meaning != RF_MEANS_JSON;
    bool scalar = field->type != RF_FIELD_STRING && field->type < RF_FIELD_LIST;
    return !read && !scalar && !field->choices && !field->immutable && !field->in_id &&
           !field->shared && !field->reference && !field->secret_ref &&
           !rf_has_str(kind->key, field->name) && !rf_eq(kind->account_field, field->name);
}

static int use_in_plain_object(const char *path) {
    bool names =
        rf_starts(path, "/metadata") || rf_eq(path, "/kind/") || rf_eq(path, "/apiVersion/");
    return names || !path[0] || !path[1] ? NEEDED_IN_CLEAR : 0;
}

// `base` is the Object's template, or NULL. Only a Secret has stringData.
static int use_in_object(const rf_value *base, const char *path) {
    static const char wrapper[] = "/spec/forProvider/manifest";
    if (!rf_starts(path, wrapper))
        return NEEDED_IN_CLEAR;
    path += strlen(wrapper);
    bool is_secret = rf_is_secret(rf_at(base, "spec.forProvider.manifest"));
    return rf_starts(path, "/stringData/") || (is_secret && rf_starts(path, "/data/"))
               ? SECRET
               : use_in_plain_object(path);
}

static int use_in_resource(const rf_kind *kind, const rf_value *base, const char *path) {
    if (rf_is_cluster_kind(kind))
        return kind->in_cluster ? use_in_plain_object(path) : use_in_object(base, path);
    const char *inside = kind->local                              ? path
                         : rf_starts(path, "/spec/forProvider/")  ? strchr(path + 6, '/')
                         : rf_starts(path, "/spec/initProvider/") ? strchr(path + 6, '/')
                                                                  : NULL;
    for (const rf_field *field = &kind->for_provider; inside && inside[1];) {
        field = member_at(field, &inside);
        if (field && field->sensitive && !field->secret_ref)
            return SECRET;
        if (!field || kind->local || !can_hold_sealed(kind, field))
            return NEEDED_IN_CLEAR;
    }
    return inside ? 0 : NEEDED_IN_CLEAR;
}

// NULL if the schema doesn't describe it.
static const rf_field *leaf_at(const rf_field *field, const char *path) {
    while (field && path[1])
        field = member_at(field, &path);
    while (field && field->type == RF_FIELD_LIST)
        field = field->element;
    return field;
}

static bool ends_with_any(const char *text, const char *const *endings) {
    while (*endings && !rf_ends(text, *endings))
        endings++;
    return *endings != NULL;
}

bool rf_names_a_secret(rf_arena *arena, const char *key, bool in_secret) {
    static const char *const certain[] = {"password",   "passwd",          "passphrase",
                                          "token",      "clientsecret",    "apikey",
                                          "privatekey", "secretaccesskey", NULL};
    static const char *const likely[] = {"pass",          "secret", "secretkey",
                                         "encryptionkey", ".key",   NULL};
    rf_buf plain = {.arena = arena};
    for (const char *c = rf_lower(arena, key); *c; c++)
        if (*c != '_' && *c != '-')
            rf_buf_char(&plain, *c);
    const char *name = rf_buf_text(&plain);
    return ends_with_any(name, certain) || (in_secret && ends_with_any(name, likely));
}

// A reference, such as secretRef, only says where a value is.
static bool is_named_as_secret(const char *path) {
    RF_SCRATCH(scratch);
    return !strstr(path, "Ref/") &&
           rf_names_a_secret(&scratch, rf_strndup(&scratch, path, strlen(path) - 1), false);
}

// Whether the path is in the part of the spec that the XRD defines. Crossplane's own settings, such
// as compositionRef, name other resources and are never secret.
static bool is_xrd_field(const char *path) {
    static const char *const settings[] = {"/spec/claimRef/",
                                           "/spec/compositeDeletePolicy/",
                                           "/spec/compositionRef/",
                                           "/spec/compositionRevisionRef/",
                                           "/spec/compositionRevisionSelector/",
                                           "/spec/compositionSelector/",
                                           "/spec/compositionUpdatePolicy/",
                                           "/spec/crossplane/",
                                           "/spec/deletionPolicy/",
                                           "/spec/managementPolicies/",
                                           "/spec/resourceRef/",
                                           "/spec/resourceRefs/",
                                           "/spec/writeConnectionSecretToRef/"};
    for (size_t i = 0; i < RF_COUNT(settings); i++)
        if (rf_starts(path, settings[i]))
            return false;
    return rf_starts(path, "/spec/");
}

static int use_in_composite(sealing *s, const rf_kind *kind, rf_revision_wish wish,
                            const char *path, int depth);

// Which revisions a nested composite may follow. If a patch decides that, it may follow any.
static rf_revision_wish nested_wish(const rf_kind *kind, const rf_value *template) {
    RF_EACH(patch, rf_get(template, "patches")) {
        const char *target = rf_patch_target(patch->value);
        if (target &&
            (strstr(target, "compositionRevision") || strstr(target, "compositionUpdatePolicy")))
            return (rf_revision_wish){.manual = true};
    }
    return rf_revision_wish_of(kind, rf_get(template, "base"));
}

static int use_in_recipe(sealing *s, const recipe *r, const char *path, int depth) {
    bool evident = r->sources && (s->evident || is_named_as_secret(path));
    int uses = evident || (r->sources && rf_source_hides_field(r->sources, path)) ? SECRET : 0;
    for (const flow *f = r->flows; f < r->flows + r->count && ++s->steps <= MOST_STEPS; f++) {
        if (!rf_starts(path, f->source) || (evident && !rf_get(f->template, "base")))
            continue;
        RF_SCRATCH(scratch);
        const char *target =
            rf_format(&scratch, "%s%s", f->target, f->reshapes ? "" : path + strlen(f->source));
        s->steps += 20; // formatting the path costs about this many steps
        s->steps += f->kind->definition ? rf_count(rf_get(f->template, "patches")) : 0;
        uses |=
            f->selects ? NEEDED_IN_CLEAR
            : f->kind->definition
                ? use_in_composite(s, f->kind, nested_wish(f->kind, f->template), target, depth + 1)
                : use_in_resource(f->kind, rf_get(f->template, "base"), target);
    }
    return uses;
}

// Any Composition of the kind may come to be used, unless the manifest names one.
static int use_in_composite(sealing *s, const rf_kind *kind, rf_revision_wish wish,
                            const char *path, int depth) {
    if (!is_xrd_field(path) || depth > RF_DEEPEST_NESTING)
        return NEEDED_IN_CLEAR;
    for (size_t i = 0; i < rf_count(kind->versions); i++) {
        const rf_field *field = leaf_at(&kind->bodies[i], path);
        if (field && rf_eq(rf_get_str(field->schema, "format"), "password"))
            return SECRET;
    }
    int all = 0;
    for (const recipe *r = recipes_for(s, kind->definition->composite, wish); r; r = r->next) {
        if (r->revision && wish.name && !rf_eq(r->revision, wish.name))
            continue;
        int uses =
            depth || !s->chosen || rf_eq(r->name, s->chosen) ? use_in_recipe(s, r, path, depth) : 0;
        if (uses == SECRET)
            return SECRET;
        all |= uses & NEEDED_IN_CLEAR;
    }
    return all;
}

// A tag can hold a sealed value, although a patch to one keeps a claim's field in clear.
static bool is_sealable_tag(const rf_kind *kind, const char *path) {
    const char *inside = rf_starts(path, "/spec/forProvider/") ? strchr(path + 6, '/') : "/";
    const rf_field *field = inside[1] ? member_at(&kind->for_provider, &inside) : NULL;
    return field && field->meaning == RF_MEANS_TAGS && !field->shared;
}

static bool is_needed_in_clear(sealing *s, const char *path) {
    if (rf_starts(path, "/metadata/annotations/"))
        return strstr(path, "crossplane.io/") || strstr(path, "refold.io/");
    return !rf_starts(path, "/status/") && !is_sealable_tag(s->kind, path) &&
           (s->kind->definition ? use_in_composite(s, s->kind, s->wish, path, 0)
                                : use_in_resource(s->kind, NULL, path)) == NEEDED_IN_CLEAR;
}

static void add_needed_below(sealing *s, rf_buf *lines, const rf_value *value, const char *path) {
    if (rf_str(value) && is_needed_in_clear(s, path))
        rf_buf_format(lines, "%s\n", rf_str(value));
    RF_EACH(each, value) {
        if (each->key)
            rf_buf_format(lines, "%s\n", each->key);
        add_needed_below(s, lines, each->value,
                         each->key ? rf_format(s->arena, "%s%s/", path, each->key) : path);
    }
}

void rf_add_text_needed_in_clear(rf_buf *lines, const rf_catalog *catalog, const rf_kind *kind,
                                 const rf_value *manifest) {
    RF_SCRATCH(scratch);
    sealing s = {&scratch, .catalog = catalog, .kind = kind};
    add_needed_below(&s, lines, manifest, "/");
    rf_map_free(&s.recipes);
}

static const rf_value *seal_text(const sealing *s, const char *text) {
    rf_bytes clear = rf_bytes_of(text);
    if (rf_eq(text, RF_REDACTED)) {
        rf_fail(s->err, RF_BAD_INPUT, "a secret was redacted; give its real value");
        return NULL;
    }
    return rf_string(s->arena, rf_seal(s->arena, s->keys, clear, s->err));
}

// A private key, or a URL with a password.
static bool is_evident_secret(const char *text) {
    const char *scheme = strstr(text, "://"), *host = scheme ? scheme + 3 : "";
    size_t login = strcspn(host, "@/ \n");
    return strstr(text, "PRIVATE KEY-----") || (host[login] == '@' && memchr(host, ':', login));
}

static const rf_value *seal_below(sealing *s, const rf_value *value, const char *path) {
    const char *text = rf_str(value);
    s->evident = !rf_blank(text) && is_evident_secret(text);
    if (!rf_blank(text) && !rf_has_sealed(text) && !strstr(text, RF_UNKNOWN_VALUE) &&
        use_in_composite(s, s->kind, s->wish, path, 0) == SECRET)
        return seal_text(s, text);
    if (!rf_count(value))
        return value;
    rf_value *sealed = rf_edit(s->arena, value);
    for (rf_entry *each = sealed->entries; each < sealed->entries + sealed->count; each++) {
        RF_SCRATCH(scratch);
        each->value = seal_below(s, each->value,
                                 each->key ? rf_format(&scratch, "%s%s/", path, each->key) : path);
        if (!each->value)
            return NULL;
    }
    return sealed;
}

static const rf_value *seal_spec(sealing *s, const rf_value *manifest) {
    const char *enforced = rf_str(rf_at(s->kind->definition->spec, "enforcedCompositionRef.name"));
    s->chosen =
        enforced ? enforced : rf_get_str(rf_composite_setting(manifest, "compositionRef"), "name");
    s->wish = rf_revision_wish_of(s->kind, manifest);
    const rf_value *sealed = seal_below(s, manifest, "/");
    rf_map_free(&s->recipes);
    return s->steps <= MOST_STEPS
               ? sealed
               : rf_no_value(s->err, "too many values and patches to tell which are secrets; "
                                     "split it or its Composition");
}

const char *rf_seal_composed(rf_arena *arena, rf_keys *keys, const rf_catalog *catalog,
                             const rf_value *coming, const rf_kind *kind, const char *json,
                             rf_error *err) {
    bool derives = strstr(json, RF_DERIVED) != NULL;
    if (!derives && !kind->definition)
        return json;
    RF_SCRATCH(scratch);
    const rf_value *manifest = rf_json_read(&scratch, json);
    if (derives)
        manifest = rf_seal_derived(&scratch, keys, manifest, err);
    if (manifest && kind->definition)
        manifest =
            seal_spec(&(sealing){&scratch, keys, catalog, coming, err, .kind = kind}, manifest);
    json = manifest ? rf_json(arena, manifest) : NULL;
    if (!json || strlen(json) <= RF_LARGEST_MANIFEST)
        return json;
    rf_fail(err, RF_BAD_INPUT, "larger than %d KiB once sealed; split it",
            RF_LARGEST_MANIFEST >> 10);
    return NULL;
}

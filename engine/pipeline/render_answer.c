// Turns an answer into the children that engine/compose keeps.
#include "engine/pipeline/pipeline.h"

#include "engine/manifest/rules.h"
#include "engine/render/children.h"
#include "engine/render/secret_copies.h"
#include "engine/spec/lineage.h"

typedef struct {
    rf_arena *arena;
    const rf_parent *parent;
    bool previews;
    rf_value *warnings;
    const rf_value *givers; // see givers_of
    rf_error *err;
} renderer;

static void warn(const renderer *r, const char *line) {
    rf_push(r->arena, r->warnings, rf_string(r->arena, line));
}

// {ID: the entry whose object the cloud gave that id}. An id that two entries show is null.
static const rf_value *givers_of(rf_arena *arena, const rf_parent *parent,
                                 const rf_value *entries) {
    static const char *const names[] = {"id", "arn", "selfLink"};
    rf_value *givers = rf_object(arena);
    for (size_t i = 0; i < parent->observed_count; i++) {
        const rf_observed *child = &parent->observed[i];
        const rf_kind *kind = rf_kind_of_key(parent->catalog, child->key);
        const char *entry = rf_entry_name_of(child);
        if (!kind || kind->stakes.part_of || !entry || !rf_get(entries, entry))
            continue;
        for (size_t n = kind->naming == RF_NAMED_BY_CLOUD ? 0 : 1; n < RF_COUNT(names); n++) {
            const char *id = rf_get_str(rf_at(child->object, "status.atProvider"), names[n]);
            if (!rf_blank(id))
                rf_set(arena, givers, id,
                       !rf_get(givers, id) || rf_eq(rf_get_str(givers, id), entry)
                           ? rf_string(arena, entry)
                           : rf_null());
        }
    }
    return givers;
}

// A function doesn't say where it took a value from. But a child with a sibling's id, such as a
// subnet with its VPC's, must be deleted before that sibling.
static void find_sources(const renderer *r, const char *own, const rf_value *value,
                         rf_value *sources) {
    const char *giver = rf_str(value) ? rf_get_str(r->givers, rf_str(value)) : NULL;
    if (giver && !rf_eq(giver, own))
        rf_set(r->arena, sources, giver, rf_bool(false));
    RF_EACH(each, value)
        find_sources(r, own, each->value, sources);
}

static bool has_sealed_key(const rf_value *value) {
    RF_EACH(each, value)
        if (rf_has_sealed(each->key) || has_sealed_key(each->value))
            return true;
    return false;
}

// Says where the manifest has a secret that refold would have to read, or gives NULL. The fields of
// a kind are checked with the child itself.
static const char *misplaced_secret(rf_arena *arena, const rf_value *manifest) {
    static const char *const paths[] = {"metadata.name",
                                        "metadata.generateName",
                                        "metadata.namespace",
                                        "metadata.labels",
                                        "metadata.annotations[crossplane.io/external-name]",
                                        "spec.providerConfigRef",
                                        "spec.writeConnectionSecretToRef"};
    const char *place = has_sealed_key(manifest) ? "a key" : NULL;
    for (size_t i = 0; !place && i < RF_COUNT(paths); i++)
        place = rf_holds_sealed(rf_at(manifest, paths[i])) ? paths[i] : NULL;
    return place ? rf_format(arena,
                             "%s has a value from a secret, and can't be kept secret; give it one "
                             "that isn't",
                             place)
                 : NULL;
}

static const rf_value *named(const renderer *r, const rf_child *child, const rf_value *resource) {
    rf_arena *arena = r->arena;
    const char *prefix = rf_str(rf_at(resource, "metadata.generateName"));
    const char *given = rf_str(rf_at(resource, "metadata.namespace"));
    const char *own = rf_str(rf_at(r->parent->manifest, "metadata.namespace"));
    if (own && !rf_blank(given) && !rf_eq(given, own))
        warn(r,
             rf_format(arena, "resource %s: it is in its composite's namespace, %s, and not in %s",
                       child->name, own, rf_redacted(arena, given)));
    if (!rf_blank(prefix) && !rf_has_sealed(prefix) && rf_is_zero(rf_at(resource, "metadata.name")))
        resource = rf_with(
            arena, resource, "metadata.name",
            rf_string(arena, rf_generated_name(arena, prefix,
                                               rf_child_name(arena, r->parent, child->name))));
    return rf_with_child_metadata(arena, r->parent, child, resource);
}

static bool render_child(const renderer *r, const rf_entry *entry, rf_child *child) {
    rf_arena *arena = r->arena;
    const rf_value *resource = rf_get(entry->value, "resource");
    const char *version = rf_get_str(resource, "apiVersion"), *kind = rf_get_str(resource, "kind");
    rf_value *sources = rf_object(arena);
    if (!version || !kind)
        return rf_fail(r->err, RF_BAD_INPUT, "it has no apiVersion or no kind");
    child->observed = rf_observed_for(r->parent, child->name, resource);
    child->ready = rf_true(rf_get(entry->value, "ready"));
    child->sources = sources;
    find_sources(r, child->name, rf_get(resource, "spec"), sources);
    child->manifest.value = named(r, child, resource);
    child->incomplete = misplaced_secret(arena, child->manifest.value);
    if (rf_finish_child(arena, r->parent, child, r->warnings, r->err))
        return true;
    if (child->manifest.key) // valid, but out of its composite's namespace
        return false;
    child->incomplete = rf_redacted(arena, rf_strdup(arena, r->err->text));
    return (r->previews && !rf_kind_of_manifest(r->parent->catalog, version, kind)) ||
           rf_finish_child(arena, r->parent, child, r->warnings, r->err);
}

static void warn_of_results(const renderer *r, const rf_value *answer) {
    RF_EACH(step, rf_get(answer, "steps"))
        RF_EACH(result, rf_get(step->value, "results"))
            if (rf_eq(rf_get_str(result->value, "severity"), "Warning"))
                warn(r, rf_format(r->arena, "step %s: %s",
                                  rf_text_of(r->arena, rf_get(step->value, "step")),
                                  rf_text_of(r->arena, rf_get(result->value, "message"))));
}

const rf_value *rf_with_answer_conditions(rf_arena *arena, const rf_value *status,
                                          const rf_value *answer) {
    rf_value *conditions = rf_list(arena), *for_claim = rf_list(arena);
    RF_EACH(each, rf_get(answer, "conditions")) {
        rf_push(arena, conditions, rf_with(arena, each->value, "claim", NULL));
        if (rf_true(rf_get(each->value, "claim")))
            rf_push(arena, for_claim, rf_get(each->value, "type"));
    }
    rf_value *with = rf_merge(arena, status, NULL);
    rf_set(arena, with, "conditions", rf_count(conditions) ? conditions : NULL);
    rf_set(arena, with, "claimConditionTypes", rf_count(for_claim) ? for_claim : NULL);
    return with;
}

static bool render(renderer *r, const rf_value *answer, rf_rendering *out) {
    rf_arena *arena = r->arena;
    const rf_parent *parent = r->parent;
    const rf_value *entries = rf_get(answer, "resources"), *ready = rf_get(answer, "ready");
    if (parent->kind->definition->fault && !parent->leaving)
        return rf_fail(r->err, RF_BAD_INPUT, "correct its XRD: %s",
                       parent->kind->definition->fault);
    if (rf_get(answer, "fatal"))
        return rf_fail(r->err, RF_BAD_INPUT, "%s", rf_text_of(arena, rf_get(answer, "fatal")));
    if (entries && !rf_is(entries, RF_OBJECT))
        return rf_fail(r->err, RF_BAD_INPUT, "its functions' answer is damaged; apply it again");
    if (!parent->leaving && !rf_check_entry_names(arena, parent, r->err))
        return false;
    r->warnings = rf_list(arena);
    r->givers = givers_of(arena, parent, entries);
    *out = (rf_rendering){RF_NEW(arena, rf_child, rf_count(entries) + 1), rf_count(entries),
                          rf_with_answer_conditions(arena, rf_get(answer, "status"), answer),
                          rf_merge(arena, rf_get(answer, "connection"), NULL),
                          .warnings = r->warnings};
    warn_of_results(r, answer);
    rf_check_status(arena, parent->kind, parent->manifest, parent->status, out->status,
                    r->warnings);
    RF_EACH(entry, entries) {
        rf_child *child = &out->children[entry - rf_begin(entries)];
        child->name = entry->key;
        if (!render_child(r, entry, child))
            return rf_wrap(r->err, "resource %s", child->name);
        child->ready |= rf_true(ready);
    }
    out->unready = ready && !rf_true(ready);
    return (parent->leaving || rf_check_distinct_names(arena, out, r->err)) &&
           rf_add_secret_copies(arena, parent, out, r->err);
}

bool rf_render_answer(rf_arena *arena, const rf_parent *parent, const rf_value *answer,
                      rf_rendering *out, rf_error *err) {
    return render(&(renderer){arena, parent, .err = err}, answer, out);
}

bool rf_preview_answer(rf_arena *arena, const rf_parent *parent, const rf_value *answer,
                       rf_rendering *out, rf_error *err) {
    return render(&(renderer){arena, parent, true, .err = err}, answer, out);
}

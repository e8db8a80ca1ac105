// Renders a composite in two passes. The first runs the patches from each child to the composite,
// and the second those from the composite to each child.
#include "engine/builtin/health.h"
#include "engine/render/children.h"
#include "engine/render/renderer.h"
#include "engine/render/secret_copies.h"
#include "engine/state/in_cluster.h"

#include "engine/builtin/builtin.h"
#include "engine/manifest/rules.h"
#include "engine/patch/observed.h"
#include "engine/patch/patch.h"
#include "engine/patch/templates.h"

#include <string.h>

typedef struct {
    rf_arena *arena;
    const rf_parent *parent;
    rf_patching patching;
    const rf_value *composite; // with its uid, and its status so far
    // {PATH in the composite: {ENTRY that writes it: whether its value is missing}}
    rf_value *writers;
    rf_value *connection, *warnings;
} renderer;

// Runs one patch from a child to the composite. If the child lacks the value, the composite keeps
// its previous value. So siblings that read the value don't change while the child is replaced or
// deleted.
static bool patch_composite(renderer *r, const rf_value *patch, const rf_child *child) {
    const char *target = rf_patch_target(patch);
    const rf_value *object = child->observed ? child->observed->object : NULL;
    const rf_value *last =
        rf_patch_read(rf_with(r->arena, NULL, "status", r->parent->status), target);
    bool lacks = !object || rf_patch_lacks(r->arena, patch, object);
    rf_value *writers = rf_edit(r->arena, rf_get(r->writers, target));
    rf_set(r->arena, writers, child->name, rf_bool(lacks && !last));
    rf_set(r->arena, r->writers, target, writers);
    const rf_value *patched = !lacks ? rf_patch(&r->patching, patch, object, r->composite)
                              : last && !rf_patch_read(r->composite, target)
                                  ? rf_with(r->arena, r->composite, target, last)
                                  : NULL;
    r->composite = patched ? patched : r->composite;
    return patched || lacks || r->parent->leaving;
}

static bool is_ready(const rf_value *checks, const rf_observed *child) {
    if (!rf_is_in_cluster(child->manifest))
        return rf_passes_checks(checks, child->object);
    return rf_at(child->object, "metadata.uid") &&
           (rf_passes_checks(checks, child->object) ||
            (!rf_count(checks) && rf_is_healthy(child->object)));
}

static bool patch_from_child(renderer *r, const rf_value *template, rf_child *child) {
    child->name = rf_get_str(template, "name");
    child->template = template;
    child->observed = rf_observed_for(r->parent, child->name, rf_get(template, "base"));
    RF_EACH(patch, rf_get(template, "patches"))
        if (rf_writes_composite(patch->value) && !patch_composite(r, patch->value, child))
            return false;
    if (!child->observed)
        return true;
    child->ready = is_ready(rf_get(template, "readinessChecks"), child->observed);
    rf_add_connection_details(r->arena, rf_get(template, "connectionDetails"),
                              child->observed->object, child->observed->connection, false,
                              r->connection);
    return true;
}

static bool contains_path(const char *outer, const char *inner) {
    // strchr matches the NUL too
    return rf_starts(inner, outer) && strchr(".[", inner[strlen(outer)]);
}

static void note_sources(const renderer *r, const char *path, const char *own, rf_value *sources) {
    RF_EACH(written, r->writers)
        RF_EACH(writer, contains_path(written->key, path) || contains_path(path, written->key)
                            ? written->value
                            : NULL)
            if (!rf_eq(writer->key, own) && !rf_true(rf_get(sources, writer->key)))
                rf_set(r->arena, sources, writer->key, writer->value);
}

// Instead of running the patch, keeps the value that the existing child has at the patch's target.
static const rf_value *left_as_is(const renderer *r, const rf_child *child, const rf_value *patch,
                                  const rf_value *manifest) {
    const char *target = rf_patch_target(patch);
    const rf_value *old = child->observed ? rf_patch_read(child->observed->manifest, target) : NULL;
    const rf_value *kept = old ? rf_with(r->arena, manifest, target, old) : NULL;
    return kept ? kept : manifest;
}

// NULL on failure.
static const rf_value *patch_child(renderer *r, rf_child *child, const rf_value *patch,
                                   const rf_value *manifest) {
    const char *lacks = rf_patch_lacks(r->arena, patch, r->composite);
    if (!lacks) {
        const rf_value *patched = rf_patch(&r->patching, patch, r->composite, manifest);
        return patched || !r->parent->leaving ? patched : left_as_is(r, child, patch, manifest);
    }
    if (!rf_requires_source(patch))
        return manifest;
    const char *why = rf_format(r->arena, "the composite has no %s, which a patch requires", lacks);
    if (child->observed)
        rf_push(r->arena, r->warnings,
                rf_string(r->arena, rf_format(r->arena, "resource %s: %s", child->name, why)));
    else if (!child->incomplete)
        child->incomplete = why;
    return left_as_is(r, child, patch, manifest);
}

static bool patch_to_child(renderer *r, const rf_value *template, rf_child *child) {
    const rf_value *manifest = rf_get(template, "base");
    rf_value *sources = rf_object(r->arena);
    child->sources = sources;
    RF_EACH(patch, rf_get(template, "patches")) {
        if (rf_writes_composite(patch->value))
            continue;
        RF_EACH(path, rf_patch_sources(r->arena, patch->value))
            note_sources(r, rf_str(path->value), child->name, sources);
        manifest = patch_child(r, child, patch->value, manifest);
        if (!manifest)
            return false;
    }
    child->manifest.value = rf_with_child_metadata(r->arena, r->parent, child,
                                                   rf_with_sealed_data(&r->patching, manifest));
    return rf_finish_child(r->arena, r->parent, child, r->warnings, r->patching.err);
}

// The details that the XRD's connectionSecretKeys allow, if it lists any.
static const rf_value *published(const renderer *r) {
    const rf_value *allowed = rf_get(r->parent->kind->definition->spec, "connectionSecretKeys");
    rf_value *kept = rf_object(r->arena);
    RF_EACH(each, r->connection)
        if (!rf_count(allowed) || rf_has_str(allowed, each->key))
            rf_set(r->arena, kept, each->key, each->value);
    return kept;
}

static bool render_composite(rf_patching *patching, const rf_parent *parent, rf_rendering *out) {
    rf_arena *arena = patching->arena;
    rf_error *err = patching->err;
    const rf_value *templates = rf_templates_of(arena, parent->composition, err);
    if (!templates || !(parent->leaving || rf_check_entry_names(arena, parent, err)))
        return false;
    renderer r = {arena,
                  parent,
                  *patching,
                  rf_composite_as_read(arena, parent),
                  rf_object(arena),
                  rf_object(arena),
                  rf_list(arena)};
    *out = (rf_rendering){RF_NEW(arena, rf_child, rf_count(templates) + 1), rf_count(templates),
                          .warnings = r.warnings};
    for (size_t i = 0; i < out->count; i++)
        if (!patch_from_child(&r, rf_item(templates, i), &out->children[i]))
            return rf_wrap(err, "resource %s", out->children[i].name);
    for (size_t i = 0; i < out->count; i++)
        if (!patch_to_child(&r, rf_item(templates, i), &out->children[i]))
            return rf_wrap(err, "resource %s", out->children[i].name);
    out->status = rf_merge(arena, rf_get(r.composite, "status"), NULL);
    rf_check_status(arena, parent->kind, parent->manifest, parent->status, out->status, r.warnings);
    out->connection = published(&r);
    *patching = r.patching;
    return (parent->leaving || rf_check_distinct_names(arena, out, err)) &&
           rf_add_secret_copies(arena, parent, out, err);
}

static void compare_with_0_1(rf_arena *arena, const rf_parent *parent, rf_rendering *out) {
    rf_error unused;
    rf_rendering former;
    if (!render_composite(&(rf_patching){arena, &unused, .as_in_0_1 = true}, parent, &former))
        return;
    for (size_t i = 0; i < out->count; i++)
        out->children[i].in_0_1 =
            former.children[i].incomplete ? NULL : &former.children[i].manifest;
}

bool rf_render(rf_arena *arena, const rf_parent *parent, rf_rendering *out, rf_error *err) {
    if (parent->kind->definition->fault && !parent->leaving)
        return rf_fail(err, RF_BAD_INPUT, "correct its XRD: %s", parent->kind->definition->fault);
    if (parent->kind->claim)
        return rf_render_claim(arena, parent, out, err);
    const rf_value *remote = rf_first_remote_step(parent->composition);
    if (remote)
        return rf_fail(err, RF_BAD_INPUT,
                       "step %s: the function %s isn't built in, so a worker must call it",
                       rf_get_str(remote, "step"), rf_str(rf_at(remote, "functionRef.name")));
    if (!rf_renders_purely(parent->composition))
        return rf_fail(err, RF_BAD_INPUT, "its Composition's steps must be run by a worker");
    rf_patching patching = {arena, .err = err};
    if (!render_composite(&patching, parent, out))
        return false;
    if (patching.corrected && !parent->life && parent->observed_count)
        compare_with_0_1(arena, parent, out);
    return true;
}

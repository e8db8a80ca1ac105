// What a manifest asks for, read without looking at any other resource.
#ifndef ENGINE_SPEC_SPEC_H
#define ENGINE_SPEC_SPEC_H

#include "refold/kind.h"

typedef struct {
    const rf_kind *kind;
    const rf_value *manifest;
    const char *name, *namespace;
    const char *external_name; // the annotation, or NULL
    const char *config;        // the ProviderConfig's name; NULL for `default`
    const char *controller;    // identifies the controlling owner or claim, or NULL
    const rf_value *labels, *for_provider, *init_provider, *flows; // flows: spec.fieldsFrom
    bool paused, may_create, may_update, may_delete;
    bool protect;                         // refold.io/protect: "true"
    bool always_replace;                  // refold.io/replace: allow
    bool always_delete;                   // refold.io/delete: allow
    const char *protected_by, *paused_by; // the key of the ancestor that imposes it, or NULL
} rf_spec;

// The manifest must have been validated. A blank one gives a spec that allows nothing.
rf_spec rf_spec_read(rf_arena *arena, const rf_kind *kind, const char *manifest);
// Caches the last spec that rf_spec_recall read. Zero-initialise it, and free its arena.
typedef struct {
    rf_arena arena;
    const char *manifest;
    rf_spec spec;
} rf_spec_memo;

// rf_spec_read with a cache, which serves one kind. The spec is valid until a call with another
// manifest.
rf_spec rf_spec_recall(rf_spec_memo *memo, const rf_kind *kind, const char *manifest);
bool rf_only_watches(const rf_spec *spec); // its policies allow no write, as with [Observe]
// What the manifest gives a `local` field, in forProvider or else in initProvider. NULL if nothing.
const rf_value *rf_local_value(const rf_spec *spec, const char *field);
// A value of forProvider, with what it omits taken from the same place in initProvider. As in
// upjet, lists are merged by position, and forProvider's list decides the length. Either may be
// NULL.
const rf_value *rf_with_initial(rf_arena *arena, const rf_value *given, const rf_value *initial);

// The resources of one kind and namespace that have these labels and this controller.
typedef struct {
    const char *scope; // the common prefix of their keys, or the name of a set in the graph
    const rf_value *labels;
    const char *controller; // NULL for any
} rf_query;

// A site is a place in forProvider or initProvider that can name another resource. For example, the
// site vpcId has the literal `vpcId`, the reference `vpcIdRef` and the selector `vpcIdSelector`.
typedef struct rf_site {
    struct rf_site *next;
    const rf_field *field;
    const char *parent; // the path of the enclosing block, ending in '.', or ""
    const char *path;
    const rf_kind *target; // the kind referred to; NULL if the catalogue lacks it
    const rf_value *literal, *selector;
    const rf_value *refs; // a list, even where the field takes one; NULL if none is written
} rf_site;

// The sites in `fields` that have a literal, a reference or a selector.
const rf_site *rf_sites(rf_arena *arena, const rf_catalog *catalog, const rf_spec *spec,
                        const rf_value *fields);
// The next two need a site with a target. They give the key that one of its `refs` names, and the
// query of its selector.
const char *rf_site_ref_key(rf_arena *arena, const rf_spec *spec, const rf_site *site,
                            const rf_value *ref);
rf_query rf_site_query(rf_arena *arena, const rf_spec *spec, const rf_site *site);
// The key of the resource that the site's literal would name, if refold manages that object. NULL
// if the literal can't be a resource's name.
const char *rf_site_literal_key(rf_arena *arena, const rf_spec *spec, const rf_site *site);

// The query of an entry of fieldsFrom. If the entry names a single resource, *key is that
// resource's key, and otherwise NULL.
rf_query rf_flow_query(rf_arena *arena, const rf_catalog *catalog, const rf_spec *spec,
                       const rf_value *flow, const char **key);

// Loops over the top-level fields of a kind's forProvider.
#define RF_EACH_FIELD(field, kind)                                                                 \
    for (const rf_field *field = (kind)->for_provider.fields;                                      \
         field < (kind)->for_provider.fields + (kind)->for_provider.field_count; field++)

// The field of forProvider that a path starts with, or NULL.
const rf_field *rf_top_field(const rf_kind *kind, const char *path);
// The path of a field that the manifest sets and its kind doesn't support, or NULL. Only a release
// with more fields can have admitted such a manifest.
const char *rf_unknown_field(rf_arena *arena, const rf_spec *spec);

#endif

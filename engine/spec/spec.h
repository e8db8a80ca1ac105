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
    const char *controller;    // stands for its controlling owner, or NULL
    const rf_value *labels, *for_provider, *init_provider, *flows;
    bool paused, may_create, may_update, may_delete;
    bool protect;                         // refold.io/protect: "true"
    bool always_replace;                  // refold.io/replace: allow
    bool always_delete;                   // refold.io/delete: allow
    const char *protected_by, *paused_by; // the key of the one above that imposes it, or NULL
} rf_spec;

// The manifest must have been validated. A blank one gives a spec that allows nothing.
rf_spec rf_spec_read(rf_arena *arena, const rf_kind *kind, const char *manifest);
// The last spec that was read through it. Zero-initialise it, and free its arena.
typedef struct {
    rf_arena arena;
    const char *manifest;
    rf_spec spec;
} rf_spec_memo;

// As rf_spec_read, for one kind. The spec is good until a call with another manifest.
rf_spec rf_spec_recall(rf_spec_memo *memo, const rf_kind *kind, const char *manifest);
bool rf_only_watches(const rf_spec *spec);

// The resources of one kind and namespace that have these labels and this controller.
typedef struct {
    const char *scope; // their keys, up to the name
    const rf_value *labels;
    const char *controller; // NULL for any
} rf_query;

// A place in forProvider or initProvider that can name another resource.
typedef struct rf_site {
    struct rf_site *next;
    const rf_field *field;
    const char *parent; // the path to the object that holds it, ending in '.', or ""
    const char *path;
    const rf_kind *target; // NULL if the catalogue lacks it
    const rf_value *literal, *selector;
    const rf_value *refs; // a list, even where the field takes one; NULL if none is written
} rf_site;

// The sites in `fields` where anything is written.
const rf_site *rf_sites(rf_arena *arena, const rf_catalog *catalog, const rf_spec *spec,
                        const rf_value *fields);
// These need a site with a target.
const char *rf_site_ref_key(rf_arena *arena, const rf_spec *spec, const rf_site *site,
                            const rf_value *ref);
rf_query rf_site_query(rf_arena *arena, const rf_spec *spec, const rf_site *site);
// The resource that a literal name would be, if refold manages it. NULL where it can't be one.
const char *rf_site_literal_key(rf_arena *arena, const rf_spec *spec, const rf_site *site);

// Where an entry of fieldsFrom looks. *key is the one resource that it names, or NULL.
rf_query rf_flow_query(rf_arena *arena, const rf_catalog *catalog, const rf_spec *spec,
                       const rf_value *flow, const char **key);

// The field of forProvider that a path starts with, or NULL.
const rf_field *rf_top_field(const rf_kind *kind, const char *path);

#endif

// From a claim or a composite, and what is known of its children, to the children that it should
// have. A pure function of values: it knows no state and no log.
#ifndef ENGINE_RENDER_RENDER_H
#define ENGINE_RENDER_RENDER_H

#include "refold/manifest.h"

enum { RF_MOST_RESOURCES = 10000 }; // below one claim or composite, at any depth

// A child that exists.
typedef struct {
    const char *key;
    const rf_value *manifest;
    const rf_value *object;     // as `get -o json` has it, with its secrets sealed
    const rf_value *connection; // {KEY: text}
} rf_observed;

typedef struct {
    const rf_catalog *catalog;
    const rf_kind *kind;
    const char *key;
    const rf_value *manifest;
    const rf_value *composition; // NULL for a claim
    const rf_value *status;      // the last rendering's, or NULL
    const rf_observed *observed;
    size_t observed_count;
    bool leaving; // it is being deleted, so what can't be rendered is left as it is
    // Sets the names and the uid that are made up for it apart from those in other logs, and in its
    // other lives. NULL offline, and for one that release 0.1 began.
    const char *life;
} rf_parent;

typedef struct {
    const char *name;            // in the Composition
    const rf_observed *observed; // NULL if it has yet to be made
    rf_manifest manifest;        // validated; only `value` is set while `lacks` is
    const char *lacks;           // why it can't be rendered until the composite has more values
    // The names of the siblings whose values it takes through the composite, each with whether
    // one of those is still missing.
    const rf_value *sources;
    bool ready;
    const rf_value *template; // as rf_recipe_of gives it; NULL for a claim's composite
    // What 0.1 made of the same inputs, where it differed from Crossplane. Else NULL.
    const rf_manifest *in_0_1;
    // While the parent is leaving: an unknown field in its rendering, which may be a mistyped
    // Orphan.
    const char *stray_field;
} rf_child;

typedef struct {
    rf_child *children;
    size_t count;
    const rf_value *status, *connection; // of the parent
    const rf_value *warnings;            // a list of lines
} rf_rendering;

RF_MUST_CHECK bool rf_render(rf_arena *arena, const rf_parent *parent, rf_rendering *out,
                             rf_error *err);

// The one of these Compositions, a list in the order of their names, that a composite is to use.
// `in_use` is the name of the one that it has used so far, or NULL.
const rf_value *rf_choose_composition(rf_arena *arena, const rf_kind *kind,
                                      const rf_value *manifest, const rf_value *compositions,
                                      const char *in_use, rf_error *err);
// One of Crossplane's own fields of a spec, which v2 keeps under spec.crossplane.
const rf_value *rf_setting(const rf_value *manifest, const char *name);

// The name that is made up for the child of this entry, or with NULL for a claim's composite.
const char *rf_child_name(rf_arena *arena, const rf_parent *parent, const char *entry);

// For render*.c alone.
const rf_value *rf_parent_uid(rf_arena *arena, const rf_parent *parent);
bool rf_render_claim(rf_arena *arena, const rf_parent *claim, rf_rendering *out, rf_error *err);
// Validates child->manifest.value, and fills the rest of the manifest.
bool rf_validate_child(rf_arena *arena, const rf_catalog *catalog, rf_child *child,
                       rf_value *warnings, rf_error *err);
bool rf_passes_checks(const rf_value *checks, const rf_value *object);
void rf_add_connection_details(rf_arena *arena, const rf_value *details, const rf_observed *child,
                               const rf_value *allowed, rf_value *connection);

#endif

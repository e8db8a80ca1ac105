// Renders the children that a claim or a composite should have, from its manifest, its Composition
// and its existing children. A pure function of those values: it knows no state and no log.
#ifndef ENGINE_RENDER_RENDER_H
#define ENGINE_RENDER_RENDER_H

#include "refold/manifest.h"

enum {
    RF_MOST_RESOURCES = 10000, // below one claim or composite, at any depth
    RF_DEEPEST_NESTING = 10,   // of composites within composites
};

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
    bool leaving; // being deleted: whatever can't be rendered is left as it is
    // The log's id and the resource's uid. Generated names are derived from this, so they differ
    // between logs, and after a resource is deleted and applied again. NULL for `refold render`,
    // and for a resource that release 0.1 began.
    const char *life;
    // What only the log knows, and so is zero for `refold render`.
    int64_t generation, created;
    const char *revision; // the name of the Composition's revision
    bool ready;           // as of the last rendering
} rf_parent;

typedef struct {
    const char *name;            // of its entry in the Composition
    const rf_observed *observed; // NULL if the child doesn't exist yet
    rf_manifest manifest;        // validated; only `value` is set while `incomplete` is
    const char *incomplete;      // which value it still needs, or NULL if it is complete
    // {ENTRY NAME: bool}: the siblings whose values reach this child through the composite. True
    // means that one of those values is still missing.
    const rf_value *sources;
    bool ready;
    const rf_value *template; // as rf_templates_of gives it; NULL for a claim's composite
    // The manifest that release 0.1 would render from the same inputs. NULL unless the Composition
    // has a patch that 0.1 evaluated differently from Crossplane.
    const rf_manifest *in_0_1;
    // Only while the parent is being deleted: a message about an unknown field in the rendered
    // child. The field may be a mistyped policy that was meant to keep the cloud object.
    const char *stray_field;
} rf_child;

typedef struct {
    rf_child *children;
    size_t count;
    const rf_value *status, *connection; // of the parent
    const rf_value *warnings;            // a list of lines
    bool unready; // a function says that the parent isn't ready, whatever its children are
} rf_rendering;

RF_MUST_CHECK bool rf_render(rf_arena *arena, const rf_parent *parent, rf_rendering *out,
                             rf_error *err);

// Chooses a composite's Composition from a list that is sorted by name. `in_use` is the name of the
// Composition that the composite has used so far, or NULL. Gives NULL on failure.
const rf_value *rf_choose_composition(rf_arena *arena, const rf_kind *kind,
                                      const rf_value *manifest, const rf_value *compositions,
                                      const char *in_use, rf_error *err);
// One of Crossplane's own fields of a spec, such as compositionRef. Crossplane v2 keeps these under
// spec.crossplane, and v1 directly under spec.
const rf_value *rf_composite_setting(const rf_value *manifest, const char *name);
// Whether `labels` has each of the `wanted` labels.
bool rf_has_labels(const rf_value *labels, const rf_value *wanted);

// Which revision of its Composition a claim or a composite asks for, with its XRD's defaults.
typedef struct {
    bool manual;
    const char *name;       // of the revision that a Manual composite names, or NULL
    const rf_value *labels; // that the revision must have, or NULL
} rf_revision_wish;
rf_revision_wish rf_revision_wish_of(const rf_kind *kind, const rf_value *manifest);

// The generated name of this entry's child. With a NULL entry, that of a claim's composite.
const char *rf_child_name(rf_arena *arena, const rf_parent *parent, const char *entry);

// Validates child->manifest.value, and fills the rest of child->manifest. Adds lines to `warnings`.
bool rf_validate_child(rf_arena *arena, const rf_catalog *catalog, rf_child *child,
                       rf_value *warnings, rf_error *err);

#endif

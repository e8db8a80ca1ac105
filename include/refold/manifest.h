// Reads YAML or JSON as users write it, and gives validated manifests in canonical form. Pure.
#ifndef REFOLD_MANIFEST_H
#define REFOLD_MANIFEST_H

#include "refold/kind.h"

typedef struct {
    const rf_kind *kind;
    const char *key;
    // Holds apiVersion, kind, metadata (name, namespace, labels, annotations, ownerReferences) and
    // spec. Scalars have their schema's types, and an object that was written as a list of one is
    // unwrapped. Nulls, status and the metadata that Kubernetes' API server adds are dropped.
    // Defaults are filled in only for the kinds that an XRD defines.
    const rf_value *value;
    const char *json; // `value` as canonical JSON
    const char *file;
    int line;
} rf_manifest;

typedef enum {
    RF_READ_WHOLE,
    RF_READ_NAMES, // for a deletion: only apiVersion, kind, name and namespace are checked and kept
    RF_READ_FIELDS,    // reports only unknown and unsupported fields; see rf_stray_fields_of
    RF_READ_TO_RENDER, // whole, but a Composition may compose kinds that refold lacks
} rf_reading;

// The claims and composites that exist. A value that is the same as in the stored manifest gets
// only a warning for breaking its XRD's schema.
typedef struct {
    const rf_value *manifests; // {KEY: manifest}, or NULL
    struct rf_keys *keys;      // to compare a secret in clear with a sealed one; may be NULL
    const char *namespace;     // where namespaced manifests will be moved to, or NULL
} rf_stored;

// Collects manifests and problems over any number of inputs. Set the first three members and zero
// the rest. A problem is one line: "FILE:LINE: FIELD: CAUSE".
typedef struct {
    rf_arena *arena;
    const rf_catalog *catalog;
    rf_reading reading;
    // Both are optional. `defers` is for a first pass that collects XRDs: a document of an unknown
    // kind that an XRD might define is counted in `deferred` instead of being refused, and XRDs are
    // read whole. `rendered` says that a composite made the manifests, and no user wrote them.
    bool defers, rendered;
    rf_stored stored; // optional
    size_t deferred;
    bool refused_instance; // a claim or a composite had a problem, which `stored` might excuse
    size_t packages; // Crossplane's packages, which get a warning and aren't among `manifests`
    // The API groups of the XRDs that failed validation. A manifest in such a group gets no second
    // error for its unknown kind.
    rf_value *refused_groups;
    rf_manifest *manifests;
    size_t count, capacity;
    rf_value *problems; // a list of strings, or NULL
    rf_value *warnings; // a list of strings, or NULL; these don't refuse the manifest
} rf_manifests;

static inline bool rf_reads_whole(const rf_manifests *set) {
    return set->reading == RF_READ_WHOLE || set->reading == RF_READ_TO_RENDER;
}

// Adds the documents of one input. A List adds each of its items. False if the input had a problem.
bool rf_manifests_read(rf_manifests *set, const char *file, rf_bytes text);
// Call once after the last input. Drops exact repeats; two different manifests with one key are a
// problem that names both places. False if the set has any problem.
bool rf_manifests_finish(rf_manifests *set);

// Strips ":LINE: " from the problems or warnings of an input that has a blank file name, which
// leaves "FIELD: CAUSE".
const rf_value *rf_without_lines(rf_arena *arena, const rf_value *problems);

// Lists of "FIELD: CAUSE".
typedef struct {
    const rf_value *unknown, *unsupported;
} rf_stray_fields;
// Finds the fields of a manifest that its kind lacks. Values and required fields are not checked,
// so the manifest may be incomplete.
rf_stray_fields rf_stray_fields_of(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_value *manifest);

// Adds or updates the kinds of a validated XRD, or withdraws them if the manifest is blank.
// Pointers to the kinds stay valid. `rank` is the offset of the request that applied the XRD. The
// call is ignored if the catalogue has a newer version of the XRD, unless `rank` is RF_NONE. The
// function also stores Compositions, for which `rank` doesn't matter.
void rf_catalog_define(rf_catalog *catalog, const char *key, const char *manifest, int64_t rank);

// The kind's manifests as a JSON Schema, for completion and validation in editors.
const rf_value *rf_json_schema(rf_arena *arena, const rf_kind *kind);

#endif

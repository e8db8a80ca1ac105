// From YAML or JSON as people save it to validated, canonical manifests. Pure.
#ifndef REFOLD_MANIFEST_H
#define REFOLD_MANIFEST_H

#include "refold/kind.h"

typedef struct {
    const rf_kind *kind;
    const char *key;
    // apiVersion, kind, metadata (name, namespace, labels, annotations, ownerReferences) and spec.
    // Scalars have their schema's types, a list of one for an object is that object, and nulls,
    // status and what the Kubernetes API server adds are gone. Only an XRD's
    // defaults are filled in.
    const rf_value *value;
    const char *json; // `value`, canonical
    const char *file;
    int line;
} rf_manifest;

typedef enum {
    RF_READ_WHOLE,
    RF_READ_NAMES, // for a deletion: only apiVersion, kind, name and namespace are checked and kept
    RF_READ_FIELDS, // for rf_stray_fields_of alone
} rf_reading;

// Collects manifests and problems over any number of inputs. Set the first three and zero the
// rest. A problem is one line: "FILE:LINE: FIELD: CAUSE".
typedef struct {
    rf_arena *arena;
    const rf_catalog *catalog;
    rf_reading reading;
    // Optional. With `defers`, a document of a kind that an XRD might define is only counted, and
    // an XRD is read whole. `rendered` is for what a composite has made.
    bool defers, rendered;
    size_t deferred;
    rf_value *refused_groups; // of XRDs that have problems: their kinds are not reported as well
    rf_manifest *manifests;
    size_t count, capacity;
    rf_value *problems; // a list of strings, or NULL
    rf_value *warnings; // the same, for what is accepted all the same
} rf_manifests;

// Adds the documents of one input, with Lists opened. False if it added a problem.
bool rf_manifests_read(rf_manifests *set, const char *file, rf_bytes text);
// Call once after the last input. Drops exact repeats; two different manifests with one key are a
// problem that names both places. False if the set has any problem.
bool rf_manifests_finish(rf_manifests *set);

// Problems or warnings of an input that has no name, as "FIELD: CAUSE".
const rf_value *rf_without_lines(rf_arena *arena, const rf_value *problems);

// Lists of "FIELD: CAUSE".
typedef struct {
    const rf_value *unknown, *unsupported;
} rf_stray_fields;
// The fields that a manifest's kind lacks. Its values are not judged, so it may be incomplete.
rf_stray_fields rf_stray_fields_of(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_value *manifest);

// Adds or renews the kinds of a validated XRD, or withdraws them if the manifest is blank. Kinds
// keep their addresses. `rank` is the request's offset: an XRD older than the one that the
// catalogue has is ignored, and RF_NONE overrides any. A Composition is stored too, whatever its
// rank.
void rf_catalog_define(rf_catalog *catalog, const char *key, const char *manifest, int64_t rank);

// For editors.
const rf_value *rf_json_schema(rf_arena *arena, const rf_kind *kind);

#endif

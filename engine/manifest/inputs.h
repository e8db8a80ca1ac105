// Reads the files of one request into manifests, in the order that admission needs. A claim may
// come before the XRD that defines its kind, or without it, so the files may be read twice.
#ifndef ENGINE_MANIFEST_INPUTS_H
#define ENGINE_MANIFEST_INPUTS_H

#include "engine/catalog/learner.h"
#include "refold/manifest.h"

typedef struct {
    rf_manifests *set;     // the result
    rf_catalog *catalog;   // gains the kinds of the files' XRDs
    const char *namespace; // NULL, or where namespaced manifests go; naming another is a problem
    rf_buf files;          // private: the texts so far
    bool incomplete;       // private: some file could not be read
    // Optional. Called at most once, and only if a claim or a composite is refused. It may add the
    // log's XRDs to the catalogue.
    rf_stored (*load_stored)(const void *context);
    const void *context;
} rf_inputs;

// Empties *set.
rf_inputs rf_inputs_new(rf_manifests *set, rf_arena *arena, rf_catalog *catalog, rf_reading reading,
                        const char *namespace);
// The name and the text must last as long as the arena.
void rf_inputs_add(rf_inputs *inputs, const char *file, rf_bytes text);
// Records the problem "PLACE: CAUSE" for input that is missing or unreadable.
void rf_inputs_add_problem(rf_inputs *inputs, const char *place, const char *cause);
// Call it after the last file. Puts XRDs first, and returns false if the set has any problem. If
// the files use kinds that neither they nor the catalogue define, `learn_kinds` is called once, to
// add those of the log's XRDs to the catalogue.
RF_MUST_CHECK bool rf_inputs_finish(rf_inputs *inputs, rf_kind_learner learn_kinds);

#endif

// Finds the secrets in an object of a Kubernetes cluster, whose fields no kind's file describes.
#ifndef ADAPTERS_SECRETS_CLUSTER_H
#define ADAPTERS_SECRETS_CLUSTER_H

#include "refold/secret.h"

// What is known about an object that has been read. Any member may be NULL.
typedef struct {
    const rf_value *written; // the manifest that was applied, with its secrets sealed
    const rf_value *seen;    // the last read, likewise
    // Whether a text shows one of the task's secrets.
    bool (*shows_secret)(const void *context, const char *text);
    const void *context;
} rf_object_history;

// Seals the values of each Secret in `value`, at any depth, and each text that is a JSON copy of a
// Secret. A text is also sealed if `history` has a secret in its place. A token stands for the text
// as it is written, so one under `data` opens to base64. NULL on failure.
const rf_value *rf_seal_cluster_object(rf_arena *arena, rf_keys *keys, const rf_value *value,
                                       rf_object_history history, rf_error *err);

#endif

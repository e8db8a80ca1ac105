// Checks one mapping of a kubeconfig, such as a user. Private to this folder.
#ifndef ADAPTERS_KUBERNETES_API_ENTRY_H
#define ADAPTERS_KUBERNETES_API_ENTRY_H

#include "refold/value.h"

typedef struct {
    const char *name; // NULL ends a list of keys
    rf_type type;
    bool local; // reaches the files, programs or network settings of refold's own machine
} rf_kube_key;

// Refuses an unknown key and a value of another type. Null is as good as absent.
RF_MUST_CHECK bool rf_kube_entry_check(rf_arena *arena, const rf_value *entry,
                                       const rf_kube_key *keys, rf_error *err);
const char *rf_kube_entry_text(const rf_value *entry, const char *key); // NULL if it is blank
// A path that is relative to `folder`, unless it is absolute. NULL gives NULL.
const char *rf_kube_entry_path(rf_arena *arena, const char *folder, const char *path);
// A token without the white space around it, if it can go in a header.
const char *rf_kube_token(rf_arena *arena, const char *text, rf_error *err);

#endif

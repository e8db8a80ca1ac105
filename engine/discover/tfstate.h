// Reads the objects of a Terraform or OpenTofu state: the file itself in format 4, or what
// `terraform show -json` prints. A state holds secrets, so no error quotes a value from it.
#ifndef ENGINE_DISCOVER_TFSTATE_H
#define ENGINE_DISCOVER_TFSTATE_H

#include "refold/value.h"

#define RF_LARGEST_TFSTATE ((size_t)256 << 20)

// One instance of a managed resource. No text is NULL.
typedef struct {
    const char *type;     // aws_subnet
    const char *address;  // module.net.aws_subnet.private["a"]
    const char *words;    // for a name, from the modules, the label and the index: "net private a"
    const char *provider; // equal for the instances that share a provider's configuration
    const rf_value *attributes;
    bool deposed; // an old object that Terraform has yet to delete
} rf_tf_instance;

typedef struct {
    const rf_tf_instance *items;
    size_t count;
} rf_tfstate;

// Data sources are skipped.
RF_MUST_CHECK bool rf_tfstate_parse(rf_arena *arena, rf_bytes text, rf_tfstate *state,
                                    rf_error *err);

#endif

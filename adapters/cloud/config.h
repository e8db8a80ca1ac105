// What a ProviderConfig may take from the worker's own machine.
#ifndef ADAPTERS_CLOUD_CONFIG_H
#define ADAPTERS_CLOUD_CONFIG_H

#include "refold/cloud.h"

typedef struct {
    const char *key;
    const rf_value *spec; // as rf_task.config has it; NULL for the environment's credentials
    const rf_cloud_options *options;
} rf_config;

// The value of the Secret's key that the ProviderConfig's secretRef names.
RF_MUST_CHECK bool rf_config_secret(rf_arena *arena, const rf_config *config, rf_bytes *secret,
                                    rf_error *err);
// Fails unless the operator lets a ProviderConfig name the worker's files and variables.
RF_MUST_CHECK bool rf_config_may_read(const rf_config *config, rf_error *err);
// Reads a regular file of at most 64 KiB. The error leaves out the path.
RF_MUST_CHECK bool rf_credentials_file(rf_arena *arena, const char *path, rf_bytes *text,
                                       rf_error *err);
// What credentials.fs.path and credentials.env.name name, if rf_config_may_read allows it. A
// variable that isn't set gives empty text.
RF_MUST_CHECK bool rf_config_file(rf_arena *arena, const rf_config *config, rf_bytes *text,
                                  rf_error *err);
RF_MUST_CHECK bool rf_config_variable(const rf_config *config, rf_bytes *text, rf_error *err);
// A token without the white space that a file or a command leaves around it.
const char *rf_token_text(rf_arena *arena, rf_bytes text);

#endif

// Credentials and settings, from the environment and the shared files, as the AWS CLI reads them.
#ifndef ADAPTERS_AWS_SETTINGS_H
#define ADAPTERS_AWS_SETTINGS_H

#include "refold/value.h"

typedef struct {
    rf_arena arena;
    rf_bytes text;
    const rf_value *sections;
} rf_aws_file;

// The shared files as last parsed. Zero-initialise.
typedef struct {
    rf_aws_file credentials, config;
} rf_aws_files;

#define RF_AWS_CREDENTIALS_HINT "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"

typedef enum {
    RF_AWS_KEYS,
    RF_AWS_WEB_IDENTITY,
    RF_AWS_PROCESS,
    RF_AWS_CONTAINER,
    RF_AWS_INSTANCE,
} rf_aws_source;

// A setting that isn't given is NULL.
typedef struct {
    rf_aws_source source;
    const char *access_key_id, *secret_access_key, *session_token;
    const char *place;              // the command, or the URL, that gives keys
    const char *token, *token_file; // of a web identity or a container; the file wins
    const rf_value *web_role;       // as rf_aws_role gives it
    const rf_value *roles;          // a list of such roles, to assume in turn
    const rf_value *endpoint;       // a ProviderConfig's
    const char *partition;          // a ProviderConfig's, for services without regions
    const char *region, *ca_bundle;
    bool fips, ignore_endpoints, path_style;
    const char *endpoint_url; // the profile's
    const rf_value *services; // the profile's [services] section
} rf_aws_settings;

// Looks at the environment and both files every time. The settings belong to the arena.
RF_MUST_CHECK bool rf_aws_settings_load(rf_aws_files *files, rf_arena *arena,
                                        rf_aws_settings *settings, rf_error *err);
RF_MUST_CHECK bool rf_aws_settings_without_credentials(rf_aws_files *files, rf_arena *arena,
                                                       rf_aws_settings *settings, rf_error *err);
void rf_aws_files_free(rf_aws_files *files);

// Builds the input of AssumeRole. `session_name` and `external_id` may be blank.
rf_value *rf_aws_role(rf_arena *arena, const char *arn, const char *session_name,
                      const char *external_id);

// The URL that overrides a service's endpoint, or NULL if there is none. With a URL, *source names
// the setting that it came from.
const char *rf_aws_endpoint_override(rf_arena *arena, const rf_aws_settings *settings,
                                     const char *service_id, const char **source);

#endif

// Where access tokens come from, and the request that gets one.
#ifndef ADAPTERS_GCP_CREDENTIALS_H
#define ADAPTERS_GCP_CREDENTIALS_H

#include "adapters/cloud/config.h"
#include "adapters/http/message.h"

#define RF_GCP_CREDENTIALS_HINT                                                                    \
    "set GOOGLE_APPLICATION_CREDENTIALS, or run `gcloud auth application-default login`"

typedef enum { RF_GCP_TOKEN, RF_GCP_KEY, RF_GCP_USER, RF_GCP_METADATA } rf_gcp_source;

// Members that don't apply are NULL.
typedef struct {
    rf_gcp_source source;
    const char *origin; // the variable or file that they came from, for error messages
    const char *secret; // the access token, the private key or the refresh token
    const char *url;    // of the token endpoint, or of the metadata server's root
    const char *project, *quota_project;
    const rf_value *file;
    const char *impersonate; // the URL that trades the source's token for a service account's
    const rf_value *delegates;
} rf_gcp_credentials;

// Application Default Credentials. Reads the environment and the file on every call. The result
// belongs to the arena.
RF_MUST_CHECK bool rf_gcp_credentials_load(rf_arena *arena, rf_gcp_credentials *credentials,
                                           rf_error *err);
// The credentials that a ProviderConfig names.
RF_MUST_CHECK bool rf_gcp_config_load(rf_arena *arena, const rf_config *config,
                                      rf_gcp_credentials *credentials, rf_error *err);
// Fills in what a credentials file says. Errors never quote a secret.
RF_MUST_CHECK bool rf_gcp_credentials_parse(rf_arena *arena, rf_bytes text,
                                            rf_gcp_credentials *credentials, rf_error *err);
// The body of the OAuth request for an access token, for RF_GCP_KEY or RF_GCP_USER. NULL if the
// private key can't sign.
const char *rf_gcp_token_form(rf_arena *arena, const rf_gcp_credentials *credentials, int64_t now,
                              rf_error *err);

#endif

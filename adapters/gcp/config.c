// Reads credentials from a GCP ProviderConfig.
#include "adapters/gcp/credentials.h"

#include <string.h>

// The text is a JSON credentials file, or else a bare access token.
static bool take_text(rf_arena *arena, rf_bytes text, rf_gcp_credentials *credentials,
                      rf_error *err) {
    *credentials =
        (rf_gcp_credentials){.source = RF_GCP_TOKEN, .origin = "the ProviderConfig's credentials"};
    if (memchr(text.data, '{', text.size))
        return rf_gcp_credentials_parse(arena, text, credentials, err) ||
               rf_fail(err, RF_BAD_INPUT,
                       "cannot use its credentials: %s; give it a service account's key",
                       rf_strdup(arena, err->text));
    credentials->secret = rf_token_text(arena, text);
    return !rf_blank(credentials->secret) ||
           rf_fail(err, RF_BAD_INPUT, "its credentials are empty; give it a service account's key");
}

static bool read_text(rf_arena *arena, const rf_config *config, const char *source, rf_bytes *text,
                      rf_error *err) {
    if (rf_eq(source, "Secret") || rf_eq(source, "AccessToken"))
        return rf_config_secret(arena, config, text, err);
    if (rf_eq(source, "Filesystem"))
        return rf_config_file(arena, config, text, err);
    if (rf_eq(source, "Environment"))
        return rf_config_variable(config, text, err);
    *text = rf_bytes_of(NULL);
    return rf_fail(err, RF_BAD_INPUT,
                   "the source %s is not supported; use Secret, AccessToken, InjectedIdentity or "
                   "ImpersonateServiceAccount",
                   rf_one_line(arena, source, 40));
}

static bool impersonate(rf_arena *arena, const char *name, rf_gcp_credentials *credentials,
                        rf_error *err) {
    if (rf_blank(name))
        return rf_fail(
            err, RF_BAD_INPUT,
            "it names no service account; set credentials.impersonateServiceAccount.name");
    if (credentials->impersonate)
        return rf_fail(
            err, RF_BAD_INPUT,
            "%s impersonates a service account already; give the worker credentials of its own",
            credentials->origin);
    credentials->impersonate = rf_format(arena,
                                         "https://iamcredentials.googleapis.com/v1/projects/-/"
                                         "serviceAccounts/%s:generateAccessToken",
                                         rf_url_encode(arena, name, "@"));
    return true;
}

bool rf_gcp_config_load(rf_arena *arena, const rf_config *config, rf_gcp_credentials *credentials,
                        rf_error *err) {
    const rf_value *spec = config->spec;
    const char *source = rf_str(rf_at(spec, "credentials.source"));
    const char *name = rf_str(rf_at(spec, "credentials.impersonateServiceAccount.name"));
    bool as_other = rf_eq(source, "ImpersonateServiceAccount");
    rf_bytes text;
    bool loaded = as_other || rf_eq(source, "InjectedIdentity")
                      ? rf_gcp_credentials_load(arena, credentials, err)
                      : read_text(arena, config, source, &text, err) &&
                            take_text(arena, text, credentials, err);
    if (!loaded || (as_other && !impersonate(arena, name, credentials, err)))
        return false;
    credentials->project = rf_get_str(spec, "projectID");
    const char *billed = rf_get_str(spec, "billingProject");
    if (rf_true(rf_get(spec, "userProjectOverride")))
        credentials->quota_project = rf_blank(billed) ? credentials->project : billed;
    return true;
}

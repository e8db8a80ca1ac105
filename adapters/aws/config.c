// Turns a ProviderConfig into AWS settings.
#include "adapters/aws/config.h"

#include "adapters/aws/ini.h"

#include <stdlib.h>

// The Secret holds an AWS credentials file. Only its access keys are used, because its other
// settings could run a program or name a file on the worker's machine.
static bool take_keys(rf_arena *arena, const rf_config *config, rf_aws_settings *settings,
                      rf_error *err) {
    rf_bytes text;
    if (!rf_config_secret(arena, config, &text, err))
        return false;
    const rf_value *keys = rf_get(rf_ini_parse(arena, text, err), "default");
    settings->access_key_id = rf_get_str(keys, "aws_access_key_id");
    settings->secret_access_key = rf_get_str(keys, "aws_secret_access_key");
    settings->session_token = rf_get_str(keys, "aws_session_token");
    return (!rf_blank(settings->access_key_id) && !rf_blank(settings->secret_access_key)) ||
           rf_fail(err, RF_BAD_INPUT,
                   "its Secret is not a credentials file; write [default], aws_access_key_id and "
                   "aws_secret_access_key there");
}

static bool take_web_identity(rf_arena *arena, const rf_config *config, rf_aws_settings *settings,
                              rf_error *err) {
    const rf_value *web = rf_at(config->spec, "credentials.webIdentity");
    const char *source = rf_str(rf_at(web, "tokenConfig.source"));
    settings->source = RF_AWS_WEB_IDENTITY;
    settings->web_role =
        rf_aws_role(arena, rf_get_str(web, "roleARN"), rf_get_str(web, "roleSessionName"), NULL);
    if (rf_blank(rf_get_str(web, "roleARN")))
        return rf_fail(err, RF_BAD_INPUT, "it names no role; set credentials.webIdentity.roleARN");
    if (rf_eq(source, "Secret")) {
        rf_bytes text;
        if (!rf_config_secret(arena, config, &text, err))
            return false;
        settings->token = rf_token_text(arena, text);
        return true;
    }
    settings->token_file = rf_strdup(arena, source ? rf_str(rf_at(web, "tokenConfig.fs.path"))
                                                   : getenv("AWS_WEB_IDENTITY_TOKEN_FILE"));
    if (rf_blank(settings->token_file))
        return rf_fail(err, RF_BAD_INPUT,
                       "it has no token; complete tokenConfig, or set AWS_WEB_IDENTITY_TOKEN_FILE");
    return !source || rf_config_may_read(config, err);
}

static void add_roles(rf_arena *arena, const rf_value *chain, rf_aws_settings *settings) {
    rf_value *roles = settings->roles ? rf_edit(arena, settings->roles) : rf_list(arena);
    RF_EACH(link, chain) {
        rf_value *role = rf_aws_role(arena, rf_get_str(link->value, "roleARN"), NULL,
                                     rf_get_str(link->value, "externalID"));
        rf_value *tags = rf_list(arena);
        RF_EACH(each, rf_get(link->value, "tags")) {
            rf_value *tag = rf_object(arena);
            rf_set(arena, tag, "Key", rf_get(each->value, "key"));
            rf_set(arena, tag, "Value", rf_get(each->value, "value"));
            rf_push(arena, tags, tag);
        }
        const rf_value *transitive = rf_get(link->value, "transitiveTagKeys");
        rf_set(arena, role, "Tags", rf_count(tags) ? tags : NULL);
        rf_set(arena, role, "TransitiveTagKeys", rf_count(transitive) ? transitive : NULL);
        rf_push(arena, roles, role);
    }
    settings->roles = roles;
}

static bool take_endpoint(const rf_config *config, bool own_credentials, rf_aws_settings *settings,
                          rf_error *err) {
    const rf_value *endpoint = rf_get(config->spec, "endpoint");
    const char *type = rf_str(rf_at(endpoint, "url.type"));
    if (!endpoint || rf_eq(type, "Auto"))
        return true;
    if (own_credentials && !config->options->config_endpoints)
        return rf_fail(err, RF_BAD_INPUT,
                       "it would send the worker's own credentials to its endpoint; use a Secret, "
                       "or run workers with --config-endpoints on");
    settings->endpoint = endpoint;
    const char *needed = rf_eq(type, "Static") ? "url.static" : "url.dynamic";
    return !rf_is_zero(rf_at(endpoint, needed)) ||
           rf_fail(err, RF_BAD_INPUT, "its endpoint has no address; set endpoint.%s", needed);
}

bool rf_aws_config_load(rf_aws_files *files, rf_arena *arena, const rf_config *config,
                        rf_aws_settings *settings, rf_error *err) {
    const char *source = rf_str(rf_at(config->spec, "credentials.source"));
    bool keys = rf_eq(source, "Secret"), web = rf_eq(source, "WebIdentity");
    bool chain = rf_eq(source, "IRSA") || rf_eq(source, "PodIdentity");
    if (!keys && !web && !chain)
        return rf_fail(err, RF_BAD_INPUT,
                       "the source %s is not supported; use Secret, IRSA, WebIdentity or "
                       "PodIdentity",
                       rf_one_line(arena, source, 40));
    if (!(chain ? rf_aws_settings_load : rf_aws_settings_without_credentials)(files, arena,
                                                                              settings, err) ||
        (keys && !take_keys(arena, config, settings, err)) ||
        (web && !take_web_identity(arena, config, settings, err)))
        return false;
    if (settings->source == RF_AWS_INSTANCE &&
        rf_true(rf_get(config->spec, "skip_metadata_api_check")))
        return rf_fail(err, RF_BAD_INPUT,
                       "the worker has no AWS credentials but the instance's, which "
                       "skip_metadata_api_check forbids; remove that, or " RF_AWS_CREDENTIALS_HINT);
    settings->path_style = rf_true(rf_get(config->spec, "s3_use_path_style"));
    settings->partition = rf_str(rf_at(config->spec, "endpoint.partitionId"));
    add_roles(arena, rf_get(config->spec, "assumeRoleChain"), settings);
    return take_endpoint(config, chain || settings->token_file, settings, err);
}

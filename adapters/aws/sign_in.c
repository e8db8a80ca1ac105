// Gets AWS keys from their source, and assumes each role in turn.
#include "adapters/aws/sign_in.h"

typedef struct {
    rf_job *job;
    rf_arena *arena;
    const rf_aws_settings *settings;
    rf_result *result;
} signing_in;

// A function here that returns NULL is either waiting for a reply, or has put a fault in the
// result.

const rf_value *rf_aws_given_keys(rf_arena *arena, const rf_aws_settings *settings) {
    rf_value *keys = rf_object(arena);
    rf_set_str(arena, keys, "AccessKeyId", settings->access_key_id);
    rf_set_str(arena, keys, "SecretAccessKey", settings->secret_access_key);
    rf_set_str(arena, keys, "SessionToken", settings->session_token);
    return keys;
}

const rf_reply *rf_aws_ask_sts(rf_job *job, const char *operation, const rf_value *input,
                               const rf_value *keys) {
    rf_arena *arena = rf_job_arena(job);
    rf_value *params = rf_object(arena);
    rf_set(arena, params, "input", input ? input : rf_object(arena));
    rf_set(arena, params, "keys", keys);
    return rf_job_ask(job, &(rf_call){RF_READ_ONE, RF_AWS_SIGN_IN, operation, params});
}

bool rf_aws_metadata_encode(rf_arena *arena, const rf_call *call, rf_http_request *request,
                            rf_error *err) {
    request->method = rf_get_str(call->params, "method");
    RF_EACH(header, rf_get(call->params, "headers"))
        rf_http_header_set(arena, &request->headers, header->key, rf_str(header->value));
    return rf_http_headers_check(&request->headers, err) &&
           rf_http_set_url(arena, request, rf_get_str(call->params, "url"), err);
}

void rf_aws_metadata_decode(rf_arena *arena, const rf_call *call, const rf_http_response *response,
                            rf_reply *reply) {
    if (response->status == 200) {
        reply->value =
            rf_string(arena, rf_strndup(arena, response->body.data, response->body.size));
        return;
    }
    bool passing = response->status == 429 || response->status >= 500;
    reply->fault = passing ? RF_FAULT_UNKNOWN : RF_FAULT_DENIED;
    reply->message = rf_format(arena, "%s: HTTP %d; check the role of the worker's machine or pod",
                               call->operation, response->status);
}

static const rf_value *value_of(const signing_in *s, const rf_reply *reply) {
    if (reply && reply->fault)
        rf_job_fail(s->result, reply);
    return reply ? reply->value : NULL;
}

static const char *fetch(const signing_in *s, const char *name, const char *method,
                         const char *path, const rf_entry header) {
    rf_value *params = rf_object(s->arena), *headers = rf_object(s->arena);
    rf_set(s->arena, headers, header.key, header.value);
    rf_set(s->arena, params, "headers", headers);
    rf_set_str(s->arena, params, "method", method);
    rf_set_str(s->arena, params, "url", rf_format(s->arena, "%s%s", s->settings->place, path));
    rf_call call = {RF_READ_ONE, RF_METADATA_SERVICE, name, params};
    return rf_str(value_of(s, rf_job_ask(s->job, &call)));
}

static const rf_value *checked(const signing_in *s, const rf_value *keys, const char *giver) {
    const char *expiry = rf_get_str(keys, "Expiration");
    int64_t time;
    if (!rf_blank(rf_get_str(keys, "AccessKeyId")) &&
        !rf_blank(rf_get_str(keys, "SecretAccessKey")) &&
        (rf_blank(expiry) || rf_time_parse(expiry, &time)))
        return keys;
    rf_job_refuse(s->job, s->result, RF_FAULT_DENIED,
                  "%s gave no usable AWS credentials; it must give AccessKeyId, SecretAccessKey "
                  "and any Expiration in RFC 3339",
                  giver);
    return NULL;
}

static const rf_value *served_keys(const signing_in *s, const char *json, const char *giver) {
    const rf_value *keys = json ? checked(s, rf_json_read(s->arena, json), giver) : NULL;
    if (!keys)
        return NULL;
    rf_value *named = rf_edit(s->arena, keys);
    rf_set(s->arena, named, "SessionToken", rf_get(keys, "Token"));
    return named;
}

// The token file is read only once for each sign-in. The sign-in runs again after each reply (see
// job.h), and a token that was rotated meanwhile would make it start over.
static bool read_token(const signing_in *s, const char **token) {
    const char *path = s->settings->token_file;
    *token = path ? rf_job_memo(s->job, "token") : s->settings->token;
    if (*token || !path)
        return true;
    rf_bytes text;
    rf_error err;
    if (!rf_credentials_file(s->arena, path, &text, &err))
        return !rf_job_refuse(s->job, s->result, RF_FAULT_DENIED,
                              "cannot read the token in %s: %s; check that it is mounted", path,
                              err.text);
    *token = rf_token_text(rf_job_batch_arena(s->job), text);
    rf_job_set_memo(s->job, "token", *token);
    return true;
}

static const rf_value *assume(const signing_in *s, const char *operation, const rf_value *input,
                              const rf_value *keys) {
    const rf_value *reply = value_of(s, rf_aws_ask_sts(s->job, operation, input, keys));
    return reply ? checked(s, rf_get(reply, "Credentials"), operation) : NULL;
}

static const rf_value *from_web_identity(const signing_in *s) {
    const char *token;
    if (!read_token(s, &token))
        return NULL;
    rf_value *input = rf_edit(s->arena, s->settings->web_role);
    rf_set_str(s->arena, input, "WebIdentityToken", token);
    return assume(s, "AssumeRoleWithWebIdentity", input, NULL);
}

static const rf_value *from_process(const signing_in *s) {
    const rf_command_end *end = rf_job_command(s->job, s->settings->place);
    if (!end)
        return NULL;
    rf_error err;
    const rf_value *keys = end->failure ? NULL : rf_json_parse(s->arena, end->output, &err);
    if (rf_num(rf_get(keys, "Version")) == 1)
        return checked(s, keys, "credential_process");
    rf_job_refuse(s->job, s->result, RF_FAULT_DENIED,
                  "the profile's credential_process %s; run it by hand to see why",
                  end->failure ? end->failure : "printed no JSON with \"Version\": 1");
    return NULL;
}

static const rf_value *from_container(const signing_in *s) {
    const char *token;
    if (!read_token(s, &token))
        return NULL;
    rf_entry header = {"Authorization", rf_string(s->arena, token)};
    return served_keys(s, fetch(s, "GetContainerCredentials", "GET", "", header),
                       "the container's endpoint");
}

static const rf_value *from_instance(const signing_in *s) {
    static const char roles[] = "/latest/meta-data/iam/security-credentials/";
    rf_entry header = {"X-aws-ec2-metadata-token-ttl-seconds", rf_string(s->arena, "300")};
    const char *token = fetch(s, "GetMetadataToken", "PUT", "/latest/api/token", header);
    header = (rf_entry){"X-aws-ec2-metadata-token",
                        rf_string(s->arena, rf_token_text(s->arena, rf_bytes_of(token)))};
    const char *role = token ? fetch(s, "GetInstanceRole", "GET", roles, header) : NULL;
    if (!role)
        return NULL;
    role = rf_url_encode(s->arena, rf_token_text(s->arena, rf_bytes_of(role)), "+=,@");
    const char *path = rf_format(s->arena, "%s%s", roles, role);
    return served_keys(s, fetch(s, "GetInstanceCredentials", "GET", path, header),
                       "the instance metadata service");
}

static const rf_value *from_source(const signing_in *s) {
    switch (s->settings->source) {
    case RF_AWS_WEB_IDENTITY:
        return from_web_identity(s);
    case RF_AWS_PROCESS:
        return from_process(s);
    case RF_AWS_CONTAINER:
        return from_container(s);
    case RF_AWS_INSTANCE:
        return from_instance(s);
    default:
        return rf_aws_given_keys(s->arena, s->settings);
    }
}

bool rf_aws_sign_in(rf_job *job, const rf_aws_settings *settings, const rf_value **keys,
                    rf_result *result) {
    signing_in s = {job, rf_job_arena(job), settings, result};
    *keys = from_source(&s);
    RF_EACH(role, settings->roles)
        *keys = *keys ? assume(&s, "AssumeRole", role->value, *keys) : NULL;
    return *keys || result->fault;
}

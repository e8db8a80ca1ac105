// AWS as an rf_provider: sessions, and the encoding, signing and decoding of calls.
#include "adapters/aws/provider.h"

#include "adapters/aws/call.h"
#include "adapters/aws/config.h"
#include "adapters/aws/endpoint.h"
#include "adapters/aws/fault.h"
#include "adapters/aws/lease.h"
#include "adapters/aws/long_running.h"
#include "adapters/aws/sign_in.h"
#include "adapters/aws/wire/codec.h"
#include "adapters/aws/wire/sigv4.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    rf_aws_files files;
    rf_wire_models models;
    rf_table_cache tables;
    rf_error_rule_cache error_rules;
    rf_sigv4_cache signing_keys;
    rf_map leases;
} aws_state;

typedef struct {
    aws_state *state;
    rf_aws_settings settings;
    const char *region;
    const rf_value *keys; // the keys that the settings give directly
    rf_aws_lease *lease;  // temporary keys; NULL if `keys` are used as they are
    const char *account;  // set once tasks run
} aws_session;

const rf_reply *rf_aws_read(rf_job *job, const char *service, const char *operation,
                            const rf_value *params) {
    return rf_job_ask(job, &(rf_call){RF_READ_ONE, service, operation, params});
}

const rf_reply *rf_aws_read_all(rf_job *job, const char *service, const char *operation,
                                const rf_value *params) {
    return rf_job_ask(job, &(rf_call){RF_READ_ALL, service, operation, params});
}

const char *rf_aws_region(const rf_job *job) {
    const aws_session *aws = rf_job_session(job)->own;
    return aws->region;
}

const char *rf_aws_partition(const rf_job *job) {
    return rf_aws_partition_of(rf_aws_region(job));
}

const char *rf_aws_presign(rf_job *job, const char *signing_name, rf_http_request request,
                           int64_t life, int64_t *keys_last_until, rf_error *err) {
    const aws_session *aws = rf_job_session(job)->own;
    const rf_value *keys = aws->lease ? aws->lease->keys : aws->keys;
    const rf_sigv4_params params = {.access_key_id = rf_get_str(keys, "AccessKeyId"),
                                    .secret_access_key = rf_get_str(keys, "SecretAccessKey"),
                                    .session_token = rf_get_str(keys, "SessionToken"),
                                    .region = aws->region,
                                    .service = signing_name,
                                    .time = rf_job_now(job)};
    *keys_last_until = aws->lease ? aws->lease->renew_at : RF_NEVER;
    return rf_sigv4_presign(rf_job_arena(job), &params, request, life, err);
}

static void *open_state(void) {
    aws_state *state = rf_heap_alloc(sizeof *state);
    state->tables.dialect = &rf_aws_dialect;
    state->error_rules.cloud = "aws";
    return state;
}

static void close_state(void *opened) {
    aws_state *state = opened;
    rf_aws_files_free(&state->files);
    rf_wire_models_free(&state->models);
    rf_table_cache_free(&state->tables);
    rf_error_rule_cache_free(&state->error_rules);
    rf_aws_leases_free(&state->leases);
    free(state);
}

// A digest of every setting that affects whose credentials the session gets.
static const char *digest_of(rf_arena *arena, const aws_session *aws) {
    const rf_aws_settings *settings = &aws->settings;
    const char *source = NULL;
    const char *parts[] = {rf_json(arena, aws->keys),
                           settings->place,
                           settings->token,
                           settings->token_file,
                           rf_json(arena, settings->web_role),
                           rf_json(arena, settings->roles),
                           rf_json(arena, settings->endpoint),
                           rf_aws_partition_of(aws->region),
                           rf_aws_endpoint_override(arena, settings, "STS", &source)};
    rf_value *all = rf_list(arena);
    for (size_t i = 0; i < RF_COUNT(parts); i++)
        rf_push(arena, all, rf_string(arena, rf_bytes_of(parts[i]).data));
    return rf_sha256_hex(arena, rf_bytes_of(rf_json(arena, all)));
}

static bool begin(void *state, rf_arena *arena, const rf_identity *identity,
                  const rf_config *config, rf_session *session, rf_error *err) {
    aws_session *aws = RF_NEW(arena, aws_session, 1);
    rf_aws_settings *settings = &aws->settings;
    aws->state = state;
    if (config->spec ? !rf_aws_config_load(&aws->state->files, arena, config, settings, err)
                     : !rf_aws_settings_load(&aws->state->files, arena, settings, err))
        return false;
    aws->region = rf_blank(identity->region) ? rf_aws_default_region(settings) : identity->region;
    aws->keys = rf_aws_given_keys(arena, settings);
    *session = (rf_session){
        .credentials = digest_of(arena, aws),
        .identify_at = aws->region,
        .ca_file = settings->ca_bundle,
        .own = aws,
    };
    if (settings->source != RF_AWS_KEYS || rf_count(settings->roles))
        aws->lease = rf_aws_lease_for(&aws->state->leases, session);
    return true;
}

static bool fail_sign_in(rf_job *job, const aws_session *aws, rf_result *result) {
    // If the metadata service has never given keys, this machine is most likely not on EC2.
    if (aws->settings.source == RF_AWS_INSTANCE && !aws->lease->keys &&
        rf_eq(result->call, "GetMetadataToken"))
        return rf_job_refuse(job, result, RF_FAULT_DENIED, RF_AWS_NO_INSTANCE_ROLE);
    return true;
}

static bool identify(rf_job *job, rf_result *result) {
    const aws_session *aws = rf_job_session(job)->own;
    const rf_value *keys = NULL;
    if (!rf_aws_sign_in(job, &aws->settings, &keys, result))
        return false;
    if (!keys)
        return fail_sign_in(job, aws, result);
    const rf_reply *reply = aws->lease ? rf_aws_ask_sts(job, "GetCallerIdentity", NULL, keys)
                                       : rf_aws_read(job, "sts", "GetCallerIdentity", NULL);
    if (!reply)
        return false;
    if (reply->fault)
        return rf_job_fail(result, reply);
    const char *account = rf_get_str(reply->value, "Account");
    if (rf_blank(account) || account[strspn(account, "0123456789")])
        return rf_job_refuse(job, result, RF_FAULT_UNKNOWN,
                             "GetCallerIdentity: the reply names no account; check the endpoint");
    if (aws->lease)
        rf_aws_lease_renew(aws->lease, keys, account);
    result->account = account;
    result->principal = rf_get_str(reply->value, "Arn");
    return true;
}

void rf_aws_pin_account(rf_job *job) {
    aws_session *aws = rf_job_session(job)->own;
    aws->account = rf_job_account(job);
}

static bool run(rf_job *job, rf_result *result) {
    aws_session *aws = rf_job_session(job)->own;
    rf_aws_pin_account(job);
    return rf_table_run(&aws->state->tables, job, result);
}

static bool signs_in(const rf_call *call) {
    return rf_eq(call->service, RF_AWS_SIGN_IN);
}

// NULL for a call that isn't signed.
static const rf_value *keys_for(const aws_session *aws, const rf_call *call) {
    if (signs_in(call) || rf_eq(call->service, RF_METADATA_SERVICE))
        return rf_get(call->params, "keys");
    return aws->lease ? aws->lease->keys : aws->keys;
}

static const rf_wire_operation *operation_of(const rf_session *session, const rf_call *call,
                                             rf_error *err) {
    const aws_session *aws = session->own;
    const rf_wire_service *service =
        rf_wire_service_get(&aws->state->models, signs_in(call) ? "sts" : call->service, err);
    if (!service)
        return NULL;
    const rf_wire_operation *operation = rf_wire_operation_find(service, call->operation);
    if (!operation)
        rf_fail(err, RF_BAD_INPUT, "the table of %s lacks this call; run scripts/generate-apis",
                call->service);
    return operation;
}

static bool encode(const rf_session *session, rf_arena *arena, const rf_call *call,
                   rf_http_request *request, rf_error *err) {
    const aws_session *aws = session->own;
    if (rf_eq(call->service, RF_METADATA_SERVICE))
        return rf_aws_metadata_encode(arena, call, request, err);
    const rf_value *input = signs_in(call) ? rf_get(call->params, "input") : call->params;
    const rf_wire_operation *operation = operation_of(session, call, err);
    const char *bucket = rf_eq(call->service, "s3") ? rf_get_str(call->params, "Bucket") : NULL;
    return operation && rf_wire_encode(arena, operation, input, request, err) &&
           rf_aws_address(arena, &aws->settings, operation->service, aws->region, bucket, request,
                          err);
}

// `sign`, `decode` and `next_page` get only calls that `encode` accepted, so operation_of succeeds.
static bool sign(const rf_session *session, rf_arena *arena, const rf_call *call, int64_t now,
                 rf_http_request *request, rf_error *err) {
    const aws_session *aws = session->own;
    const rf_value *keys = keys_for(aws, call);
    if (!keys)
        return true;
    if (aws->lease && !signs_in(call) && !rf_eq(aws->lease->account, aws->account))
        return rf_fail(err, RF_BAD_INPUT,
                       "the renewed credentials are for another account; check their source");
    const rf_wire_service *service = operation_of(session, call, err)->service;
    rf_sigv4_params params = {
        .access_key_id = rf_get_str(keys, "AccessKeyId"),
        .secret_access_key = rf_get_str(keys, "SecretAccessKey"),
        .session_token = rf_get_str(keys, "SessionToken"),
        .region = rf_aws_signing_region(&aws->settings, service, aws->region),
        .service = service->signing_name,
        .time = now,
    };
    return rf_sigv4_sign(arena, &aws->state->signing_keys, &params, request, err) ||
           rf_fail(err, err->code, "%s; check the AWS credentials", err->text);
}

enum { BAD_REQUEST = 400 };

// Some of EC2's calls take several objects, and list those that failed in a successful reply.
// refold names one object in such a call, so that object's error is the call's.
static bool take_failed_item(rf_wire_reply *wire) {
    const rf_value *error = rf_at(wire->output, "Unsuccessful[0].Error");
    const char *code = rf_get_str(error, "Code"), *message = rf_get_str(error, "Message");
    if (!code)
        return false;
    wire->output = NULL;
    wire->code = code;
    wire->message = message ? message : "";
    return true;
}

static void decode(const rf_session *session, rf_arena *arena, const rf_call *call,
                   const rf_http_response *response, rf_reply *reply) {
    const aws_session *aws = session->own;
    if (rf_eq(call->service, RF_METADATA_SERVICE)) {
        rf_aws_metadata_decode(arena, call, response, reply);
        return;
    }
    rf_error err;
    rf_wire_reply wire = {0};
    const rf_wire_operation *operation = operation_of(session, call, &err);
    if (!rf_wire_decode(arena, operation, response, &wire, &err) ||
        (wire.output && !rf_wire_is_whole(arena, operation, response, &wire))) {
        reply->fault = RF_FAULT_UNKNOWN;
        reply->message =
            rf_format(arena, "%s: the reply is not one of AWS's; if this lasts, check the endpoint",
                      call->operation);
        return;
    }
    reply->request_id = rf_one_line(arena, wire.request_id, 128);
    bool item_failed = take_failed_item(&wire);
    int status = item_failed ? BAD_REQUEST : response->status;
    reply->value = wire.output;
    if (wire.output)
        return;
    bool coded = !rf_eq(wire.code, rf_format(arena, "%d", status));
    const rf_value *keys = keys_for(aws, call);
    const rf_value *token =
        keys ? rf_get(keys, "SessionToken") : rf_at(call->params, "input.WebIdentityToken");
    rf_aws_error error = {
        .service = operation->service->name,
        .call = call->operation,
        .status = status,
        .code = coded ? rf_one_line(arena, wire.code, 80) : "",
        .message = wire.message,
        .bare = rf_eq(operation->method, "HEAD"),
        .hidden = {rf_str(token), rf_get_str(keys, "SecretAccessKey"), wire.request_id},
    };
    rf_aws_verdict verdict = rf_aws_classify(arena, &aws->state->error_rules, &error);
    reply->fault = verdict.fault;
    reply->refused = verdict.refused || item_failed;
    reply->code = error.code;
    reply->detail = wire.message;
    reply->message = verdict.line;
    // The temporary keys expired early. The next try renews them.
    if (aws->lease && !signs_in(call) &&
        (rf_starts(error.code, "ExpiredToken") || rf_eq(error.code, "RequestExpired"))) {
        aws->lease->usable_until = 0;
        reply->fault = RF_FAULT_NOT_YET;
    }
}

static const rf_value *next_page(const rf_session *session, rf_arena *arena, const rf_call *call,
                                 const rf_value *page) {
    rf_error err;
    const rf_wire_operation *operation = operation_of(session, call, &err);
    return operation->paging ? rf_wire_next_page(arena, operation, call->params, page) : NULL;
}

static rf_long_running read_operation(const rf_session *session, rf_arena *arena,
                                      const rf_reply *reply) {
    (void)session;
    return rf_aws_read_operation(arena, reply);
}

const rf_provider rf_aws_provider = {
    .cloud = "aws",
    .trust_hint = "check the endpoint and AWS_CA_BUNDLE",
    .open = open_state,
    .close = close_state,
    .begin = begin,
    .identify = identify,
    .run = run,
    .encode = encode,
    .sign = sign,
    .decode = decode,
    .next_page = next_page,
    .read_operation = read_operation,
};

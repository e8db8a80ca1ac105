// Runs the AWS codec and signer. Each line of input is a JSON job, and gets a line of JSON back:
//
//     {table, operation, params}    the request
//     {table, operation, response}  the reply
//     {request, signer}             the request, signed
//     {call, status, code}          the error's class
//
// `table` is a table's text, headers are [NAME, VALUE] pairs and bodies are base64. A job that the
// codec refuses gives {refused}.
#include "adapters/aws/fault.h"
#include "adapters/aws/wire/codec.h"
#include "adapters/aws/wire/sigv4.h"

#include <stdio.h>
#include <stdlib.h>

static bool read_message(rf_arena *arena, const rf_value *message, rf_http_headers *headers,
                         rf_bytes *body, rf_error *err) {
    RF_EACH(pair, rf_get(message, "headers"))
        rf_http_header_add(arena, headers, rf_str(rf_item(pair->value, 0)),
                           rf_str(rf_item(pair->value, 1)));
    return rf_unbase64(arena, rf_get_str(message, "body"), body) ||
           rf_fail(err, RF_BAD_INPUT, "the body is not base64");
}

static const rf_value *show_request(rf_arena *arena, const rf_http_request *request) {
    rf_value *shown = rf_object(arena), *headers = rf_object(arena);
    for (size_t i = 0; i < request->headers.count; i++)
        rf_set_str(arena, headers, rf_lower(arena, request->headers.items[i].name),
                   request->headers.items[i].value);
    rf_set(arena, shown, "headers", headers);
    rf_set_str(arena, shown, "method", request->method);
    rf_set_str(arena, shown, "host", request->host);
    rf_set_str(arena, shown, "path", request->path);
    rf_set_str(arena, shown, "query", request->query);
    rf_set_str(arena, shown, "body", rf_base64(arena, request->body));
    return shown;
}

static const rf_value *sign(rf_arena *arena, const rf_value *job, rf_error *err) {
    static rf_sigv4_cache cache;
    const rf_value *given = rf_get(job, "request"), *signer = rf_get(job, "signer");
    rf_http_request request = {.method = rf_get_str(given, "method"),
                               .host = rf_get_str(given, "host"),
                               .path = rf_get_str(given, "path"),
                               .query = rf_get_str(given, "query")};
    rf_sigv4_params params = {.access_key_id = rf_get_str(signer, "key"),
                              .secret_access_key = rf_get_str(signer, "secret"),
                              .session_token = rf_get_str(signer, "token"),
                              .region = rf_get_str(signer, "region"),
                              .service = rf_get_str(signer, "service"),
                              .time = (int64_t)rf_num(rf_get(signer, "time"))};
    bool ok = read_message(arena, given, &request.headers, &request.body, err) &&
              rf_sigv4_sign(arena, &cache, &params, &request, err);
    return ok ? show_request(arena, &request) : NULL;
}

static const rf_value *decode(rf_arena *arena, const rf_wire_operation *operation,
                              const rf_value *given, rf_error *err) {
    rf_http_response response = {.status = (int)rf_num(rf_get(given, "status"))};
    rf_wire_reply reply;
    if (!read_message(arena, given, &response.headers, &response.body, err) ||
        !rf_wire_decode(arena, operation, &response, &reply, err))
        return NULL;
    rf_value *shown = rf_object(arena);
    rf_set(arena, shown, "output", reply.output);
    rf_set(arena, shown, "details", reply.details);
    rf_set_str(arena, shown, "code", reply.code);
    rf_set_str(arena, shown, "message", reply.message);
    return shown;
}

static const rf_value *classify(rf_arena *arena, const rf_value *job) {
    rf_error_rule_cache rules = {.cloud = "aws"};
    rf_aws_error error = {.service = rf_get_str(job, "service"),
                          .call = rf_get_str(job, "call"),
                          .status = (int)rf_num(rf_get(job, "status")),
                          .code = rf_get_str(job, "code")};
    rf_fault fault = rf_aws_classify(arena, &rules, &error).fault;
    rf_error_rule_cache_free(&rules);
    return rf_number(arena, fault);
}

static const rf_value *run(rf_arena *arena, const rf_value *job, rf_error *err) {
    if (rf_get(job, "code"))
        return classify(arena, job);
    if (rf_get(job, "signer"))
        return sign(arena, job, err);
    const rf_wire_service *service =
        rf_wire_service_parse(arena, rf_bytes_of(rf_get_str(job, "table")), err);
    if (!service)
        return NULL;
    const rf_wire_operation *operation =
        rf_wire_operation_find(service, rf_get_str(job, "operation"));
    if (!operation) {
        rf_fail(err, RF_BAD_INPUT, "the table lacks the operation");
        return NULL;
    }
    if (rf_get(job, "response"))
        return decode(arena, operation, rf_get(job, "response"), err);
    rf_http_request request = {0};
    return rf_wire_encode(arena, operation, rf_get(job, "params"), &request, err)
               ? show_request(arena, &request)
               : NULL;
}

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        RF_SCRATCH(arena);
        rf_error err;
        const rf_value *job = rf_json_parse(&arena, rf_bytes_of(line), &err);
        const rf_value *answer = job ? run(&arena, job, &err) : NULL;
        if (!answer)
            answer = rf_with(&arena, NULL, "refused", rf_string(&arena, err.text));
        puts(rf_json(&arena, answer));
        (void)fflush(stdout);
    }
    free(line);
    return 0;
}

// Tells a result from an error, and from a reply that isn't AWS's.
#include "adapters/aws/wire/codec.h"
#include "adapters/aws/wire/output.h"
#include "adapters/aws/wire/s3.h"
#include "adapters/aws/wire/scalar.h"

#include <string.h>

typedef struct {
    rf_wire_reader reader;
    rf_arena *arena;
    const rf_wire_operation *operation;
    const rf_http_response *response;
    bool speaks_json;
    // The body, if it parses in the protocol's syntax.
    const rf_xml *xml;
    const rf_value *json;
} decoder;

static const char *first_of(const char *a, const char *b) {
    return rf_blank(a) ? b : a;
}

static const char *header(const decoder *d, const char *name) {
    return rf_strdup(d->arena, first_of(rf_http_header_get(&d->response->headers, name), ""));
}

static const char *request_id(const decoder *d) {
    static const char *const names[] = {"RequestId", "RequestID", "requestId"};
    const char *id = first_of(header(d, "x-amzn-RequestId"), header(d, "x-amz-request-id"));
    id = first_of(id, rf_xml_child_text(rf_xml_child(d->xml, "ResponseMetadata"), "RequestId"));
    for (size_t i = 0; i < RF_COUNT(names); i++)
        id = first_of(id, rf_xml_child_text(d->xml, names[i]));
    return first_of(id, "");
}

static const rf_xml *error_element(const rf_xml *root) {
    if (!root || rf_eq(root->name, "Error"))
        return root;
    if (rf_eq(root->name, "Response"))
        return rf_xml_child(rf_xml_child(root, "Errors"), "Error");
    // Some services, and moto, put Errors in an ErrorResponse.
    const rf_xml *list = rf_xml_child(root, "Errors");
    return rf_ends(root->name, "ErrorResponse") ? rf_xml_child(list ? list : root, "Error") : NULL;
}

static rf_value *error_texts(const decoder *d) {
    enum { MOST = 64 };
    rf_value *texts = rf_object(d->arena);
    const rf_xml *error = error_element(d->xml);
    for (const rf_xml *part = error ? error->first : NULL; part; part = part->next)
        if (!part->first && rf_count(texts) < MOST)
            rf_set_str(d->arena, texts, part->name, part->text);
    RF_EACH(entry, rf_is(d->json, RF_OBJECT) ? d->json : NULL)
        if (rf_str(entry->value))
            rf_set(d->arena, texts, entry->key, entry->value);
    return texts;
}

// Removes the members with these names, and returns the first that isn't blank.
static const char *take(rf_arena *arena, rf_value *texts, const char *const names[3]) {
    const char *text = NULL;
    for (size_t i = 0; i < 3; i++) {
        text = first_of(text, rf_get_str(texts, names[i]));
        rf_set(arena, texts, names[i], NULL);
    }
    return first_of(text, "");
}

// JSON services may write a code as "NAMESPACE#Code:URL".
static const char *json_code(const decoder *d, const char *in_body) {
    const char *legacy = header(d, "x-amzn-query-error");
    if (strcspn(legacy, ";"))
        return rf_strndup(d->arena, legacy, strcspn(legacy, ";"));
    const char *code = first_of(header(d, "x-amzn-ErrorType"), in_body);
    code = rf_strndup(d->arena, code, strcspn(code, ":,"));
    return strrchr(code, '#') ? strrchr(code, '#') + 1 : code;
}

static const char *reason_phrase(int status) {
    static const struct {
        int status;
        const char *phrase;
    } phrases[] = {
        {301, "Moved Permanently"},   {304, "Not Modified"},        {307, "Temporary Redirect"},
        {400, "Bad Request"},         {401, "Unauthorized"},        {403, "Forbidden"},
        {404, "Not Found"},           {405, "Method Not Allowed"},  {409, "Conflict"},
        {412, "Precondition Failed"}, {429, "Too Many Requests"},   {500, "Internal Server Error"},
        {502, "Bad Gateway"},         {503, "Service Unavailable"}, {504, "Gateway Timeout"},
    };
    for (size_t i = 0; i < RF_COUNT(phrases); i++)
        if (phrases[i].status == status)
            return phrases[i].phrase;
    return "";
}

static void read_error(const decoder *d, rf_wire_reply *reply) {
    static const char *const codes[] = {"__type", "Code", "code"};
    static const char *const messages[] = {"Message", "message", "errorMessage"};
    rf_value *texts = error_texts(d);
    const char *code = take(d->arena, texts, codes);
    reply->code = d->speaks_json ? json_code(d, code) : code;
    reply->message = take(d->arena, texts, messages);
    reply->details = texts;
    if (*reply->code)
        return;
    reply->code = rf_format(d->arena, "%d", d->response->status);
    reply->message = first_of(reply->message, reason_phrase(d->response->status));
}

static bool has_body_members(const rf_shape *shape) {
    for (size_t i = 0; i < shape->member_count; i++)
        if (rf_wire_in_reply_body(&shape->members[i]))
            return true;
    return false;
}

static bool is_web_page(const decoder *d) {
    enum { OPENING = 512 };
    rf_bytes body = d->response->body;
    const char *start = rf_strndup(d->arena, body.data, body.size < OPENING ? body.size : OPENING);
    return strcasestr(start, "<html") || strcasestr(start, "<!DOCTYPE");
}

// The read_*body functions return the members in the body, or NULL if the body isn't a reply to
// this operation.
static const rf_value *read_query_body(decoder *d) {
    const rf_wire_operation *operation = d->operation;
    bool says_nothing = !operation->output->shape->member_count;
    if (!d->xml)
        return says_nothing && !d->response->body.size ? rf_object(d->arena) : NULL;
    // Check the root element's name: a reply to another call would decode as an empty listing.
    bool listing = rf_starts(operation->name, "Describe");
    if (!rf_ends(d->xml->name, "Response") ||
        (listing && !rf_starts(d->xml->name, operation->name)))
        return NULL;
    bool wrapped = operation->result_wrapper && !says_nothing;
    return rf_wire_read_xml(&d->reader, operation->output,
                            wrapped ? rf_xml_child(d->xml, operation->result_wrapper) : d->xml);
}

static const rf_value *read_raw_body(decoder *d, const rf_member *payload) {
    rf_bytes body = d->response->body;
    bool blob = payload->shape->type == RF_SHAPE_BLOB;
    const char *text =
        blob ? rf_base64(d->arena, body) : rf_strndup(d->arena, body.data, body.size);
    if (!blob && (strlen(text) < body.size || !rf_is_utf8(body)))
        return NULL;
    return rf_with(d->arena, NULL, payload->name, rf_string(d->arena, text));
}

static const rf_value *read_body(decoder *d) {
    const rf_wire_operation *operation = d->operation;
    const rf_member *payload = operation->output->shape->payload;
    const rf_member *root = payload ? payload : operation->output;
    rf_wire_protocol protocol = operation->service->protocol;
    if (protocol == RF_WIRE_QUERY || protocol == RF_WIRE_EC2)
        return read_query_body(d);
    bool expected = has_body_members(operation->output->shape), s3 = rf_wire_is_s3(operation);
    // The protocols allow an empty body to mean "no members". But a paged listing, or an S3 reply
    // that has body members, always has a body, so an empty body is refused there.
    bool needed = expected && (s3 || operation->paging) && !rf_wire_is_raw(payload);
    if (!d->response->body.size)
        return needed ? NULL : rf_object(d->arena);
    if (rf_wire_is_raw(payload))
        return read_raw_body(d, payload);
    if (!expected)
        return !d->json && is_web_page(d) ? NULL : rf_object(d->arena);
    if (d->xml && rf_eq(rf_lower(d->arena, d->xml->name), "html"))
        return NULL;
    // In GetBucketLocation's reply, the root element is itself the only member.
    if (s3 && d->xml && rf_eq(operation->name, "GetBucketLocation"))
        return rf_with(d->arena, NULL, "LocationConstraint", rf_string(d->arena, d->xml->text));
    const rf_value *value = d->speaks_json ? rf_wire_read_json(&d->reader, root, d->json)
                                           : rf_wire_read_xml(&d->reader, root, d->xml);
    return value && payload ? rf_with(d->arena, NULL, payload->name, value) : value;
}

static const rf_value *read_output(decoder *d) {
    const rf_value *body = read_body(d);
    if (!body)
        return NULL;
    rf_value *output = rf_edit(d->arena, body);
    const rf_shape *shape = d->operation->output->shape;
    for (size_t i = 0; i < shape->member_count; i++)
        if (!rf_wire_in_reply_body(&shape->members[i]))
            rf_set(d->arena, output, shape->members[i].name,
                   rf_wire_read_head(&d->reader, &shape->members[i], d->response,
                                     rf_wire_is_s3(d->operation)));
    return d->reader.misfit ? NULL : rf_wire_s3_output(d->arena, d->operation, output);
}

bool rf_wire_decode(rf_arena *arena, const rf_wire_operation *operation,
                    const rf_http_response *response, rf_wire_reply *reply, rf_error *err) {
    rf_wire_protocol protocol = operation->service->protocol;
    decoder d = {.reader.arena = arena,
                 .arena = arena,
                 .operation = operation,
                 .response = response,
                 .speaks_json = protocol == RF_WIRE_JSON || protocol == RF_WIRE_REST_JSON};
    bool success = response->status / 100 == 2;
    // A raw payload, such as an S3 object's content, may look like an error, so it isn't parsed.
    if (!success || !rf_wire_is_raw(operation->output->shape->payload)) {
        rf_error ignored;
        d.json = d.speaks_json ? rf_json_parse(arena, response->body, &ignored) : NULL;
        d.xml = d.speaks_json ? NULL : rf_xml_parse(arena, response->body);
    }
    *reply = (rf_wire_reply){
        .code = "", .message = "", .request_id = request_id(&d), .xml = d.xml, .json = d.json};
    if (!success || error_element(d.xml)) {
        read_error(&d, reply);
        return true;
    }
    reply->output = read_output(&d);
    if (reply->output)
        return true;
    if (d.reader.misfit)
        return rf_fail(err, RF_UNAVAILABLE, "%s: the reply's %s is not of the type that AWS states",
                       operation->name, first_of(d.reader.misfit, "body"));
    return rf_fail(err, RF_UNAVAILABLE, "%s: the body is not this call's reply", operation->name);
}

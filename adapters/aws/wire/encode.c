// Puts parameters in their places in an HTTP request.
#include "adapters/aws/wire/codec.h"
#include "adapters/aws/wire/params.h"
#include "adapters/aws/wire/s3.h"
#include "adapters/aws/wire/scalar.h"

#include <openssl/evp.h>
#include <string.h>

typedef struct {
    rf_arena *arena;
    const rf_wire_operation *operation;
    const rf_shape *input;
    const rf_value *params;
    rf_http_request *request;
    rf_error *err;
} encoder;

static void default_header(encoder *e, const char *name, const char *value) {
    if (!rf_http_header_get(&e->request->headers, name))
        rf_http_header_add(e->arena, &e->request->headers, name, value);
}

static const rf_member *member_at(const rf_shape *shape, rf_wire_location location,
                                  const char *wire_name) {
    for (size_t i = 0; i < shape->member_count; i++)
        if (shape->members[i].location == location &&
            (!wire_name || rf_eq(shape->members[i].wire_name, wire_name)))
            return &shape->members[i];
    return NULL;
}

// An empty URI label is refused. With an empty Key, for example, the path would name the bucket.
static const char *path_label(encoder *e, char *name) {
    bool greedy = rf_ends(name, "+");
    name[strcspn(name, "+")] = '\0';
    const rf_member *member = member_at(e->input, RF_IN_URI, name);
    const rf_value *value = member ? rf_get(e->params, member->name) : NULL;
    const char *text = value ? rf_wire_scalar_text(e->arena, member, value, RF_TIME_ISO8601) : "";
    if (value && member->last_segment && strrchr(text, '/'))
        text = strrchr(text, '/') + 1;
    if (*text)
        return rf_url_encode(e->arena, text, greedy ? "/" : "");
    rf_fail(e->err, RF_BAD_INPUT, "%s must have a value", member ? member->name : name);
    return NULL;
}

static const char *host_label(encoder *e, char *name) {
    const char *text = rf_get_str(e->params, name);
    if (!rf_blank(text) && !strpbrk(rf_url_encode(e->arena, text, ""), "%._~"))
        return text;
    rf_fail(e->err, RF_BAD_INPUT, "%s goes in a host name: use letters, digits and '-'", name);
    return NULL;
}

// Replaces each "{NAME}". NULL if a label fails.
static const char *expand(encoder *e, char *template, const char *(*label)(encoder *, char *)) {
    rf_buf out = {.arena = e->arena};
    while (template) {
        rf_buf_str(&out, strsep(&template, "{"));
        const char *text = template ? label(e, strsep(&template, "}")) : "";
        if (!text)
            return NULL;
        rf_buf_str(&out, text);
    }
    return rf_buf_text(&out);
}

static void add_query(encoder *e, rf_buf *query, const char *name, const rf_member *member,
                      const rf_value *value) {
    if (!member->shape->item) {
        const char *text = rf_wire_scalar_text(e->arena, member, value, RF_TIME_ISO8601);
        rf_buf_format(query, "%s%s=%s", query->size ? "&" : "", rf_url_encode(e->arena, name, ""),
                      rf_url_encode(e->arena, text, ""));
        return;
    }
    RF_EACH(entry, value) {
        // If a map's entry has the same query name as a member that is set, only the member is
        // sent.
        const rf_member *named = entry->key ? member_at(e->input, RF_IN_QUERY, entry->key) : NULL;
        bool hidden = named && named != member && rf_get(e->params, named->name);
        if (!hidden && !rf_is(entry->value, RF_NULL))
            add_query(e, query, entry->key ? entry->key : name, member->shape->item, entry->value);
    }
}

static const char *quoted(rf_arena *arena, const char *text) {
    rf_buf out = {.arena = arena};
    rf_buf_char(&out, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            rf_buf_char(&out, '\\');
        rf_buf_char(&out, *text);
    }
    rf_buf_char(&out, '"');
    return rf_buf_text(&out);
}

static const char *header_text(rf_arena *arena, const rf_member *member, const rf_value *value) {
    const rf_member *item = member->shape->item;
    if (!item) {
        const char *text = rf_wire_scalar_text(arena, member, value, RF_TIME_RFC822);
        return member->json_value ? rf_base64(arena, rf_bytes_of(text)) : text;
    }
    rf_buf out = {.arena = arena};
    RF_EACH(entry, value) {
        const char *text = header_text(arena, item, entry->value);
        bool quote = item->shape->type == RF_SHAPE_STRING && strpbrk(text, ",\"");
        rf_buf_format(&out, "%s%s", entry == rf_begin(value) ? "" : ", ",
                      quote ? quoted(arena, text) : text);
    }
    return rf_buf_text(&out);
}

static bool add_headers(encoder *e, const rf_member *member, const rf_value *value) {
    rf_http_headers own = {0};
    if (member->location == RF_IN_HEADER)
        rf_http_header_add(e->arena, &own, member->wire_name, header_text(e->arena, member, value));
    RF_EACH(entry, member->location == RF_IN_HEADERS ? value : NULL)
        rf_http_header_add(e->arena, &own,
                           rf_format(e->arena, "%s%s", member->wire_name, entry->key),
                           header_text(e->arena, member->shape->item, entry->value));
    if (!rf_http_headers_check(&own, e->err))
        return rf_wrap(e->err, "%s", member->name);
    for (size_t i = 0; i < own.count; i++)
        if (member->location == RF_IN_HEADER)
            rf_http_header_set(e->arena, &e->request->headers, own.items[i].name,
                               own.items[i].value);
        else
            default_header(e, own.items[i].name, own.items[i].value);
    return true;
}

static bool bind_members(encoder *e) {
    char *fixed_query = rf_strdup(e->arena, e->operation->uri);
    e->request->path = expand(e, strsep(&fixed_query, "?"), path_label);
    if (!e->request->path)
        return false;
    rf_buf query = {.arena = e->arena};
    rf_buf_str(&query, fixed_query ? fixed_query : "");
    for (size_t i = 0; i < e->input->member_count; i++) {
        const rf_member *member = &e->input->members[i];
        const rf_value *value = rf_get(e->params, member->name);
        if (value && member->location == RF_IN_QUERY)
            add_query(e, &query, member->wire_name, member, value);
        else if (value && !add_headers(e, member, value))
            return false;
    }
    e->request->query = rf_buf_text(&query);
    return true;
}

static bool has_body_value(const encoder *e) {
    RF_EACH(entry, e->params)
        if (rf_shape_member(e->input, entry->key)->location == RF_IN_BODY)
            return true;
    return false;
}

// Each writer returns the body's media type, or NULL if there is no body.
static const char *write_raw(const rf_member *payload, const char *text, rf_buf *body) {
    RF_SCRATCH(scratch);
    rf_bytes bytes = rf_bytes_of(text);
    bool blob = payload->shape->type == RF_SHAPE_BLOB;
    if (!text || (blob && !rf_unbase64(&scratch, text, &bytes)))
        return NULL;
    rf_buf_add(body, bytes.data, bytes.size);
    return blob ? "application/octet-stream" : "text/plain";
}

static const char *write_rest(encoder *e, rf_buf *body) {
    const rf_member *payload = e->input->payload, *root = payload ? payload : e->operation->input;
    const rf_value *value = payload ? rf_get(e->params, payload->name) : e->params;
    if (rf_wire_is_raw(payload))
        return write_raw(payload, rf_str(value), body);
    if (e->operation->service->protocol == RF_WIRE_REST_XML) {
        if (!has_body_value(e))
            return NULL;
        rf_wire_write_xml(body, root, value);
        return "application/xml";
    }
    bool optional = root->shape->is_union || root->shape->type == RF_SHAPE_DOCUMENT;
    if (!member_at(e->input, RF_IN_BODY, NULL) || (!value && optional))
        return NULL;
    rf_wire_write_json(body, root, value ? value : rf_object(e->arena));
    return "application/json";
}

static const char *write_json(encoder *e, rf_buf *body) {
    const rf_wire_service *service = e->operation->service;
    default_header(e, "X-Amz-Target",
                   rf_format(e->arena, "%s.%s", service->target_prefix, e->operation->name));
    if (service->query_compatible)
        default_header(e, "x-amzn-query-mode", "true");
    rf_wire_write_json(body, e->operation->input, e->params);
    return rf_format(e->arena, "application/x-amz-json-%s", service->json_version);
}

static const char *write_body(encoder *e, rf_buf *body) {
    switch (e->operation->service->protocol) {
    case RF_WIRE_QUERY:
    case RF_WIRE_EC2:
        rf_wire_write_form(body, e->operation, e->params);
        return "application/x-www-form-urlencoded";
    case RF_WIRE_JSON:
        return write_json(e, body);
    default:
        return write_rest(e, body);
    }
}

static void add_checksum(encoder *e) {
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    const rf_bytes *body = &e->request->body;
    if (e->operation->checksum && !rf_http_header_get(&e->request->headers, "Content-MD5") &&
        EVP_Digest(body->data, body->size, digest, &size, EVP_md5(), NULL))
        default_header(e, "Content-MD5", rf_base64(e->arena, (rf_bytes){(char *)digest, size}));
}

bool rf_wire_encode(rf_arena *arena, const rf_wire_operation *operation, const rf_value *params,
                    rf_http_request *request, rf_error *err) {
    params = rf_wire_fit(arena, operation, params, err);
    if (!params)
        return false;
    encoder e = {.arena = arena,
                 .operation = operation,
                 .input = operation->input->shape,
                 .params = rf_wire_s3_params(arena, operation, params),
                 .request = request,
                 .err = err};
    request->method = operation->method;
    request->host = expand(&e, rf_strdup(arena, operation->host_prefix), host_label);
    if (!request->host || !bind_members(&e))
        return false;
    rf_buf body = {.arena = arena};
    const char *media_type = write_body(&e, &body);
    if (media_type)
        default_header(&e, "Content-Type", media_type);
    request->body = (rf_bytes){rf_buf_text(&body), body.size};
    add_checksum(&e);
    return true;
}

// Builds a REST request from a method's row in an API table, and the call's parameters.
#include "adapters/gcp/request.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define ANY_TEXT "**" // the shape of a parameter whose slashes are encoded: an object's name

const char *rf_gcp_service_of(rf_arena *arena, const char *method) {
    return rf_strndup(arena, method, strcspn(method, "."));
}

bool rf_gcp_takes(const rf_value *row, const char *parameter) {
    return rf_has_str(rf_get(row, "query"), parameter) ||
           rf_get(rf_get(row, "shapes"), parameter) ||
           (rf_eq(parameter, "body") && rf_get(row, "body")) ||
           (rf_eq(parameter, "media") && rf_get(row, "upload"));
}

// An empty segment, "." or ".." would make the URL name another resource.
static bool fits(rf_arena *arena, const char *value, const char *shape) {
    if (rf_eq(shape, ANY_TEXT))
        return *value && !rf_eq(value, ".") && !rf_eq(value, "..");
    const char *closed = rf_format(arena, "/%s/", value);
    return !strstr(closed, "//") && !strstr(closed, "/./") && !strstr(closed, "/../") &&
           fnmatch(shape, value, FNM_PATHNAME) == 0;
}

static bool expand_path(rf_buf *url, const rf_value *method, const rf_value *params,
                        rf_error *err) {
    rf_arena *arena = url->arena;
    const char *rest = rf_get_str(method, rf_get(params, "media") ? "upload" : "path");
    for (const char *open; (open = strchr(rest, '{')); rest = strchr(open, '}') + 1) {
        const char *name = rf_strndup(arena, open + 1, strcspn(open + 1, "}"));
        const char *value = rf_bytes_of(rf_get_str(params, name)).data;
        const char *shape = rf_get_str(rf_get(method, "shapes"), name);
        if (!fits(arena, value, shape))
            return rf_fail(err, RF_BAD_INPUT,
                           "\"%s\" is not a name of the form %s; correct the manifest",
                           rf_one_line(arena, value, 200), shape);
        rf_buf_format(url, "%.*s%s", (int)(open - rest), rest,
                      rf_url_encode(arena, value, rf_eq(shape, ANY_TEXT) ? "" : "/@"));
    }
    rf_buf_str(url, rest);
    return true;
}

// A list is sent by repeating the parameter.
static void add_to_query(rf_buf *query, const char *name, const rf_value *value) {
    RF_EACH(item, rf_is(value, RF_LIST) ? value : NULL)
        add_to_query(query, name, item->value);
    if (!rf_is(value, RF_LIST))
        rf_buf_format(query, "%s%s=%s", query->size ? "&" : "", name,
                      rf_url_encode(query->arena, rf_text_of(query->arena, value), ""));
}

// Makes the JSON body the first part of an upload. The boundary is a hash of both parts, so neither
// can contain it.
static bool add_media(rf_arena *arena, const rf_value *params, rf_http_request *request,
                      rf_error *err) {
    const char *type = rf_str(rf_at(params, "body.contentType"));
    if (type && strpbrk(type, "\r\n"))
        return rf_fail(err, RF_BAD_INPUT, "contentType has a line break; correct the manifest");
    const char *boundary = rf_sha256_hex(arena, rf_bytes_of(rf_json(arena, params)));
    request->body = rf_bytes_of(rf_format(
        arena, "--%s\r\nContent-Type: application/json\r\n\r\n%s\r\n--%s\r\n%s\r\n%s\r\n--%s--\r\n",
        boundary, request->body.data, boundary,
        type ? rf_format(arena, "Content-Type: %s\r\n", type) : "", rf_get_str(params, "media"),
        boundary));
    request->query =
        rf_format(arena, "uploadType=multipart%s%s", *request->query ? "&" : "", request->query);
    rf_http_header_set(arena, &request->headers, "Content-Type",
                       rf_format(arena, "multipart/related; boundary=%s", boundary));
    return true;
}

bool rf_gcp_encode(rf_arena *arena, const rf_value *table, const char *method,
                   const rf_value *params, rf_http_request *request, rf_error *err) {
    const rf_value *row = rf_get(table, method);
    if (!row)
        return rf_fail(err, RF_BAD_INPUT, "no table has this call; run scripts/generate-gcp-apis");
    rf_buf url = {.arena = arena}, query = {.arena = arena};
    if (!expand_path(&url, row, params, err) || !rf_http_set_url(arena, request, url.data, err))
        return false;
    RF_EACH(each, params) {
        if (rf_has_str(rf_get(row, "query"), each->key))
            add_to_query(&query, each->key, each->value);
        else if (!rf_gcp_takes(row, each->key))
            return rf_fail(err, RF_BAD_INPUT, "it takes no %s; report this as a bug", each->key);
    }
    request->method = rf_get_str(row, "method");
    request->query = rf_buf_text(&query);
    if (rf_get(row, "body")) {
        const rf_value *body = rf_get(params, "body");
        request->body = rf_bytes_of(body ? rf_json(arena, body) : "{}");
        rf_http_header_set(arena, &request->headers, "Content-Type", "application/json");
    }
    if (rf_get(params, "media") && !add_media(arena, params, request, err))
        return false;
    return rf_gcp_redirect(arena, request, err);
}

bool rf_gcp_redirect(rf_arena *arena, rf_http_request *request, rf_error *err) {
    const char *endpoint = getenv("REFOLD_GCP_ENDPOINT");
    rf_http_request other = {0};
    if (rf_blank(endpoint) ||
        !(rf_ends(request->host, ".googleapis.com") || rf_ends(request->host, ".google.com")))
        return true;
    if (!rf_http_set_url(arena, &other, endpoint, err) || !rf_eq(other.path, "/") ||
        !rf_blank(other.query))
        return rf_fail(err, RF_BAD_INPUT,
                       "REFOLD_GCP_ENDPOINT is not usable; write http[s]://HOST[:PORT]");
    request->scheme = other.scheme;
    request->host = other.host;
    return true;
}

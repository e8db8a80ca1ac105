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
           (rf_eq(parameter, "body") && rf_get(row, "body"));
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
    const char *rest = rf_get_str(method, "path");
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
            rf_buf_format(&query, "%s%s=%s", query.size ? "&" : "", each->key,
                          rf_url_encode(arena, rf_text_of(arena, each->value), ""));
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

#include "adapters/kubernetes/api/access.h"

#include "adapters/kubernetes/api/paths.h"

#include <string.h>

bool rf_kube_request(rf_arena *arena, const rf_kube_access *access, const char *path,
                     rf_http_request *request, rf_error *err) {
    if (!rf_http_set_url(arena, request, access->server, err))
        return false;
    size_t length = strcspn(path, "?");
    const char *prefix = rf_eq(request->path, "/") ? "" : request->path;
    request->path = rf_format(arena, "%s%.*s", prefix, (int)length, path);
    request->query = path[length] ? path + length + 1 : "";
    rf_http_headers *headers = &request->headers;
    if (!rf_http_header_get(headers, "Accept"))
        rf_http_header_add(arena, headers, "Accept", RF_KUBE_JSON);
    if (!rf_http_header_get(headers, "User-Agent"))
        rf_http_header_add(arena, headers, "User-Agent", "refold/" RF_VERSION);
    if (access->token)
        rf_http_header_set(arena, headers, "Authorization",
                           rf_format(arena, "Bearer %s", access->token));
    const rf_http_headers *as = &access->impersonation;
    for (size_t i = 0; i < as->count; i++)
        rf_http_header_set(arena, headers, as->items[i].name, NULL);
    for (size_t i = 0; i < as->count; i++)
        rf_http_header_add(arena, headers, as->items[i].name, as->items[i].value);
    return true;
}

static void add_part(rf_buf *all, const char *text) {
    rf_bytes bytes = rf_bytes_of(text);
    rf_buf_format(all, "%zu:", bytes.size);
    rf_buf_add(all, bytes.data, bytes.size);
}

const char *rf_kube_access_digest(rf_arena *arena, const rf_kube_access *access) {
    const rf_http_tls *tls = &access->tls;
    const char *const parts[] = {
        access->server,
        access->proxy,
        tls->ca,
        tls->server_name,
        tls->insecure ? "insecure" : "",
        access->exec ? access->exec->line : "",
        access->exec ? "" : access->token,
        access->exec ? "" : tls->certificate,
        access->exec ? "" : tls->key,
    };
    rf_buf all = {.arena = arena};
    for (size_t i = 0; i < RF_COUNT(parts); i++)
        add_part(&all, parts[i]);
    for (size_t i = 0; i < access->impersonation.count; i++) {
        add_part(&all, access->impersonation.items[i].name);
        add_part(&all, access->impersonation.items[i].value);
    }
    return rf_sha256_hex(arena, (rf_bytes){all.data, all.size});
}

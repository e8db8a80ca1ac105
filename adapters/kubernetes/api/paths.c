#include "adapters/kubernetes/api/paths.h"

#include <string.h>

enum { LONGEST_LABEL = 63, LONGEST_DOMAIN = 253, LONGEST_NAME = 1024, SHOWN = 80 };
#define LABEL "abcdefghijklmnopqrstuvwxyz0123456789-"

static bool is_made_of(const char *text, const char *allowed, size_t longest) {
    return text && *text && strlen(text) <= longest && !text[strspn(text, allowed)] &&
           text[0] != '.' && text[0] != '-';
}

static bool refuse(rf_arena *arena, const char *text, const char *what, rf_error *err) {
    return rf_fail(err, RF_BAD_INPUT, "\"%s\" is not %s", rf_one_line(arena, text, SHOWN), what);
}

static bool add_label(rf_buf *path, const char *text, const char *what, rf_error *err) {
    if (!is_made_of(text, LABEL, LONGEST_LABEL))
        return refuse(path->arena, text, what, err);
    rf_buf_format(path, "/%s", text);
    return true;
}

static bool add_version(rf_buf *path, const char *api_version, rf_error *err) {
    const char *slash = api_version ? strchr(api_version, '/') : NULL;
    const char *group =
        slash ? rf_strndup(path->arena, api_version, (size_t)(slash - api_version)) : NULL;
    if (!is_made_of(slash ? slash + 1 : api_version, LABEL, LONGEST_LABEL) ||
        (group && !is_made_of(group, LABEL ".", LONGEST_DOMAIN)))
        return refuse(path->arena, api_version, "an apiVersion, such as v1 or apps/v1", err);
    rf_buf_format(path, "/%s/%s", group ? "apis" : "api", api_version);
    return true;
}

static bool add_collection(rf_buf *path, const rf_kube_ref *ref, rf_error *err) {
    if (!add_version(path, ref->api_version, err))
        return false;
    if (!rf_blank(ref->namespace)) {
        rf_buf_str(path, "/namespaces");
        if (!add_label(path, ref->namespace, "the name of a namespace", err))
            return false;
    }
    return add_label(path, ref->plural, "the plural of a kind", err);
}

// The server decodes a path before it routes it, so escaping alone wouldn't make these safe.
static bool add_name(rf_buf *path, const char *name, rf_error *err) {
    if (rf_blank(name) || rf_eq(name, ".") || rf_eq(name, "..") || strpbrk(name, "/%") ||
        strlen(name) > LONGEST_NAME)
        return refuse(path->arena, name, "the name of a Kubernetes object", err);
    rf_buf_format(path, "/%s", rf_url_encode(path->arena, name, ""));
    return true;
}

const char *rf_kube_discovery_path(rf_arena *arena, const char *api_version, rf_error *err) {
    rf_buf path = {.arena = arena};
    return add_version(&path, api_version, err) ? rf_buf_text(&path) : NULL;
}

const char *rf_kube_collection_path(rf_arena *arena, const rf_kube_ref *ref, rf_error *err) {
    rf_buf path = {.arena = arena};
    return add_collection(&path, ref, err) ? rf_buf_text(&path) : NULL;
}

const char *rf_kube_object_path(rf_arena *arena, const rf_kube_ref *ref, rf_error *err) {
    rf_buf path = {.arena = arena};
    bool made =
        add_collection(&path, ref, err) && add_name(&path, ref->name, err) &&
        (rf_blank(ref->subresource) || add_label(&path, ref->subresource, "a subresource", err));
    return made ? rf_buf_text(&path) : NULL;
}

const char *rf_kube_with_query(rf_arena *arena, const char *path, const char *name,
                               const char *value) {
    if (!path || rf_blank(value))
        return path;
    return rf_format(arena, "%s%c%s=%s", path, strchr(path, '?') ? '&' : '?', name,
                     rf_url_encode(arena, value, ""));
}

#include "adapters/kubernetes/client/listing.h"

#include <string.h>

static const rf_value *member(rf_arena *arena, rf_bytes object, const char *key) {
    rf_bytes text = rf_json_member(object, key);
    rf_error ignored;
    return text.data ? rf_json_parse(arena, text, &ignored) : NULL;
}

static const rf_value *salvage(rf_arena *arena, rf_bytes text) {
    static const char *const kept[] = {"name",
                                       "namespace",
                                       "uid",
                                       "resourceVersion",
                                       "generation",
                                       "labels",
                                       "annotations",
                                       "finalizers",
                                       "ownerReferences",
                                       "creationTimestamp",
                                       "deletionTimestamp"};
    rf_value *object = rf_object(arena), *metadata = rf_object(arena);
    rf_bytes written = rf_json_member(text, "metadata");
    for (size_t i = 0; i < RF_COUNT(kept); i++)
        rf_set(arena, metadata, kept[i], member(arena, written, kept[i]));
    rf_set(arena, object, "apiVersion", member(arena, text, "apiVersion"));
    rf_set(arena, object, "kind", member(arena, text, "kind"));
    rf_set(arena, object, "metadata", metadata);
    return object;
}

static rf_kube_change read_object(rf_arena *arena, rf_bytes text) {
    rf_error err;
    const rf_value *object = rf_json_parse(arena, text, &err);
    if (object)
        return (rf_kube_change){.object = object};
    return (rf_kube_change){.object = salvage(arena, text),
                            .unreadable = rf_strdup(arena, err.text)};
}

static bool is_whole(rf_bytes text, char opener, bool (*fits)(rf_bytes part)) {
    rf_json_cursor cursor = rf_json_enter(text, opener);
    for (rf_bytes key, part; rf_json_next(&cursor, &key, &part);)
        if (fits && !fits(part))
            return false;
    return cursor.ended;
}

static bool has_name(rf_bytes object) {
    rf_bytes name = rf_json_member(rf_json_member(object, "metadata"), "name");
    return name.size > 2 && *name.data == '"';
}

static bool is_null(rf_bytes text) {
    return text.size == strlen("null") && memcmp(text.data, "null", text.size) == 0;
}

bool rf_kube_page_read(rf_arena *arena, rf_bytes body, rf_kube_page *page) {
    const rf_value *metadata = member(arena, body, "metadata");
    const char *kind = rf_bytes_of(rf_str(member(arena, body, "kind"))).data;
    rf_bytes items = rf_json_member(body, "items");
    *page = (rf_kube_page){
        .api_version = rf_str(member(arena, body, "apiVersion")),
        .kind =
            rf_strndup(arena, kind, strlen(kind) - (rf_ends(kind, "List") ? strlen("List") : 0)),
        .version = rf_get_str(metadata, "resourceVersion"),
        .next = rf_get_str(metadata, "continue"),
        .items = rf_json_enter(items, '['),
    };
    // An empty list of PartialObjectMetadata has null for its items.
    return !rf_blank(page->version) && is_whole(body, '{', NULL) &&
           (is_null(items) || is_whole(items, '[', has_name));
}

bool rf_kube_page_next(rf_arena *arena, rf_kube_page *page, rf_kube_change *change) {
    rf_bytes key, item;
    if (!rf_json_next(&page->items, &key, &item))
        return false;
    *change = read_object(arena, item);
    if (!rf_get(change->object, "kind")) {
        rf_value *typed = rf_edit(arena, change->object);
        rf_set_str(arena, typed, "apiVersion", page->api_version);
        rf_set_str(arena, typed, "kind", page->kind);
        change->object = typed;
    }
    return true;
}

rf_kube_event rf_kube_event_read(rf_arena *arena, rf_bytes line) {
    const char *type = rf_str(member(arena, line, "type"));
    rf_bytes text = rf_json_member(line, "object");
    if (!text.data)
        return (rf_kube_event){.type = RF_KUBE_GARBLED};
    rf_kube_change change = read_object(arena, text);
    if (rf_eq(type, "ERROR"))
        return (rf_kube_event){.type = RF_KUBE_FAILED,
                               .status = rf_kube_status_from(arena, change.object)};
    const char *version = rf_get_str(rf_get(change.object, "metadata"), "resourceVersion");
    if (rf_eq(type, "BOOKMARK") && !rf_blank(version))
        return (rf_kube_event){.type = RF_KUBE_BOOKMARK, .version = version};
    change.gone = rf_eq(type, "DELETED");
    bool known = change.gone || rf_eq(type, "ADDED") || rf_eq(type, "MODIFIED");
    if (!known || rf_blank(version) || !has_name(text))
        return (rf_kube_event){.type = RF_KUBE_GARBLED};
    return (rf_kube_event){.type = RF_KUBE_CHANGED, .change = change, .version = version};
}

#include "engine/cli/namespace.h"

#include "engine/base/node.h"

typedef struct {
    rf_manifests *set;
    const char *file, *namespace;
} wanted;

// Looks at the text, because a checked manifest says "default" whether or not that was written.
static bool check_written(void *context, const rf_node *document) {
    const wanted *want = context;
    const rf_node *items =
        document->type == RF_NODE_LIST ? document : rf_node_get(document, "items");
    RF_CHILDREN(item, items) {
        check_written(context, item);
    }
    const rf_node *written = rf_node_get(rf_node_get(document, "metadata"), "namespace");
    const char *namespace = rf_node_text(written);
    if (rf_blank(namespace) || rf_eq(namespace, want->namespace))
        return true;
    rf_arena *arena = want->set->arena;
    if (!want->set->problems)
        want->set->problems = rf_list(arena);
    const char *problem =
        rf_format(arena, "%s:%d: metadata.namespace: \"%s\" differs from -n %s; leave one out",
                  want->file, written->line, namespace, want->namespace);
    rf_push(arena, want->set->problems, rf_string(arena, problem));
    return true;
}

static void move(rf_arena *arena, rf_manifest *manifest, const char *namespace) {
    const char *name = rf_str(rf_at(manifest->value, "metadata.name"));
    manifest->key = rf_resource_key(arena, manifest->kind, namespace, name);
    manifest->value =
        rf_with(arena, manifest->value, "metadata.namespace", rf_string(arena, namespace));
    manifest->json = rf_json(arena, manifest->value);
}

void cli_read_in_namespace(rf_manifests *set, const char *file, rf_bytes text,
                           const char *namespace) {
    size_t first = set->count;
    if (!rf_manifests_read(set, file, text) || !namespace)
        return;
    rf_syntax_error unused; // the text has just been read
    rf_read_documents(text, check_written, &(wanted){set, file, namespace}, &unused);
    for (size_t i = first; i < set->count; i++)
        if (rf_at(set->manifests[i].value, "metadata.namespace"))
            move(set->arena, &set->manifests[i], namespace);
}

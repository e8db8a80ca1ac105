// Puts together the Secrets that the bridge writes.
#include "engine/bridging/connection.h"

#include "engine/base/phrases.h"
#include "engine/bridging/objects.h"
#include "engine/query/secret.h"
#include "engine/resolve/connection.h"
#include "engine/resolve/family.h"
#include "engine/spec/key_parts.h"
#include "engine/state/copies.h"
#include "engine/state/in_cluster.h"

#include <string.h>

// The resource that a Secret with RF_WRITTEN_BY was written for, and the keys that were written.
#define WRITTEN_FOR "refold.io/written-for"
#define WRITTEN_KEYS "refold.io/written-keys"
#define CONNECTION_TYPE "connection.crossplane.io/v1alpha1"

static bool is_driven(rf_arena *arena, const rf_bridge *bridge, const rf_resource *resource) {
    rf_bridge_facts facts = rf_bridge_facts_of(bridge);
    return rf_bridge_drives(arena, &facts, resource);
}

// In Crossplane v2, a Composition gives connection details by composing a Secret.
static bool is_composed_secret(rf_arena *arena, const rf_bridge *bridge,
                               const rf_resource *resource, const rf_value *manifest) {
    rf_view view = rf_bridge_view(bridge);
    return rf_starts(resource->key, RF_SECRET_ID "/") && rf_parent_of(arena, &view, resource) &&
           !rf_eq(rf_annotation_of(manifest, RF_IN_CLUSTER), "true");
}

const rf_value *rf_secrets_written_by(rf_arena *arena, const rf_bridge *bridge,
                                      const rf_resource *resource) {
    rf_value *keys = rf_list(arena);
    const rf_kind *kind = rf_kind_of_key(bridge->catalog, resource->key);
    if (!kind || kind->in_cluster || !rf_exists(resource))
        return keys;
    const rf_value *manifest = rf_json_read(arena, resource->manifest);
    rf_push(arena, keys, rf_string(arena, rf_connection_key(arena, manifest)));
    rf_push(arena, keys, rf_string(arena, rf_generated_of(arena, kind, manifest).secret_key));
    if (is_composed_secret(arena, bridge, resource, manifest))
        rf_push(arena, keys, rf_string(arena, resource->key));
    return keys;
}

static const rf_value *connection_secret(rf_arena *arena, const rf_value *data) {
    rf_value *secret = rf_object(arena);
    rf_set_str(arena, secret, "type", CONNECTION_TYPE);
    rf_set(arena, secret, "data", data);
    return secret;
}

// Adds what the resource has generated for the Secret, unless the Secret has that value already.
static void add_generated(rf_arena *arena, const rf_bridge *bridge, const char *key,
                          const rf_resource *resource, rf_wanted_secret *wanted) {
    const rf_kind *kind = rf_kind_of_key(bridge->catalog, resource->key);
    rf_generated made = kind ? rf_generated_of(arena, kind, rf_json_read(arena, resource->manifest))
                             : (rf_generated){0};
    rf_value *data = rf_edit(arena, rf_get(wanted->secret, "data"));
    if (!rf_eq(made.secret_key, key) || !rf_is_zero(rf_get(data, made.entry)) ||
        !rf_generated_value(arena, resource, &made) || !is_driven(arena, bridge, resource))
        return;
    rf_set(arena, data, made.entry, rf_generated_value(arena, resource, &made));
    if (!wanted->writer)
        *wanted = (rf_wanted_secret){resource, .only_generated = true};
    wanted->secret = wanted->secret ? rf_with(arena, wanted->secret, "data", data)
                                    : connection_secret(arena, data);
}

rf_wanted_secret rf_wanted_secret_at(rf_arena *arena, const rf_bridge *bridge, const char *key) {
    size_t count = 0;
    const rf_resource **writers = rf_graph_select(
        bridge->graph, arena, &(rf_query){.scope = rf_writers_set(arena, key)}, &count);
    const rf_resource *writer = rf_connection_writer(writers, count, key);
    const rf_kind *kind = writer ? rf_kind_of_key(bridge->catalog, writer->key) : NULL;
    const rf_resource *own = rf_resource_find(bridge->state, key);
    const rf_value *manifest = rf_exists(own) ? rf_json_read(arena, own->manifest) : NULL;
    rf_wanted_secret wanted = {0};
    if (manifest && is_composed_secret(arena, bridge, own, manifest)) {
        if (is_driven(arena, bridge, own))
            wanted = (rf_wanted_secret){own, .secret = manifest};
    } else if (kind && !kind->in_cluster && is_driven(arena, bridge, writer)) {
        const rf_value *data = rf_connection_data(arena, kind, writer);
        wanted.writer = writer;
        if (rf_count(data) || rf_is_ready(writer))
            wanted.secret = connection_secret(arena, data);
    }
    for (size_t i = 0; i < count; i++)
        add_generated(arena, bridge, key, writers[i], &wanted);
    return wanted;
}

const char *rf_secret_written_for(const rf_bridge *bridge, const rf_value *found) {
    const char *log = rf_annotation_of(found, RF_WRITTEN_BY);
    bool is_own = log && rf_eq(log, rf_log_id(bridge->state)) && !rf_is_copied_secret(found);
    return is_own ? rf_annotation_of(found, WRITTEN_FOR) : NULL;
}

bool rf_secret_is_left_over(rf_arena *arena, const rf_bridge *bridge, const char *key,
                            const rf_value *found) {
    const char *writer_key = rf_secret_written_for(bridge, found);
    // A log that has never had the resource, as after a restore from a backup, proves nothing.
    const rf_resource *writer = writer_key ? rf_resource_find(bridge->state, writer_key) : NULL;
    return writer && rf_was_applied(writer) &&
           !rf_has_str(rf_secrets_written_by(arena, bridge, writer), key);
}

static bool is_controlled_by(const rf_value *found, const rf_value *object) {
    RF_EACH(owner, object ? rf_at(found, "metadata.ownerReferences") : NULL)
        if (rf_true(rf_get(owner->value, "controller")))
            return rf_eq(rf_get_str(owner->value, "uid"), rf_metadata_text(object, "uid"));
    return false;
}

bool rf_may_write_secret(rf_arena *arena, const rf_bridge *bridge, const rf_wanted_secret *wanted,
                         const rf_value *found, bool is_named) {
    if (!found || rf_secret_written_for(bridge, found))
        return true;
    if (rf_annotation_of(found, RF_WRITTEN_BY) ||
        !rf_eq(rf_get_str(found, "type"), CONNECTION_TYPE) ||
        !is_controlled_by(found, rf_object_of_key(arena, bridge, wanted->writer->key)))
        return false;
    const rf_resource *sent = rf_resource_find(
        bridge->state, rf_format(arena, RF_SECRET_ID "/%s/%s", rf_metadata_text(found, "namespace"),
                                 rf_metadata_text(found, "name")));
    const rf_value *in_log = rf_merge(
        arena, rf_exists(sent) ? rf_get(rf_json_read(arena, sent->manifest), "data") : NULL,
        rf_get(wanted->secret, "data"));
    RF_EACH(entry, is_named ? rf_get(found, "data") : NULL)
        if (!rf_get(in_log, entry->key))
            return false;
    return true;
}

static const rf_value *merged_data(rf_arena *arena, const rf_value *found, const rf_value *own) {
    rf_value *data = rf_edit(arena, rf_get(found, "data"));
    const char *written = rf_annotation_of(found, WRITTEN_KEYS);
    char *rest = written ? rf_strdup(arena, written) : NULL;
    for (const char *name; (name = strsep(&rest, ","));)
        rf_set(arena, data, name, NULL);
    data = rf_merge(arena, data, own);
    return rf_count(data) ? data : NULL;
}

static const rf_value *metadata_for(rf_arena *arena, const rf_bridge *bridge, const char *key,
                                    const rf_wanted_secret *wanted, const rf_value *found) {
    const rf_value *given = rf_get(wanted->secret, "metadata");
    rf_value *metadata = rf_edit(arena, rf_get(found, "metadata")), *names = rf_list(arena);
    rf_value *labels = rf_merge(arena, rf_get(metadata, "labels"), rf_get(given, "labels"));
    rf_value *annotations =
        rf_merge(arena, rf_get(metadata, "annotations"), rf_get(given, "annotations"));
    RF_EACH(entry, rf_get(wanted->secret, "data"))
        rf_push(arena, names, rf_string(arena, entry->key));
    rf_set_str(arena, annotations, RF_WRITTEN_BY, rf_log_id(bridge->state));
    rf_set_str(arena, annotations, RF_WRITTEN_AT, strchr(key, '/') + 1);
    rf_set_str(arena, annotations, WRITTEN_FOR, wanted->writer->key);
    rf_set_str(arena, annotations, WRITTEN_KEYS, rf_joined(arena, names, ","));
    rf_set_str(arena, metadata, "name", rf_key_name(key));
    rf_set(arena, metadata, "labels", rf_count(labels) ? labels : NULL);
    rf_set(arena, metadata, "annotations", annotations);
    return metadata;
}

const rf_value *rf_secret_to_write(rf_arena *arena, const rf_bridge *bridge, const char *key,
                                   const rf_wanted_secret *wanted, const rf_value *found,
                                   rf_error *err) {
    const rf_value *sealed =
        rf_with(arena, wanted->secret, "data", rf_edit(arena, rf_get(wanted->secret, "data")));
    const rf_value *clear = rf_reveal_secret(arena, bridge->keys, sealed, err);
    if (!clear)
        return NULL;
    rf_value *secret = rf_edit(arena, found);
    if (!found) // a Secret's type can't change
        rf_set(arena, secret, "type", rf_get(clear, "type"));
    rf_set_str(arena, secret, "apiVersion", "v1");
    rf_set_str(arena, secret, "kind", "Secret");
    rf_set(arena, secret, "metadata", metadata_for(arena, bridge, key, wanted, found));
    rf_set(arena, secret, "data", merged_data(arena, found, rf_get(clear, "data")));
    return secret;
}

// Keeps track of which Secrets the log's resources name or write, and wakes their work items.
#include "engine/bridging/secrets.h"

#include "engine/bridging/connection.h"
#include "engine/bridging/objects.h"
#include "engine/bridging/secret_work.h"
#include "engine/resolve/connection.h"
#include "refold/secret.h"

#include <stdlib.h>
#include <string.h>

#define TOPIC "can't watch Secrets"

// One resource's Secrets, as JSON lists of keys on the heap. An empty list is NULL.
typedef struct {
    char *named, *written;
    bool driven;
} links;

typedef struct rf_named_secrets {
    rf_kube_reflector *reflector; // started once the log's id is known
    uint64_t list;
    rf_map by_key;  // of rf_secret_work
    rf_map changed; // the resources whose links may be out of date
    links *links;   // by rf_resource.index
    size_t link_count;
} secrets;

static void free_secret(rf_secret_work *secret) {
    free(secret->problem);
    free(secret);
}

static void run(rf_work *work) {
    RF_SCRATCH(scratch);
    rf_secret_work *secret = (rf_secret_work *)work;
    if (rf_secret_work_run(secret) || !rf_work_is_idle(work))
        return;
    if (secret->namers || secret->writers) {
        const rf_resource *writer = rf_wanted_secret_at(&scratch, work->bridge, secret->key).writer;
        if (writer)
            rf_objects_wake_key(work->bridge, writer->key);
        return;
    }
    rf_bridge_recovered(work->bridge, secret->key);
    rf_bridge_recovered(work->bridge,
                        rf_resource_label(&scratch, work->bridge->catalog, secret->key));
    rf_map_remove(&work->bridge->secrets->by_key, secret->key);
    free_secret(secret);
}

static rf_secret_work *secret_at(rf_bridge *bridge, const char *key) {
    rf_secret_work *secret = rf_map_get(&bridge->secrets->by_key, key);
    if (secret)
        return secret;
    secret = rf_heap_alloc(sizeof *secret + strlen(key) + 1);
    secret->work = (rf_work){bridge, .run = run};
    memcpy(secret->key, key, strlen(key) + 1);
    rf_map_put(&bridge->secrets->by_key, secret->key, secret);
    return secret;
}

static void read_again(rf_secret_work *secret) {
    secret->settled_for = 0;
    rf_work_wake(&secret->work);
}

static void on_secret(void *owner, const rf_kube_change *change) {
    RF_SCRATCH(scratch);
    rf_bridge *bridge = owner;
    const char *key =
        rf_format(&scratch, RF_SECRET_ID "/%s/%s", rf_metadata_text(change->object, "namespace"),
                  rf_metadata_text(change->object, "name"));
    // One that a bridge wrote may have lost its resource while no bridge ran.
    rf_secret_work *secret = !change->gone && rf_secret_written_for(bridge, change->object)
                                 ? secret_at(bridge, key)
                                 : rf_map_get(&bridge->secrets->by_key, key);
    if (!secret)
        return;
    secret->list = bridge->secrets->list;
    if (secret->version != rf_secret_version(change->gone ? NULL : change->object))
        read_again(secret);
}

static void on_listing(void *owner) {
    ((rf_bridge *)owner)->secrets->list++;
}

static void on_synced(void *owner) {
    rf_bridge *bridge = owner;
    size_t cursor = 0;
    rf_bridge_recovered(bridge, TOPIC);
    for (rf_secret_work *each; (each = rf_map_next(&bridge->secrets->by_key, &cursor));)
        if (each->version && each->list != bridge->secrets->list)
            read_again(each);
}

static void on_failure(void *owner, const rf_kube_status *status) {
    if (status->code && status->fault == RF_FAULT_DENIED)
        rf_bridge_trouble(owner, TOPIC, status->message);
}

static void count_links(rf_bridge *bridge, const rf_value *keys, bool written, bool adds) {
    RF_EACH(key, keys) {
        rf_secret_work *secret = secret_at(bridge, rf_str(key->value));
        uint32_t *count = written ? &secret->writers : &secret->namers;
        *count = adds ? *count + 1 : *count - 1;
        rf_work_wake(&secret->work);
    }
}

static void replace_links(rf_arena *arena, rf_bridge *bridge, char **kept, const rf_value *keys,
                          bool written) {
    count_links(bridge, rf_json_read(arena, *kept), written, false);
    count_links(bridge, keys, written, true);
    rf_keep_text(kept, rf_count(keys) ? rf_json(arena, keys) : NULL);
}

static bool update_links(void *context, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_bridge *bridge = context;
    rf_bridge_facts facts = rf_bridge_facts_of(bridge);
    links *own = &bridge->secrets->links[resource->index];
    bool was_driven = own->driven;
    own->driven = rf_exists(resource) && rf_bridge_drives(&scratch, &facts, resource);
    replace_links(&scratch, bridge, &own->named,
                  own->driven ? rf_bridge_named_secrets(&scratch, &facts, resource) : NULL, false);
    replace_links(&scratch, bridge, &own->written,
                  own->driven ? rf_secrets_written_by(&scratch, bridge, resource) : NULL, true);
    rf_secret_work *itself = rf_map_get(&bridge->secrets->by_key, resource->key);
    if (itself)
        rf_work_wake(&itself->work);
    if (own->driven != was_driven)
        rf_graph_children(bridge->graph, resource, update_links, bridge);
    return true;
}

void rf_named_secrets_open(rf_bridge *bridge) {
    bridge->secrets = rf_heap_alloc(sizeof *bridge->secrets);
}

void rf_named_secrets_close(rf_bridge *bridge) {
    secrets *all = bridge->secrets;
    size_t cursor = 0;
    for (rf_secret_work *each; (each = rf_map_next(&all->by_key, &cursor));)
        free_secret(each);
    for (size_t i = 0; i < all->link_count; i++) {
        free(all->links[i].named);
        free(all->links[i].written);
    }
    rf_map_free(&all->by_key);
    rf_map_free(&all->changed);
    free(all->links);
    free(all);
}

void rf_named_secrets_note(rf_bridge *bridge, const rf_resource *resource) {
    rf_map_put(&bridge->secrets->changed, resource->key, (void *)resource);
}

static void note_all(rf_bridge *bridge) {
    for (size_t i = 0; i < bridge->state->resource_count; i++)
        rf_named_secrets_note(bridge, bridge->state->resources[i]);
}

static void make_room(secrets *all, size_t count) {
    if (count <= all->link_count)
        return;
    all->links = rf_heap_resize(all->links, count * sizeof *all->links);
    memset(all->links + all->link_count, 0, (count - all->link_count) * sizeof *all->links);
    all->link_count = count;
}

void rf_named_secrets_flush(rf_bridge *bridge) {
    secrets *all = bridge->secrets;
    if (!all->reflector) {
        rf_kube_watch watch = {"/api/v1/secrets",    .metadata_only = true, .owner = bridge,
                               .changed = on_secret, .listing = on_listing, .synced = on_synced,
                               .failed = on_failure};
        all->reflector = rf_kube_reflect(bridge->client, &watch);
        note_all(bridge);
    }
    make_room(all, bridge->state->resource_capacity);
    size_t cursor = 0;
    for (const rf_resource *each; (each = rf_map_next(&all->changed, &cursor));)
        update_links(bridge, each);
    rf_map_free(&all->changed);
    all->changed = (rf_map){0};
}

void rf_named_secrets_relist(rf_bridge *bridge) {
    note_all(bridge);
    if (bridge->secrets->reflector)
        rf_kube_reflector_relist(bridge->secrets->reflector);
}

bool rf_connection_is_settled(rf_arena *arena, const rf_bridge *bridge, rf_status_facts *facts) {
    const rf_resource *resource = facts->verdict.resource;
    if (!rf_exists(resource) || resource->index >= bridge->secrets->link_count ||
        !bridge->secrets->links[resource->index].written)
        return true;
    const char *key = rf_connection_key(arena, rf_json_read(arena, resource->manifest));
    const rf_secret_work *secret = key ? rf_map_get(&bridge->secrets->by_key, key) : NULL;
    rf_wanted_secret wanted =
        secret ? rf_wanted_secret_at(arena, bridge, key) : (rf_wanted_secret){0};
    if (wanted.writer != resource || !wanted.secret || resource->deleting)
        return true;
    if (!secret->problem)
        return !rf_work_is_due(&secret->work) && !secret->work.failures;
    if (!facts->verdict.problem) {
        facts->verdict.problem = RF_BRIDGE_REJECTED;
        facts->verdict.reason = "ConnectionSecretFailed";
        facts->verdict.message =
            rf_format(arena, "writeConnectionSecretToRef: %s: %s",
                      rf_resource_label(arena, bridge->catalog, key), secret->problem);
    }
    return true;
}

void rf_show_unforwarded_secret(rf_arena *arena, const rf_bridge *bridge,
                                rf_bridge_verdict *verdict) {
    const rf_resource *resource = verdict->resource;
    if (verdict->problem || !rf_exists(resource) || resource->deleting ||
        resource->index >= bridge->secrets->link_count)
        return;
    RF_EACH(key, rf_json_read(arena, bridge->secrets->links[resource->index].named)) {
        const rf_secret_work *secret = rf_map_get(&bridge->secrets->by_key, rf_str(key->value));
        if (!secret || !secret->problem || secret->writers)
            continue;
        verdict->problem = RF_BRIDGE_REJECTED;
        verdict->reason = "SecretRefused";
        verdict->message =
            rf_format(arena, "%s: %s", rf_resource_label(arena, bridge->catalog, secret->key),
                      secret->problem);
        return;
    }
}

// What users ask for in a trace. Every request passes the real admission.
#include "test/traces/runner/runner.h"

#include "engine/admission/admission.h"

#include <string.h>

#define APP_VERSION "sim.example.org/v1"

static void note_request(runner *r, const rf_verdict *verdict) {
    if (!verdict->accepted || !verdict->resource)
        return;
    reconcile *rec = reconcile_of(r, verdict->resource);
    rec->woken = rec->must_read = true;
    rec->local.read_after = 0;
}

void admit(runner *r, const rf_request *requests, size_t count) {
    rf_batch batch = {0};
    for (size_t i = 0; i < count; i++) {
        rf_record sent = rf_request_record(sim.arena, &requests[i]);
        sent.offset = ++r->source;
        rf_part part = rf_decode(sim.arena, &sent, NULL);
        rf_batch_add(&batch, &part);
    }
    bool judged = rf_admit(&(rf_admission_gate){.state = sim.state, .catalog = r->catalog}, &batch);
    for (const rf_part *part = judged ? batch.first : NULL; part; part = part->next) {
        rf_event event = rf_part_event(sim.arena, &batch, part);
        rf_verdict verdict = record(r, &event);
        note_request(r, &verdict);
    }
    rf_arena_free(&batch.arena);
}

static const rf_value *with_text(const rf_value *value, const char *path, const char *text) {
    return rf_with(sim.arena, value, path, rf_string(sim.arena, text));
}

// The keys `metadata` and `spec` are merged into the manifest, and all others into its forProvider.
static const rf_value *manifest_of(const char *kind, const rf_value *fields) {
    bool is_composite = rf_eq(kind, "App") || rf_eq(kind, "XApp");
    rf_value *own = rf_edit(sim.arena, fields), *overlay = rf_object(sim.arena);
    for (const char *const *key = (const char *[]){"metadata", "spec", NULL}; *key; key++) {
        rf_set(sim.arena, overlay, *key, rf_get(own, *key));
        rf_set(sim.arena, own, *key, NULL);
    }
    const rf_value *manifest =
        rf_with(sim.arena, NULL, is_composite ? "spec" : "spec.forProvider", own);
    manifest = with_text(manifest, "apiVersion", is_composite ? APP_VERSION : SIM_VERSION);
    return rf_merge(sim.arena, with_text(manifest, "kind", kind), overlay);
}

static const char *labelled_manifest(const char *label, const rf_value *fields, rf_error *err) {
    const char *slash = label ? strchr(label, '/') : NULL;
    if (!slash) {
        rf_fail(err, RF_BAD_INPUT, "name the resource as KIND/NAME");
        return NULL;
    }
    const char *kind = rf_strndup(sim.arena, label, (size_t)(slash - label));
    const char *name = strrchr(label, '/') + 1;
    return rf_json(sim.arena, with_text(manifest_of(kind, fields), "metadata.name", name));
}

bool apply_manifest(runner *r, const command *c, rf_error *err) {
    rf_request request = {.manifest = labelled_manifest(c->words[1], c->fields, err),
                          .adopt = rf_eq(c->words[0], "adopt")};
    if (request.manifest)
        admit(r, &request, 1);
    return request.manifest != NULL;
}

bool apply_unchecked(runner *r, const command *c, rf_error *err) {
    const char *manifest = labelled_manifest(c->words[1], c->fields, err);
    if (!manifest)
        return false;
    const rf_value *parsed = rf_json_read(sim.arena, manifest);
    const rf_kind *kind = rf_kind_of_manifest(r->catalog, SIM_VERSION, rf_get_str(parsed, "kind"));
    if (!kind)
        return rf_fail(err, RF_BAD_INPUT, "there is no such kind");
    const char *key =
        rf_resource_key(sim.arena, kind, NULL, rf_str(rf_at(parsed, "metadata.name")));
    rf_event event = {RF_APPLIED, .resource = key, .source = ++r->source,
                      .applied.manifest = manifest};
    rf_verdict verdict = record(r, &event);
    note_request(r, &verdict);
    return true;
}

static const rf_value *composition_entry(const char *name, const rf_value *fields) {
    rf_value *base = rf_edit(sim.arena, fields), *entry = rf_object(sim.arena);
    rf_set(sim.arena, base, "kind", NULL);
    rf_set(sim.arena, base, "patches", NULL);
    rf_set_str(sim.arena, entry, "name", name);
    rf_set(sim.arena, entry, "base", manifest_of(rf_get_str(fields, "kind"), base));
    rf_set(sim.arena, entry, "patches", rf_get(fields, "patches"));
    return entry;
}

bool apply_composition(runner *r, const command *c, rf_error *err) {
    (void)err;
    rf_value *entries = rf_list(sim.arena);
    RF_EACH(entry, c->fields)
        rf_push(sim.arena, entries, composition_entry(entry->key, entry->value));
    const rf_value *manifest = rf_with(sim.arena, NULL, "spec.resources", entries);
    manifest = with_text(manifest, "apiVersion", "apiextensions.crossplane.io/v1");
    manifest = with_text(with_text(manifest, "kind", "Composition"), "metadata.name", "app");
    manifest = with_text(manifest, "spec.compositeTypeRef.apiVersion", APP_VERSION);
    manifest = with_text(manifest, "spec.compositeTypeRef.kind", "XApp");
    bool was_quiet = r->quiet;
    r->quiet = true;
    admit(r, &(rf_request){.manifest = rf_json(sim.arena, sim_xrd(sim.arena))}, 1);
    r->quiet = was_quiet;
    admit(r, &(rf_request){.manifest = rf_json(sim.arena, manifest)}, 1);
    return true;
}

bool request_for_each(runner *r, const command *c, rf_error *err) {
    rf_request requests[MOST_WORDS];
    size_t count = 0;
    for (const char *const *label = c->words + 1; *label; label++) {
        const reconcile *rec = reconcile_named(r, *label, err);
        if (!rec)
            return false;
        requests[count++] =
            (rf_request){.op = rf_eq(c->words[0], "approve") ? RF_OP_APPROVE : RF_OP_DELETE,
                         .manifest = labelled_manifest(label_of(r, rec->resource->key), NULL, err),
                         .request_id = rf_format(sim.arena, "request-%d", (int)r->source),
                         .side_effect = rf_eq(c->words[0], "prune")};
    }
    admit(r, requests, count);
    return true;
}

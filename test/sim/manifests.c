// What users write: the manifests of managed resources, an XRD, its Composition and claims.
#include "test/sim/sim.h"

#define APP_VERSION "sim.example.org/v1"
#define EXTERNAL_NAME "metadata.annotations[crossplane.io/external-name]"

static const char *const words[] = {"x0", "x1", "x2"};

static void put(const rf_value **root, const char *path, const char *text) {
    if (text)
        *root = rf_with(sim.arena, *root, path, rf_string(sim.arena, text));
}

static const rf_value *json(const char *text) {
    return rf_json_read(sim.arena, text);
}

static const char *spot_of(const sim_slot *slot) {
    static const char *const ranges[SIM_SPOTS] = {"0.0/24", "0.0/23", "2.0/24", "0.0/24", "1.0/24"};
    const sim_slot *author = slot->entry ? slot->entry : slot;
    int spot = slot->spec.spot;
    bool shared = spot >= SIM_FIRST_SHARED;
    if (slot->kind == ZONE) {
        long own = author->role == ENTRY ? author - sim.entries : author - sim.slots;
        return rf_format(sim.arena, "10.%ld.%s", shared ? 99 : own, ranges[spot]);
    }
    if (slot->kind == STORE && slot->claim)
        return spot ? rf_format(sim.arena, "%s-%s-%d", slot->claim->name, author->name, spot)
                    : slot->name;
    return spot ? rf_format(sim.arena, "%s-%d", shared ? "shared" : author->name, spot)
                : author->name;
}

rf_value *sim_plain_values(const sim_slot *slot) {
    const sim_spec *spec = &slot->spec;
    const char *fields[][2] = {{"spot", spot_of(slot)},
                               {"shape", words[spec->shape]},
                               {"size", words[spec->size]},
                               {"extra", spec->extra ? words[spec->extra] : NULL},
                               {"content", spec->flows ? NULL : words[spec->content]},
                               {"level", spec->weak ? "weak" : "strong"}};
    rf_value *values = rf_object(sim.arena);
    for (size_t i = 0; i < RF_COUNT(fields); i++)
        if (sim_has(slot->kind, fields[i][0]))
            rf_set_str(sim.arena, values, fields[i][0], fields[i][1]);
    if (slot->kind == VAULT)
        rf_set(sim.arena, values, "lock", rf_bool(spec->locks));
    if (slot->kind == STORE)
        rf_set_str(sim.arena, values, RF_NAME_INPUT, spot_of(slot));
    if (spec->tag && sim_has(slot->kind, "tags"))
        rf_set(sim.arena, values, "tags",
               rf_with(sim.arena, NULL, words[spec->tag], rf_string(sim.arena, "on")));
    return values;
}

static const char *version_of(const sim_slot *slot) {
    return slot->team ? "model.sim.m.upbound.io/v1" : SIM_VERSION;
}

const rf_value *sim_names_of(const sim_slot *slot) {
    static const char *const types[][2] = {
        [CLAIM] = {APP_VERSION, "App"},
        [COMPOSITE] = {APP_VERSION, "XApp"},
        [XRD] = {"apiextensions.crossplane.io/v1", "CompositeResourceDefinition"},
        [COMPOSITION] = {"apiextensions.crossplane.io/v1", "Composition"},
        [USAGE] = {"protection.crossplane.io/v1beta1", "ClusterUsage"}};
    const char *const *type = types[slot->role];
    const rf_value *manifest = NULL;
    put(&manifest, "apiVersion", type[0] ? type[0] : version_of(slot));
    put(&manifest, "kind", type[1] ? type[1] : sim.setup.kinds[slot->kind]->name);
    put(&manifest, "metadata.name", slot->role == ENTRY ? NULL : slot->name);
    put(&manifest, "metadata.namespace", sim_namespace_of(slot));
    return manifest;
}

static const rf_value *with_policies(const rf_value *manifest, const sim_spec *spec) {
    static const char *const policies[SIM_POLICIES] = {
        [NO_DELETE] = "[\"Observe\",\"Create\",\"Update\"]",
        [NO_CREATE] = "[\"Observe\",\"Update\"]",
        [NO_UPDATE] = "[\"Observe\",\"Create\",\"Delete\"]",
        [OBSERVES] = "[\"Observe\"]"};
    put(&manifest, "metadata.annotations[refold.io/protect]", spec->protects ? "true" : NULL);
    put(&manifest, "metadata.annotations[crossplane.io/paused]", spec->pauses ? "true" : NULL);
    put(&manifest, "metadata.annotations[refold.io/replace]",
        spec->allows_replace ? "allow" : NULL);
    put(&manifest, "metadata.annotations[refold.io/delete]", spec->allows_delete ? "allow" : NULL);
    // A namespaced kind has no deletionPolicy.
    bool by_policies =
        spec->orphans && rf_starts(rf_get_str(manifest, "apiVersion"), "model.sim.m.");
    sim_policy policy = by_policies && !spec->policy ? NO_DELETE : spec->policy;
    put(&manifest, "spec.deletionPolicy", spec->orphans && !by_policies ? "Orphan" : NULL);
    return policy ? rf_with(sim.arena, manifest, "spec.managementPolicies", json(policies[policy]))
                  : manifest;
}

// What a plain resource and an entry's base have alike.
static const rf_value *managed(const sim_slot *slot) {
    rf_value *values = sim_plain_values(slot);
    rf_set(sim.arena, values, RF_NAME_INPUT, NULL);
    return with_policies(rf_with(sim.arena, sim_names_of(slot), "spec.forProvider", values),
                         &slot->spec);
}

static const rf_value *plain(const sim_slot *slot) {
    static const char flows[] =
        "[{\"toField\":\"content\",\"fieldPath\":\"status.atProvider.id\",\"join\":\"\",\"from\":"
        "{\"apiVersion\":\"" SIM_VERSION "\",\"kind\":\"Net\",\"matchLabels\":{\"team\":\"a\"}}}]";
    const sim_spec *spec = &slot->spec;
    const rf_value *manifest = managed(slot);
    put(&manifest, "metadata.labels.team", spec->label ? "b" : "a");
    put(&manifest, EXTERNAL_NAME,
        slot->kind == STORE && spec->spot ? spot_of(slot) : spec->external_id);
    if (spec->parent && spec->selects)
        put(&manifest, "spec.forProvider.parentSelector.matchLabels.team", "a");
    else if (spec->parent)
        put(&manifest, "spec.forProvider.parentRef.name", spec->parent->name);
    put(&manifest, "spec.forProvider.peerRef.name", spec->peer ? spec->peer->name : NULL);
    if (spec->flows) {
        manifest = rf_with(sim.arena, manifest, "spec.fieldsFrom", json(flows));
        put(&manifest, "spec.fieldsFrom[0].from.apiVersion", version_of(slot));
    }
    return manifest;
}

const char *sim_entry_name(const sim_slot *entry) {
    return rf_format(sim.arena, "%s-v%d", entry->name, entry->spec.version);
}

static const rf_value *patches_of(const sim_slot *entry) {
    rf_value *patches = rf_list(sim.arena);
    rf_push(sim.arena, patches,
            json("{\"fromFieldPath\":\"spec.size\",\"toFieldPath\":\"spec.forProvider.size\"}"));
    if (sim.passes_policy)
        rf_push(sim.arena, patches, json("{\"fromFieldPath\":\"spec.deletionPolicy\"}"));
    if (entry->kind != STORE || !entry->spec.spot)
        return patches;
    const rf_value *naming =
        json("{\"fromFieldPath\":\"spec.claimRef.name\",\"toFieldPath\":\"" EXTERNAL_NAME
             "\",\"transforms\":[{\"type\":\"string\"}]}");
    put(&naming, "transforms[0].string.fmt",
        rf_format(sim.arena, "%%s-%s-%d", entry->name, entry->spec.spot));
    rf_push(sim.arena, patches, naming);
    return patches;
}

static const rf_value *with_edition(const rf_value *manifest) {
    if (!sim.has.revisions)
        return manifest;
    put(&manifest, SIM_EDITION, rf_format(sim.arena, "e%d", sim.composition.spec.edition));
    put(&manifest, SIM_CHANNEL, sim.composition.spec.is_beta ? "beta" : "stable");
    return manifest;
}

static const rf_value *entry_of(const sim_slot *entry) {
    const rf_value *base = with_edition(managed(entry));
    put(&base, "metadata.labels.entry", entry->name);
    if (entry->spec.parent) {
        base = rf_with(sim.arena, base, "spec.forProvider.parentSelector.matchControllerRef",
                       rf_bool(true));
        put(&base, "spec.forProvider.parentSelector.matchLabels.entry", entry->spec.parent->name);
    }
    rf_value *whole = rf_object(sim.arena);
    rf_set_str(sim.arena, whole, "name", sim_entry_name(entry));
    rf_set(sim.arena, whole, "base", base);
    rf_set(sim.arena, whole, "patches", patches_of(entry));
    return whole;
}

static const rf_value *as_pipeline(const rf_value *entries) {
    const rf_value *spec =
        json("{\"mode\":\"Pipeline\",\"pipeline\":["
             "{\"step\":\"model\",\"functionRef\":{\"name\":\"" SIM_FUNCTION "\"},"
             "\"input\":{\"apiVersion\":\"" APP_VERSION "\",\"kind\":\"Entries\"}},"
             "{\"step\":\"ready\",\"functionRef\":{\"name\":\"function-auto-ready\"}}]}");
    return rf_with(sim.arena, spec, "pipeline[0].input.resources", entries);
}

static const rf_value *composition(const sim_slot *slot) {
    rf_value *entries = rf_list(sim.arena);
    SIM_EACH_ENTRY(entry)
    if (!entry->spec.dropped)
        rf_push(sim.arena, entries, entry_of(entry));
    const rf_value *spec =
        sim.has.function ? as_pipeline(entries) : rf_with(sim.arena, NULL, "resources", entries);
    const rf_value *manifest = rf_with(sim.arena, sim_names_of(slot), "spec", spec);
    put(&manifest, "spec.compositeTypeRef.apiVersion", APP_VERSION);
    put(&manifest, "spec.compositeTypeRef.kind", "XApp");
    return with_edition(manifest);
}

static const rf_value *claim(const sim_slot *slot) {
    const rf_value *manifest = rf_with(sim.arena, sim_names_of(slot), "spec", rf_object(sim.arena));
    put(&manifest, "spec.size", slot->spec.size ? words[slot->spec.size] : NULL);
    put(&manifest, SIM_MANUAL, slot->spec.follows == MANUAL ? "Manual" : NULL);
    put(&manifest, SIM_SELECTED, slot->spec.follows == STABLE ? "stable" : NULL);
    return with_policies(manifest, &slot->spec);
}

static const rf_value *usage_end(const sim_slot *slot) {
    const rf_value *end = rf_with(sim.arena, sim_names_of(slot), "metadata", NULL);
    put(&end, "resourceRef.name", slot->name);
    return end;
}

// With replayDeletion, a delete is admitted whenever it comes, so users know what their files say.
static const rf_value *usage(const sim_slot *slot) {
    rf_value *spec = rf_object(sim.arena);
    rf_set(sim.arena, spec, "of", usage_end(slot->spec.parent));
    rf_set(sim.arena, spec, "by", slot->spec.peer ? usage_end(slot->spec.peer) : NULL);
    rf_set_str(sim.arena, spec, "reason", "it is needed");
    rf_set(sim.arena, spec, "replayDeletion", rf_bool(true));
    return rf_with(sim.arena, sim_names_of(slot), "spec", spec);
}

const rf_value *sim_xrd(rf_arena *arena) {
    return rf_json_read(
        arena, "{\"apiVersion\":\"apiextensions.crossplane.io/v1\","
               "\"kind\":\"CompositeResourceDefinition\","
               "\"metadata\":{\"name\":\"xapps.sim.example.org\"},"
               "\"spec\":{\"group\":\"sim.example.org\","
               "\"names\":{\"kind\":\"XApp\",\"plural\":\"xapps\"},"
               "\"claimNames\":{\"kind\":\"App\",\"plural\":\"apps\"},"
               "\"versions\":[{\"name\":\"v1\",\"served\":true,\"referenceable\":true,"
               "\"schema\":{\"openAPIV3Schema\":{\"type\":\"object\",\"properties\":"
               "{\"spec\":{\"type\":\"object\",\"properties\":{\"size\":{\"type\":\"string\"},"
               "\"deletionPolicy\":{\"type\":\"string\"}}}}}}}]}}");
}

const rf_value *sim_manifest_of(const sim_slot *slot) {
    switch (slot->role) {
    case XRD:
        return sim_xrd(sim.arena);
    case COMPOSITION:
        return composition(slot);
    case USAGE:
        return usage(slot);
    case CLAIM:
        return claim(slot);
    default:
        return plain(slot);
    }
}

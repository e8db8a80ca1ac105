// Keeps what a team's manifest reaches for within the team's bounds: its credentials, its parent,
// and the resources that it names.
#include "engine/admission/teams.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/object/references.h"
#include "engine/resolve/config.h"
#include "engine/spec/key_parts.h"
#include "engine/spec/lineage.h"
#include "engine/spec/team.h"

#include <string.h>

// Credentials.

// The name of the cluster-wide ProviderConfig that the resource uses, or NULL if it uses none. A
// plain object in a cluster is written with the worker's identity, which `default` stands for.
static const char *shared_config(const rf_spec *spec) {
    const rf_value *ref = rf_at(spec->manifest, "spec.providerConfigRef");
    if (!spec->manifest || spec->kind->local ||
        (!rf_blank(spec->namespace) && rf_eq(rf_get_str(ref, "kind"), "ProviderConfig") &&
         (!spec->kind->in_cluster || rf_at(spec->manifest, "spec.forProvider"))))
        return NULL;
    const char *name = rf_get_str(ref, "name");
    bool is_plain = spec->kind->in_cluster && !rf_at(spec->manifest, "spec.forProvider");
    return is_plain || !name ? "default" : name;
}

static const char *why_config_is_barred(const rf_team_change *c, const rf_spec *spec) {
    const char *name = shared_config(spec);
    if (!name || rf_team_allows_config(c->rules, name))
        return NULL;
    const rf_value *allowed = rf_get(c->rules, "providerConfigs");
    return rf_format(c->arena, "%s the ProviderConfig %s, which team %s may not use; %s",
                     spec == &c->old ? "as applied, it uses" : "spec.providerConfigRef: it uses",
                     name, c->team,
                     spec == &c->old || !rf_count(allowed)
                         ? "ask an administrator"
                         : rf_format(c->arena, "name one of %s", rf_json(c->arena, allowed)));
}

// Any other source is the worker's identity, or its files, with a role or an endpoint of the
// author's choice.
static const char *why_config_borrows(const rf_team_change *c) {
    if (!rf_starts(c->part->key, "providerconfig."))
        return NULL;
    const rf_value *holder = rf_at(c->spec.manifest, "spec.credentials");
    if (rf_eq(rf_get_str(holder, "source"), "WebIdentity"))
        holder = rf_at(holder, "webIdentity.tokenConfig");
    const char *source = rf_get_str(holder, "source");
    if ((rf_eq(source, "Secret") || rf_eq(source, "AccessToken")) && rf_get(holder, "secretRef") &&
        !rf_at(c->spec.manifest, "spec.identity"))
        return NULL;
    return "spec.credentials: a team's own ProviderConfig can't use the workers' identity or "
           "files; take the credentials from a Secret, with secretRef";
}

// The resources that a manifest names.

static void add_namespace(rf_arena *arena, rf_value *found, const char *path,
                          const rf_value *pointer) {
    const char *namespace = rf_get_str(pointer, "namespace");
    if (!rf_blank(namespace))
        rf_set_str(arena, found, namespace, path);
}

static bool is_pointer(const char *key) {
    return rf_ends(key, "Ref") || rf_ends(key, "Refs") || rf_ends(key, "Selector") ||
           rf_eq(key, "from") || rf_eq(key, "patchesFrom") || rf_eq(key, "dependsOn") ||
           rf_eq(key, "connectionDetails");
}

// `key` is that of the value, or of the list that it is an item of.
static void find_pointers(rf_arena *arena, rf_value *found, const char *key,
                          const rf_value *value) {
    if (is_pointer(key))
        add_namespace(arena, found, key, value);
    RF_EACH(each, value)
        find_pointers(arena, found, each->key ? each->key : key, each->value);
}

// {NAMESPACE: the field that names it}. What an Object wraps is for its cluster to judge, and a
// namespaced ProviderConfig's Secret is in its own namespace whatever it says.
static const rf_value *namespaces_named(const rf_team_change *c) {
    rf_value *found = rf_object(c->arena);
    const rf_value *spec = rf_get(c->spec.manifest, "spec");
    if (rf_is_object_kind(c->spec.kind))
        spec = rf_with(c->arena, spec, "forProvider", NULL);
    if (!rf_starts(c->part->key, "providerconfig.") || rf_blank(c->spec.namespace))
        find_pointers(c->arena, found, "spec", spec);
    return found;
}

static bool has_namespace(const rf_team_change *c, const char *namespace) {
    return rf_has_str(rf_get(c->rules, "namespaces"), namespace);
}

static const char *why_reference_leaves(const rf_team_change *c) {
    RF_EACH(each, namespaces_named(c))
        if (!has_namespace(c, each->key))
            return rf_format(c->arena,
                             "%s: it names the namespace %s, which isn't team %s's; give the value "
                             "itself",
                             rf_str(each->value), rf_one_line(c->arena, each->key, 64), c->team);
    return NULL;
}

// Without forProvider, the flows of a cluster's kind write to its spec itself. There they could
// choose the credentials or the Secrets of its controller, after admission has judged those.
static const char *why_flow_steers(const rf_team_change *c) {
    const rf_value *spec = rf_get(c->spec.manifest, "spec");
    if (!c->spec.kind->in_cluster)
        return NULL;
    RF_EACH(flow, rf_get(spec, "fieldsFrom")) {
        const char *path = rf_bytes_of(rf_get_str(flow->value, "toField")).data;
        const rf_value *top = rf_with(c->arena, NULL, path, rf_bool(true));
        bool steers = rf_get(top, "providerConfigRef") || rf_get(top, "forProvider") ||
                      rf_get(top, "credentials") || rf_get(top, "identity");
        if (steers && !rf_get(spec, "forProvider"))
            return "spec.fieldsFrom: a team can't choose a config or credentials that way; give "
                   "the value itself";
    }
    return NULL;
}

// A parent lends a resource its policies, and waits for it.
static const char *why_parent_is_foreign(const rf_team_change *c) {
    const char *parent = rf_parent_key(c->arena, c->gate->catalog, c->spec.manifest);
    if (!parent || has_namespace(c, rf_key_namespace(c->arena, parent)))
        return NULL;
    return rf_format(c->arena,
                     "it names an owner outside team %s's namespaces; remove ownerReferences and "
                     "claimRef",
                     c->team);
}

const char *rf_why_outside_team(const rf_team_change *c) {
    const char *why = why_config_is_barred(c, &c->old);
    if (why || c->part->request.op != RF_OP_APPLY)
        return why;
    why = why_config_is_barred(c, &c->spec);
    why = why ? why : why_config_borrows(c);
    why = why ? why : why_flow_steers(c);
    why = why ? why : why_reference_leaves(c);
    return why ? why : why_parent_is_foreign(c);
}

// What is composed. An administrator wrote the Composition, so it may go beyond the team's kinds
// and namespaces. But the team chooses the values that are patched in.

static bool states_config(const rf_value *value, const char *name) {
    if (rf_eq(rf_get_str(rf_get(value, "providerConfigRef"), "name"), name))
        return true;
    RF_EACH(each, value)
        if (states_config(each->value, name))
            return true;
    return false;
}

// Whether the Composition's author chose the config, by its name or by never speaking of one.
static bool composition_chose(const rf_team_change *c, const char *name) {
    const char *key = c->part->request.composition;
    const rf_resource *composition = key ? rf_resource_find(c->gate->state, key) : NULL;
    if (!composition || !rf_exists(composition))
        return false;
    if (c->spec.kind->in_cluster && !rf_at(c->spec.manifest, "spec.forProvider"))
        return true;
    if (!strstr(composition->manifest, "providerConfigRef"))
        return rf_eq(name, "default");
    return states_config(rf_json_read(c->arena, composition->manifest), name);
}

// Whether the config is itself composed for the team, as that of a new cluster is.
static bool is_teams_config(const rf_team_change *c) {
    const char *key = rf_config_key(c->arena, &c->spec);
    const rf_resource *config = rf_resource_find(c->gate->state, key);
    if (rf_exists(config))
        return rf_team_has(c->gate->state, c->gate->catalog, c->team, config);
    for (const rf_part *part = c->batch->first; part; part = part->next)
        if (rf_eq(part->key, key) && part->request.op == RF_OP_APPLY)
            return true;
    return false;
}

static const char *why_composed_config_is_barred(const rf_team_change *c) {
    const char *name = shared_config(&c->spec), *why = why_config_is_barred(c, &c->spec);
    bool is_excused = why && (rf_eq(name, shared_config(&c->old)) || composition_chose(c, name) ||
                              is_teams_config(c));
    return is_excused ? NULL : why;
}

static bool sets_the_rules(const char *key) {
    return rf_starts(key, RF_TEAM_ID "/") || rf_starts(key, RF_XRD_ID "/") ||
           rf_starts(key, RF_COMPOSITION_ID "/") || rf_starts(key, RF_DELEGATION_ID "/");
}

// An Object without a kubeconfig from a Secret is in the workers' cluster, whose namespaces are the
// teams', whatever its config is called.
static const rf_value *object_in_workers_cluster(const rf_team_change *c) {
    if (!rf_is_object_kind(c->spec.kind))
        return rf_is_cluster_kind(c->spec.kind) ? c->spec.manifest : NULL;
    const char *key = rf_config_key(c->arena, &c->spec);
    const char *config = rf_admitted_manifest(c->gate, key);
    for (const rf_part *part = c->batch->first; part; part = part->next)
        if (rf_eq(part->key, key) && part->request.op == RF_OP_APPLY)
            config = part->request.manifest;
    bool is_remote =
        config ? rf_eq(rf_str(rf_at(rf_json_read(c->arena, config), "spec.credentials.source")),
                       "Secret")
               : !rf_eq(shared_config(&c->spec), "default");
    return is_remote ? NULL : rf_at(c->spec.manifest, "spec.forProvider.manifest");
}

// As namespaces_named, with the resource's own namespace, and the one that its object is or is in.
static const rf_value *namespaces_reached(const rf_team_change *c) {
    rf_value *named = rf_edit(c->arena, namespaces_named(c));
    add_namespace(c->arena, named, "metadata", rf_get(c->spec.manifest, "metadata"));
    const rf_value *object = object_in_workers_cluster(c), *metadata = rf_get(object, "metadata");
    const char *path = object == c->spec.manifest ? "metadata" : "forProvider.manifest";
    add_namespace(c->arena, named, path, metadata);
    if (rf_eq(rf_get_str(object, "apiVersion"), "v1") &&
        rf_eq(rf_get_str(object, "kind"), "Namespace")) {
        const char *name = rf_get_str(metadata, "name"); // an Object lends it its own
        rf_set_str(c->arena, named, name ? name : c->spec.name, path);
    }
    return named;
}

const char *rf_why_composed_outside_team(const rf_team_change *c) {
    const rf_state *state = c->gate->state;
    if (sets_the_rules(c->part->key))
        return rf_format(c->arena,
                         "only an administrator may apply this kind, and it is composed "
                         "for team %s",
                         c->team);
    const char *parent =
        c->stored ? rf_parent_key(c->arena, c->gate->catalog, c->old.manifest) : NULL;
    if (c->stored && !rf_eq(parent, c->part->request.parent) &&
        !rf_team_has(state, c->gate->catalog, c->team, c->stored))
        return rf_format(c->arena, "it exists already, and isn't team %s's to take over", c->team);
    RF_EACH(each, namespaces_reached(c))
        if (rf_is_anothers_namespace(state, c->team, each->key) &&
            !rf_eq(each->key, rf_home_namespace(c->arena, state, c->gate->catalog,
                                                rf_resource_find(state, c->part->request.parent))))
            return rf_format(c->arena,
                             "%s: it is composed for team %s, and names another team's namespace, "
                             "%s",
                             rf_str(each->value), c->team, each->key);
    return why_composed_config_is_barred(c);
}

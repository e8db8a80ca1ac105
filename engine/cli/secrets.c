#include "engine/cli/secrets.h"

#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/render/secret_fields.h"
#include "engine/resolve/connection.h"
#include "refold/manifest.h"
#include "refold/status.h"
#include "refold/yaml.h"

#include <stdio.h>
#include <string.h>

static const char *key_file(const cli_args *args) {
    const char *given = cli_text(args, FLAG_KEY_FILE), *log = cli_text(args, FLAG_LOG);
    if (!rf_blank(given))
        return given;
    return strstr(log, "://") || rf_ends(log, ".avro") ? NULL
                                                       : rf_format(args->arena, "%s/keys", log);
}

rf_keys *cli_keys_of(const cli_args *args) {
    const char *path = key_file(args);
    bool plans = args->command && args->command->run == cli_plan;
    rf_keys_mode own = plans ? RF_KEYS_REHEARSED : RF_KEYS_OWN;
    bool given = !rf_blank(cli_text(args, FLAG_KEY_FILE));
    return path ? rf_keys_at(args->arena, path, given ? RF_KEYS_GIVEN : own) : NULL;
}

// A generated value is sealed only once it has been used.
static bool needs_a_key(const char *text) {
    for (; (text = strstr(text, RF_SEALED)); text++)
        if (!rf_starts(text, RF_GENERATED) && !rf_starts(text, RF_WITHHELD))
            return true;
    return false;
}

static bool holds_secrets(const void *context) {
    const rf_state *state = context;
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *each = state->resources[i];
        if (needs_a_key(each->manifest) || needs_a_key(each->next_manifest))
            return true;
        for (const rf_object_state *object = each->objects; object; object = object->next)
            if (needs_a_key(object->inputs) || needs_a_key(object->result) ||
                needs_a_key(object->observation.fields))
                return true;
    }
    return false;
}

void cli_guard_keys(const cli_args *args, const rf_state *state) {
    if (args->keys)
        rf_keys_guard(args->keys, state ? holds_secrets : NULL, state);
}

static bool seal_from(const cli_args *args, const rf_manifests *set, size_t first, rf_error *err) {
    rf_value *compositions = rf_object(args->arena);
    for (const rf_manifest *each = set->manifests; each < set->manifests + set->count; each++)
        if (rf_eq(each->kind->id, RF_COMPOSITION_ID))
            rf_set(args->arena, compositions, each->key, each->value);
    for (rf_manifest *each = set->manifests + first; each < set->manifests + set->count; each++) {
        const char *json = rf_seal_composed(args->arena, args->keys, args->catalog, compositions,
                                            each->kind, each->json, err);
        each->json = json ? rf_seal_manifest(args->arena, args->keys, each->kind, json, err) : NULL;
        if (!each->json)
            return rf_wrap(err, "%s", rf_resource_label(args->arena, args->catalog, each->key));
    }
    return true;
}

// The inputs' XRDs, which come first, say what is a password. The catalogue has the log's by now,
// and gets them back afterwards.
bool cli_seal_manifests(const cli_args *args, const rf_manifests *set, rf_error *err) {
    size_t xrds = 0;
    while (xrds < set->count && rf_eq(set->manifests[xrds].kind->id, RF_XRD_ID))
        xrds++;
    rf_definition *known = RF_NEW(args->arena, rf_definition, xrds + 1);
    for (size_t i = 0; i < xrds; i++) {
        const rf_definition *had = rf_definition_at(args->catalog, set->manifests[i].key);
        known[i] = had ? *had : (rf_definition){.key = set->manifests[i].key, .rank = RF_NONE};
        rf_catalog_define(args->catalog, known[i].key, set->manifests[i].json, RF_NONE);
    }
    bool sealed = seal_from(args, set, xrds, err);
    for (size_t i = 0; i < xrds; i++)
        rf_catalog_define(args->catalog, known[i].key, known[i].manifest, known[i].rank);
    return sealed;
}

cli_status cli_keys(const cli_args *args) {
    const char *action = rf_str(rf_item(args->operands, 0));
    const char *path = rf_str(rf_item(args->operands, 1));
    bool generates = rf_eq(action, "generate");
    if ((!generates && !rf_eq(action, "rotate")) || rf_count(args->operands) > 2)
        return cli_misuse(args, "expected generate or rotate");
    path = path ? path : key_file(args);
    if (!path)
        return cli_misuse(args, "no key file named");
    rf_error err;
    const char *id = (generates ? rf_keys_generate : rf_keys_rotate)(args->arena, path, &err);
    if (!id)
        return cli_report(&err);
    cli_result("%s: key %s seals from now on", path, id);
    return CLI_DONE;
}

// The data, with the values that resources have generated where it has none.
static const rf_value *with_generated(const cli_args *args, const rf_state *state, const char *key,
                                      const rf_value *data) {
    rf_value *all = rf_edit(args->arena, data);
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *each = state->resources[i];
        const rf_kind *kind = rf_kind_of_key(args->catalog, each->key);
        if (!kind || !kind->takes_secrets)
            continue;
        rf_generated made =
            rf_generated_of(args->arena, kind, rf_json_read(args->arena, each->manifest));
        if (rf_eq(made.secret_key, key) && rf_is_zero(rf_get(all, made.entry)))
            rf_set(args->arena, all, made.entry, rf_generated_value(args->arena, each, &made));
    }
    return all;
}

// A Secret that nobody applied. NULL if no resource writes it or has generated a value for it.
static const rf_value *made_secret(const cli_args *args, const rf_state *state, const char *key) {
    rf_arena *arena = args->arena;
    const rf_resource *writer = rf_connection_writer((const rf_resource *const *)state->resources,
                                                     state->resource_count, key);
    const rf_kind *kind = writer ? rf_kind_of_key(args->catalog, writer->key) : NULL;
    if (!kind && !rf_count(with_generated(args, state, key, NULL)))
        return NULL;
    rf_value *secret = rf_object(arena), *metadata = rf_object(arena);
    rf_set_str(arena, metadata, "name", cli_key_name(key));
    rf_set_str(arena, metadata, "namespace", cli_key_namespace(arena, key));
    rf_set_str(arena, secret, "apiVersion", "v1");
    rf_set_str(arena, secret, "kind", "Secret");
    rf_set_str(arena, secret, "type", "connection.crossplane.io/v1alpha1");
    rf_set(arena, secret, "metadata", metadata);
    rf_set(arena, secret, "data", kind ? rf_connection_data(arena, kind, writer) : NULL);
    return secret;
}

typedef struct {
    rf_keys *keys;
    rf_error err;
} revealing;

static const char *as_base64(rf_arena *arena, const char *text, void *context) {
    revealing *it = context;
    rf_bytes clear;
    return rf_unseal(arena, it->keys, text, &clear, &it->err) ? rf_base64(arena, clear) : NULL;
}

cli_status cli_reveal(const cli_query *query, const rf_state *state) {
    const cli_args *args = query->args;
    rf_arena *arena = args->arena;
    const cli_target *target = query->targets;
    if (!query->named || query->count != 1 || !rf_has_str(target->ids, RF_SECRET_ID) ||
        cli_on(args, FLAG_WATCH))
        return cli_misuse(args, "--reveal shows one Secret.v1, by name, once");
    const char *namespace = target->namespace ? target->namespace : "default";
    const char *key = rf_format(arena, RF_SECRET_ID "/%s/%s", namespace, target->name);
    const rf_resource *applied = rf_resource_find(state, key);
    const rf_value *secret =
        rf_exists(applied) ? rf_json_read(arena, applied->manifest) : made_secret(args, state, key);
    if (!secret) {
        cli_say("error: Secret \"%s\" not found in the namespace %s; -n names another",
                target->name, namespace);
        return CLI_FAILED;
    }
    revealing it = {.keys = args->keys};
    const rf_value *data = with_generated(args, state, key, rf_get(secret, "data"));
    data = rf_change_strings(arena, data, as_base64, &it);
    if (!data)
        return cli_report(&it.err);
    secret = rf_with(arena, secret, "data", data);
    if (rf_eq(cli_text(args, FLAG_OUTPUT), "json"))
        (void)puts(rf_json_pretty(arena, secret));
    else
        (void)fputs(rf_yaml(arena, secret), stdout);
    return CLI_DONE;
}

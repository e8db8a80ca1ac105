#include "engine/plan/prune.h"

#include "engine/cli/flags.h"
#include "engine/cli/inputs.h"
#include "engine/cli/output.h"
#include "engine/query/search.h"
#include "engine/spec/lineage.h"
#include "engine/spec/spec.h"

#include <string.h>

static const char *misuse_of(const cli_args *args) {
    const char *selector = cli_text(args, FLAG_SELECTOR);
    if (!cli_on(args, FLAG_PRUNE))
        return selector ? "-l says what to prune, so it needs --prune" : NULL;
    if (!selector || !selector[strspn(selector, " \t\r\n")])
        return "--prune needs -l SELECTOR, to say which resources these manifests stand for";
    if (rf_count(args->texts[FLAG_SELECTOR]) > 1)
        return "--prune takes one -l; join selectors with commas";
    return cli_on(args, FLAG_NO_WAIT) ? "--prune waits for what is applied, so drop --no-wait"
                                      : NULL;
}

// With the wrong file or the wrong selector, all that the selector matches would go.
static bool fits_selector(const cli_applying *applying) {
    for (size_t i = 0; i < applying->set.count; i++)
        if (cli_selector_matches(applying->selector,
                                 rf_at(applying->set.manifests[i].value, "metadata.labels")))
            return true;
    cli_say(
        "error: no given manifest matches -l %s, so --prune would delete all that does; correct "
        "-f or -l, or use `refold delete`",
        cli_text(applying->args, FLAG_SELECTOR));
    return false;
}

bool cli_applying_read(const cli_args *args, cli_applying *applying) {
    *applying = (cli_applying){.args = args};
    const char *misuse = misuse_of(args);
    if (misuse) {
        cli_misuse(args, misuse);
        return false;
    }
    if (cli_on(args, FLAG_PRUNE)) {
        rf_error err;
        applying->selector = cli_selector_parse(args->arena, cli_text(args, FLAG_SELECTOR), &err);
        if (!applying->selector) {
            cli_report(&err);
            return false;
        }
    }
    return cli_read_inputs(args, RF_READ_WHOLE, &applying->set) &&
           (!applying->selector || fits_selector(applying));
}

static bool is_selected(const cli_applying *applying, const rf_map *namespaces,
                        const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const rf_kind *kind = rf_kind_of_key(applying->args->catalog, resource->key);
    if (!kind || !rf_exists(resource) ||
        !rf_map_get(namespaces, cli_key_namespace(&scratch, resource->key)))
        return false;
    rf_spec spec =
        rf_spec_read(&scratch, kind,
                     resource->deleting && resource->next_uid != RF_NONE ? resource->next_manifest
                                                                         : resource->manifest);
    return !spec.controller && cli_selector_matches(applying->selector, spec.labels);
}

const rf_value *cli_prunable(const cli_applying *applying, const rf_state *state) {
    rf_arena *arena = applying->args->arena;
    rf_map given = {0}, namespaces = {0};
    rf_value *keys = rf_object(arena);
    for (size_t i = 0; applying->selector && i < applying->set.count; i++) {
        rf_manifest *manifest = &applying->set.manifests[i];
        rf_map_put(&given, manifest->key, manifest);
        rf_map_put(&namespaces, cli_key_namespace(arena, manifest->key), manifest);
    }
    for (size_t i = 0; applying->selector && i < state->resource_count; i++) {
        const rf_resource *resource = state->resources[i];
        if (!rf_map_get(&given, resource->key) && is_selected(applying, &namespaces, resource))
            rf_add_unsorted(arena, keys, resource->key, rf_null());
    }
    rf_sort_keys(keys);
    rf_map_free(&given);
    rf_map_free(&namespaces);
    return keys;
}

const char *cli_naming_manifest(rf_arena *arena, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    return rf_strdup(
        arena,
        rf_json(&scratch, rf_naming_part(&scratch, rf_json_read(&scratch, resource->manifest))));
}

// A conflict with a resource that is to be pruned ends with that one's deletion.
static bool awaits_hand_over(const rf_state *state, const rf_resource *resource,
                             const rf_value *prunable) {
    const rf_key_lock *claim = rf_key_lock_find(state, resource->wanted);
    return resource->hold && rf_cause_is_conflict(resource->hold->why) &&
           ((claim && rf_get(prunable, claim->requesters[0].resource)) ||
            (!rf_blank(resource->hold->subject) && rf_get(prunable, resource->hold->subject)));
}

static const char *label(const cli_applying *applying, const char *key) {
    return rf_resource_label(applying->args->arena, applying->args->catalog, key);
}

// The resource that awaits a hand-over, and that this one waits for through its references.
static const rf_resource *awaited_heir(const rf_state *state, const rf_resource *resource,
                                       const rf_value *prunable) {
    enum { LONGEST_CHAIN = 32 };
    for (int i = 0; i < LONGEST_CHAIN && resource && resource->hold; i++) {
        if (awaits_hand_over(state, resource, prunable))
            return resource;
        const char *subject = resource->hold->subject;
        resource = rf_blank(subject) ? NULL : rf_resource_find(state, subject);
    }
    return NULL;
}

static const char *while_unfinished(const cli_applying *applying, const rf_state *state,
                                    const rf_value *prunable) {
    for (size_t i = 0; i < applying->set.count; i++) {
        const char *key = applying->set.manifests[i].key;
        const rf_resource *resource = rf_resource_find(state, key);
        const rf_resource *heir = awaited_heir(state, resource, prunable);
        if (rf_exists(resource) && !resource->deleting &&
            (heir == resource || (heir && rf_is_ready(resource)) ||
             (rf_is_ready(resource) &&
              (resource->settled || (resource->hold && resource->hold->why == RF_CAUSE_PAUSED)))))
            continue;
        // It may be the successor of another that is to be pruned, which must stay until then.
        if (heir)
            return rf_format(
                applying->args->arena,
                "while %s waits for %s, which takes over from %s; rename that alone first, and its "
                "users in a second apply",
                label(applying, key), label(applying, heir->key),
                label(applying, rf_key_lock_find(state, heir->wanted)->requesters[0].resource));
        return rf_format(applying->args->arena, "while %s is unfinished; apply again after that",
                         label(applying, key));
    }
    return NULL;
}

static const char *as_overlooked(const cli_applying *applying, const rf_value *prunable) {
    rf_manifests below = cli_names_below(applying->args);
    for (size_t i = 0; i < below.count; i++)
        if (rf_get(prunable, below.manifests[i].key))
            return rf_format(
                below.arena,
                "because %s is in %s, which only -R reads; add -R, or use `refold delete`",
                label(applying, below.manifests[i].key), below.manifests[i].file);
    return NULL;
}

static rf_spec spec_of(rf_arena *arena, const rf_catalog *catalog, const rf_resource *resource) {
    return rf_spec_read(arena, rf_kind_of_key(catalog, resource->key), resource->manifest);
}

// A selector lets go of a resource that is being deleted, and a name doesn't.
static bool insists_on(const rf_catalog *catalog, const rf_resource *user, const char *key) {
    RF_SCRATCH(scratch);
    rf_spec spec = spec_of(&scratch, catalog, user);
    for (const rf_site *site = rf_sites(&scratch, catalog, &spec, spec.for_provider); site;
         site = site->next) {
        if (site->target && rf_eq(rf_site_literal_key(&scratch, &spec, site), key))
            return true;
        RF_EACH(ref, site->target ? site->refs : NULL)
            if (rf_eq(rf_site_ref_key(&scratch, &spec, site, ref->value), key))
                return true;
    }
    return false;
}

static bool is_to_be_destroyed(const rf_catalog *catalog, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    return !resource->deleting && spec_of(&scratch, catalog, resource).may_delete;
}

// Such a deletion would be stuck, couldn't be taken back, and would strike once its user had gone.
static const char *as_in_use(const cli_applying *applying, const rf_state *state,
                             const rf_value *prunable) {
    const rf_catalog *catalog = applying->args->catalog;
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *user = state->resources[i];
        const rf_object_state *object = rf_current(user);
        if (!object || object->origin == RF_BY_WATCHING || user->deleting ||
            rf_get(prunable, user->key) || !rf_kind_of_key(catalog, user->key))
            continue;
        for (size_t j = 0; j < object->uses.count; j++) {
            const rf_use *use = &object->uses.items[j];
            if (use->bond >= RF_USES && rf_get(prunable, use->resource) &&
                is_to_be_destroyed(catalog, rf_resource_find(state, use->resource)) &&
                insists_on(catalog, user, use->resource))
                return rf_format(
                    applying->args->arena,
                    "because %s still uses %s; put that manifest back, or change or delete "
                    "its user",
                    label(applying, user->key), label(applying, use->resource));
        }
    }
    return NULL;
}

const char *cli_prune_obstacle(const cli_applying *applying, const rf_state *state) {
    rf_arena *arena = applying->args->arena;
    const rf_value *prunable = cli_prunable(applying, state);
    if (!rf_count(prunable))
        return NULL;
    const char *why = while_unfinished(applying, state, prunable);
    why = why ? why : as_overlooked(applying, prunable);
    why = why ? why : as_in_use(applying, state, prunable);
    return why ? rf_format(arena, "%s %s not pruned %s",
                           cli_counted(arena, rf_count(prunable), "resource"),
                           rf_count(prunable) == 1 ? "is" : "are", why)
               : NULL;
}

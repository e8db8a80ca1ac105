#include "engine/query/search.h"

#include "engine/cli/definitions.h"
#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "refold/secret.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CANDIDATES 1000 // for a suggestion

const char *cli_key_name(const char *key) {
    const char *slash = strrchr(key, '/');
    return slash ? slash + 1 : key;
}

const char *cli_key_namespace(rf_arena *arena, const char *key) {
    const char *first = strchr(key, '/'), *last = strrchr(key, '/');
    return first == last ? "" : rf_strndup(arena, first + 1, (size_t)(last - first - 1));
}

static bool has_id(const char *key, const char *id) {
    return rf_starts(key, id) && key[strlen(id)] == '/';
}

// Whether `typed` is the id's group, or its first labels.
static bool starts_group(const char *id, const char *typed) {
    const char *group = id + strcspn(id, ".") + 1;
    return !*typed || (rf_starts(group, typed) && strchr(".", group[strlen(typed)]));
}

// Adds the kind's ids that NAME[.VERSION][.GROUP] fits.
static void add_ids(const cli_args *args, const rf_kind *kind, const char *word, rf_value *ids) {
    rf_arena *arena = args->arena;
    const char *group = word + strcspn(word, ".");
    group += *group == '.';
    const char *version = rf_strndup(arena, group, strcspn(group, "."));
    if (rf_has_str(kind->versions, version))
        group += strlen(version) + (group[strlen(version)] == '.');
    const char *legacy = rf_format(arena, "%s/v1alpha1", group);
    bool in_namespaces = starts_group(kind->namespaced_id, group);
    if (starts_group(kind->id, group) ||
        (!in_namespaces && rf_kind_of_manifest(args->catalog, legacy, kind->name) == kind))
        rf_push(arena, ids, rf_string(arena, kind->id));
    if (in_namespaces && kind->scope == RF_SCOPE_BOTH)
        rf_push(arena, ids, rf_string(arena, kind->namespaced_id));
}

static bool refuse_kind(const cli_args *args, const char *word, rf_error *err) {
    rf_arena *arena = args->arena;
    rf_value *spellings = rf_list(arena);
    for (size_t i = 0; i < rf_catalog_size(args->catalog); i++) {
        rf_kind_name kind = rf_catalog_name_at(args->catalog, i);
        rf_push(arena, spellings, rf_string(arena, rf_lower(arena, kind.name)));
        rf_push(arena, spellings, rf_string(arena, kind.plural));
        rf_push(arena, spellings, rf_string(arena, kind.id));
    }
    return rf_fail(
        err, RF_BAD_INPUT, "unknown kind \"%s\"; %s", word,
        cli_did_you_mean(arena, rf_lower(arena, word), spellings, "`refold kinds` lists them"));
}

static rf_value *ids_for(const cli_args *args, const char *word) {
    rf_value *ids = rf_list(args->arena);
    const char *lower = rf_lower(args->arena, word);
    const char *name = rf_strndup(args->arena, lower, strcspn(lower, "."));
    for (const rf_kind *const *kind = rf_kinds_named(args->arena, args->catalog, name); *kind;
         kind++)
        add_ids(args, *kind, lower, ids);
    return ids;
}

// `name` may be NAMESPACE/NAME, as messages print it. A NULL word stands for every kind.
static bool add_target(cli_query *query, const char *word, const char *name, rf_error *err) {
    const cli_args *args = query->args;
    cli_target *target = &query->targets[query->count++];
    *target = (cli_target){.word = word, .namespace = cli_text(args, FLAG_NAMESPACE), .name = name};
    if (name && strchr(name, '/')) {
        target->namespace = rf_strndup(args->arena, name, strcspn(name, "/"));
        target->name = strchr(name, '/') + 1;
    }
    if (!word || (!name && (rf_eq(word, "all") || rf_eq(word, "managed"))))
        return true;
    target->ids = ids_for(args, word);
    if (!rf_count(target->ids) && cli_learn_kinds(args))
        target->ids = ids_for(args, word);
    return rf_count(target->ids) || refuse_kind(args, word, err);
}

static bool add_pairs(cli_query *query, rf_error *err) {
    rf_arena *arena = query->args->arena;
    query->targets = RF_NEW(arena, cli_target, rf_count(query->args->operands));
    RF_EACH(operand, query->args->operands) {
        const char *pair = rf_str(operand->value), *slash = strchr(pair, '/');
        if (!slash || !slash[1])
            return rf_fail(err, RF_BAD_INPUT, "\"%s\" is not KIND/NAME", pair);
        if (!add_target(query, rf_strndup(arena, pair, (size_t)(slash - pair)), slash + 1, err))
            return false;
    }
    return true;
}

static bool add_kinds(cli_query *query, const char *first, rf_error *err) {
    const rf_value *operands = query->args->operands;
    size_t names = query->named ? rf_count(operands) - 1 : 1, kinds = 1;
    for (const char *c = first; c && *c; c++)
        kinds += *c == ',';
    query->targets = RF_NEW(query->args->arena, cli_target, kinds * names);
    char *rest = first ? rf_strdup(query->args->arena, first) : NULL;
    while (kinds--) {
        const char *word = strsep(&rest, ",");
        for (size_t i = 1; i <= names; i++)
            if (!add_target(query, word, rf_str(rf_item(operands, i)), err))
                return false;
    }
    return true;
}

bool cli_query_parse(const cli_args *args, cli_query *query, rf_error *err) {
    const char *first = rf_str(rf_item(args->operands, 0));
    const char *selector = cli_text(args, FLAG_SELECTOR);
    bool pairs = first && strchr(first, '/');
    *query = (cli_query){.args = args, .named = pairs || rf_count(args->operands) > 1};
    query->kinds = rf_catalog_size(args->catalog);
    query->everywhere = cli_on(args, FLAG_ALL_NAMESPACES);
    if (query->named && (selector || query->everywhere))
        return rf_fail(err, RF_BAD_INPUT, "give either a NAME or %s", selector ? "-l" : "-A");
    query->selector = selector ? cli_selector_parse(args->arena, selector, err) : NULL;
    if (selector && !query->selector)
        return false;
    return pairs ? add_pairs(query, err) : add_kinds(query, first, err);
}

static bool is_of_kind(const cli_target *target, const char *key) {
    RF_EACH(id, target->ids) {
        if (has_id(key, rf_str(id->value)))
            return true;
    }
    return !target->ids;
}

static bool is_in_scope(const cli_query *query, const cli_target *target, const char *key) {
    RF_SCRATCH(scratch);
    const char *namespace = cli_key_namespace(&scratch, key);
    if (query->everywhere)
        return true;
    return target->namespace ? rf_eq(namespace, target->namespace)
                             : !*namespace || rf_eq(namespace, "default");
}

bool cli_query_may_match(const cli_query *query, const char *key) {
    for (size_t i = 0; i < query->count; i++) {
        const cli_target *target = &query->targets[i];
        if ((!target->name || rf_eq(target->name, cli_key_name(key))) && is_of_kind(target, key) &&
            is_in_scope(query, target, key))
            return true;
    }
    return false;
}

static bool counts(const cli_query *query, const rf_resource *resource) {
    return resource && (query->with_deleted || rf_exists(resource));
}

static const rf_kind *kind_of_id(const cli_args *args, const char *id) {
    return rf_kind_of_key(args->catalog, rf_format(args->arena, "%s/", id));
}

// Those of the ids that a resource has; with a name, a resource of that name.
static rf_value *ids_in_use(const cli_query *query, const rf_value *ids, const rf_state *state,
                            const char *name, bool with_deleted) {
    rf_arena *arena = query->args->arena;
    rf_value *in_use = rf_list(arena);
    RF_EACH(id, ids) {
        bool used = false;
        for (size_t i = 0; i < state->resource_count && !used; i++) {
            const rf_resource *resource = state->resources[i];
            used = (with_deleted || rf_exists(resource)) &&
                   has_id(resource->key, rf_str(id->value)) &&
                   (!name || rf_eq(name, cli_key_name(resource->key)));
        }
        if (used)
            rf_push(arena, in_use, id->value);
    }
    return in_use;
}

static bool are_one_kind(const cli_args *args, const rf_value *ids) {
    size_t count = rf_count(ids); // a kind's ids are next to each other
    return count && kind_of_id(args, rf_str(rf_item(ids, 0))) ==
                        kind_of_id(args, rf_str(rf_item(ids, count - 1)));
}

static bool settle_kind(const cli_query *query, cli_target *target, const rf_state *state,
                        rf_error *err) {
    rf_arena *arena = query->args->arena;
    if (target->ids && query->kinds != rf_catalog_size(query->args->catalog)) // the log has XRDs
        target->ids = ids_for(query->args, target->word);
    if (!target->ids || are_one_kind(query->args, target->ids))
        return true;
    rf_value *in_use = ids_in_use(query, target->ids, state, NULL, query->with_deleted);
    if (!rf_count(in_use)) // deleting the last one doesn't change what the word means
        in_use = ids_in_use(query, target->ids, state, NULL, true);
    else if (query->by_name_too && !are_one_kind(query->args, in_use))
        in_use = ids_in_use(query, in_use, state, target->name, false);
    rf_buf choices = {.arena = arena};
    RF_EACH(entry, target->ids) {
        const char *id = rf_str(entry->value);
        if (rf_eq(id, kind_of_id(query->args, id)->id))
            rf_buf_format(&choices, "%s%s", choices.size ? " or " : "", id);
    }
    target->ids = in_use;
    return are_one_kind(query->args, in_use) ||
           rf_fail(err, RF_BAD_INPUT, "\"%s\" fits several kinds; write %s", target->word,
                   rf_buf_text(&choices));
}

// The key that a named target has under one of its ids, or NULL.
static const char *key_under(rf_arena *arena, const cli_query *query, const cli_target *target,
                             const char *id) {
    const rf_kind *kind = kind_of_id(query->args, id);
    bool namespaced = !rf_eq(id, kind->id) || kind->scope == RF_SCOPE_NAMESPACE;
    const char *namespace = !target->namespace && namespaced ? "default" : target->namespace;
    const char *key = rf_resource_key(arena, kind, namespace, target->name);
    return has_id(key, id) ? key : NULL;
}

static const rf_resource *find_named(const cli_query *query, const cli_target *target,
                                     const rf_state *state) {
    RF_SCRATCH(scratch);
    RF_EACH(id, target->ids) {
        const char *key = key_under(&scratch, query, target, rf_str(id->value));
        const rf_resource *resource = key ? rf_resource_find(state, key) : NULL;
        if (counts(query, resource))
            return resource;
    }
    return NULL;
}

const rf_value *cli_query_keys(rf_arena *arena, const cli_query *query) {
    rf_value *keys = rf_list(arena);
    for (const cli_target *target = query->targets; target < query->targets + query->count;
         target++) {
        RF_EACH(id, target->ids) {
            const char *key = key_under(arena, query, target, rf_str(id->value));
            if (key)
                rf_push(arena, keys, rf_string(arena, key));
        }
    }
    return keys;
}

bool cli_query_is_plain(const cli_query *query, const rf_state *state) {
    for (size_t i = 0; i < query->count; i++) {
        const rf_value *ids = query->targets[i].ids;
        if (!are_one_kind(query->args, ids) &&
            !(state && are_one_kind(query->args, ids_in_use(query, ids, state, NULL, true))))
            return false;
    }
    return true;
}

bool cli_query_finds_all(const cli_query *query, const rf_state *state) {
    for (size_t i = 0; i < query->count; i++)
        if (!find_named(query, &query->targets[i], state))
            return false;
    return true;
}

static const char *why_missing(const cli_query *query, const cli_target *target,
                               const rf_state *state) {
    rf_arena *arena = query->args->arena;
    const rf_kind *kind = kind_of_id(query->args, rf_str(rf_item(target->ids, 0)));
    const char *hint = NULL;
    rf_value *names = rf_list(arena);
    for (size_t i = 0; i < state->resource_count && !hint; i++) {
        const rf_resource *other = state->resources[i];
        if (!is_of_kind(target, other->key))
            continue;
        const char *name = cli_key_name(other->key);
        if (!rf_eq(name, target->name)) {
            if (counts(query, other) && rf_count(names) < MOST_CANDIDATES)
                rf_push(arena, names, rf_string(arena, name));
        } else if (counts(query, other)) {
            const char *namespace = cli_key_namespace(arena, other->key);
            hint = *namespace ? rf_format(arena, "try -n %s", namespace) : "try without -n";
        } else if (other->generation || other->deletion_requested) {
            hint = "it was deleted, as `refold history` shows";
        }
    }
    const char *see = rf_eq(kind->id, RF_SECRET_ID)
                          ? "a connection Secret shows only with --reveal"
                          : rf_format(arena, "`refold get %s` lists them", target->word);
    return rf_format(arena, "%s \"%s\" not found; %s", kind->name, target->name,
                     hint ? hint : cli_did_you_mean(arena, target->name, names, see));
}

static void find_all_named(const cli_query *query, const rf_state *state, cli_found *found) {
    rf_arena *arena = query->args->arena;
    rf_map seen = {0};
    for (size_t i = 0; i < query->count; i++) {
        const rf_resource *resource = find_named(query, &query->targets[i], state);
        if (!resource) {
            const char *line = why_missing(query, &query->targets[i], state);
            rf_push(arena, found->missing, rf_string(arena, line));
        } else if (!rf_map_get(&seen, resource->key)) {
            rf_map_put(&seen, resource->key, found);
            found->resources[found->count++] = resource;
        }
    }
    rf_map_free(&seen);
}

static bool has_labels(const cli_query *query, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    return !query->selector ||
           cli_selector_matches(query->selector, rf_at(rf_json_read(&scratch, resource->manifest),
                                                       "metadata.labels"));
}

bool cli_query_run(const cli_query *query, const rf_state *state, cli_found *found, rf_error *err) {
    for (size_t i = 0; i < query->count; i++)
        if (!settle_kind(query, &query->targets[i], state, err))
            return false;
    rf_arena *arena = query->args->arena;
    size_t most = query->named ? query->count : state->resource_count;
    *found = (cli_found){.resources = RF_NEW(arena, const rf_resource *, most + 1),
                         .missing = rf_list(arena)};
    if (query->named) {
        find_all_named(query, state, found);
        return true;
    }
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *resource = state->resources[i];
        if (counts(query, resource) && cli_query_may_match(query, resource->key) &&
            has_labels(query, resource))
            found->resources[found->count++] = resource;
    }
    qsort(found->resources, found->count, sizeof(const rf_resource *), rf_resources_by_key);
    return true;
}

cli_status cli_report_missing(const cli_args *args, const cli_found *found) {
    if (!rf_count(found->missing) || cli_on(args, FLAG_IGNORE_NOT_FOUND))
        return CLI_DONE;
    RF_EACH(line, found->missing) {
        cli_say("error: %s", rf_str(line->value));
    }
    return CLI_FAILED;
}

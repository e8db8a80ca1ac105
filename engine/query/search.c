// Resolves a user's words to kinds, and finds those kinds' resources in the state.
#include "engine/query/search.h"

#include "engine/base/phrases.h"
#include "engine/catalog/cluster_kinds.h"
#include "engine/catalog/upstream.h"
#include "engine/spec/key_parts.h"
#include "refold/cluster_object.h"
#include "refold/secret.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CANDIDATES 1000 // names compared for a "did you mean"

static bool has_id(const char *key, const char *id) {
    return rf_starts(key, id) && key[strlen(id)] == '/';
}

// Whether `typed` is the id's API group or its first labels, as "ec2" is for "ec2.aws.upbound.io".
static bool starts_group(const char *id, const char *typed) {
    const char *group = id + strcspn(id, ".") + 1;
    return !*typed || (rf_starts(group, typed) && strchr(".", group[strlen(typed)]));
}

// Adds the kind's ids that the word fits. The word is KIND[.VERSION][.GROUP], as kubectl takes it.
static void add_ids(const rf_search *search, const rf_kind *kind, const char *word, rf_value *ids) {
    rf_arena *arena = search->arena;
    const char *group = word + strcspn(word, ".");
    group += *group == '.';
    const char *version = rf_strndup(arena, group, strcspn(group, "."));
    if (rf_has_str(kind->versions, version))
        group += strlen(version) + (group[strlen(version)] == '.');
    const char *legacy = rf_format(arena, "%s/v1alpha1", group);
    bool in_namespaces = starts_group(kind->namespaced_id, group);
    if (starts_group(kind->id, group) ||
        (!in_namespaces && rf_kind_of_manifest(search->catalog, legacy, kind->name) == kind))
        rf_push(arena, ids, rf_string(arena, kind->id));
    if (in_namespaces && kind->scope == RF_SCOPE_BOTH)
        rf_push(arena, ids, rf_string(arena, kind->namespaced_id));
}

static bool refuse_kind(const rf_search *search, const char *word, rf_error *err) {
    return rf_fail(err, RF_BAD_INPUT, "unknown kind \"%s\"; %s", word,
                   rf_advice_on_kind_word(search->arena, search->catalog, word));
}

static rf_value *ids_for(const rf_search *search, const char *word) {
    rf_value *ids = rf_list(search->arena);
    const char *lower = rf_lower(search->arena, word);
    const char *name = rf_strndup(search->arena, lower, strcspn(lower, "."));
    for (const rf_kind *const *kind = rf_kinds_named(search->arena, search->catalog, name); *kind;
         kind++)
        add_ids(search, *kind, lower, ids);
    return ids;
}

static rf_value *ids_of(const rf_search *search, const rf_kind *kind, const char *word) {
    rf_value *ids = rf_list(search->arena);
    add_ids(search, kind, rf_lower(search->arena, word), ids);
    return ids;
}

static rf_category category_named(const char *word) {
    if (rf_eq(word, "claim") || rf_eq(word, "claims"))
        return RF_CLAIMS;
    if (rf_eq(word, "composite") || rf_eq(word, "composites"))
        return RF_COMPOSITES;
    return rf_eq(word, "managed") ? RF_MANAGED : RF_ANY_CATEGORY;
}

// `name` may be NAMESPACE/NAME, as messages print it. A NULL word stands for every kind.
static bool add_target(rf_search *search, const rf_search_terms *terms, const char *word,
                       const char *name, rf_error *err) {

    rf_search_target *target = &search->targets[search->count++];
    *target = (rf_search_target){.word = word, .namespace = terms->namespace, .name = name};
    if (name && strchr(name, '/')) {
        target->namespace = rf_strndup(search->arena, name, strcspn(name, "/"));
        target->name = strchr(name, '/') + 1;
    }
    if (!word || (!name && rf_eq(word, "all")))
        return true;
    target->ids = ids_for(search, word);
    if (!rf_count(target->ids) && terms->learner.learn(terms->learner.context))
        target->ids = ids_for(search, word);
    const rf_kind *plain =
        rf_count(target->ids) ? NULL : rf_kubernetes_kind_named(search->catalog, word);
    if (plain) // the log has none now, but its history may
        target->ids = ids_of(search, plain, word);
    if (rf_count(target->ids)) // an XRD may call its kind Claim
        return true;
    target->ids = NULL;
    target->category = category_named(rf_lower(search->arena, word));
    if (!target->category)
        return refuse_kind(search, word, err);
    return !name || rf_fail(err, RF_BAD_INPUT,
                            "\"%s\" stands for many kinds, so it takes no name; write the kind of "
                            "\"%s\", which `refold get %s -A` shows",
                            word, name, word);
}

static bool add_pairs(rf_search *search, const rf_search_terms *terms, rf_error *err) {
    rf_arena *arena = search->arena;
    search->targets = RF_NEW(arena, rf_search_target, rf_count(terms->words));
    RF_EACH(operand, terms->words) {
        const char *pair = rf_str(operand->value), *slash = strchr(pair, '/');
        if (!slash || !slash[1])
            return rf_fail(err, RF_BAD_INPUT, "\"%s\" is not KIND/NAME", pair);
        if (!add_target(search, terms, rf_strndup(arena, pair, (size_t)(slash - pair)), slash + 1,
                        err))
            return false;
    }
    return true;
}

static bool add_kinds(rf_search *search, const rf_search_terms *terms, const char *first,
                      rf_error *err) {
    const rf_value *words = terms->words;
    size_t names = search->named ? rf_count(words) - 1 : 1, kinds = 1;
    for (const char *c = first; c && *c; c++)
        kinds += *c == ',';
    search->targets = RF_NEW(search->arena, rf_search_target, kinds * names);
    char *rest = first ? rf_strdup(search->arena, first) : NULL;
    while (kinds--) {
        const char *word = strsep(&rest, ",");
        for (size_t i = 1; i <= names; i++)
            if (!add_target(search, terms, word, rf_str(rf_item(words, i)), err))
                return false;
    }
    return true;
}

static bool is_pair(const char *word) {
    return word && strchr(word, '/');
}

bool rf_search_words_have_names(const rf_value *words) {
    return is_pair(rf_str(rf_item(words, 0))) || rf_count(words) > 1;
}

bool rf_search_parse(rf_arena *arena, const rf_catalog *catalog, const rf_search_terms *terms,
                     rf_search *search, rf_error *err) {
    const char *first = rf_str(rf_item(terms->words, 0));
    *search = (rf_search){arena, catalog, .catalog_size = rf_catalog_size(catalog),
                          .named = rf_search_words_have_names(terms->words),
                          .all_namespaces = terms->all_namespaces};
    search->selector = terms->selector ? rf_selector_parse(arena, terms->selector, err) : NULL;
    if (terms->selector && !search->selector)
        return false;
    return is_pair(first) ? add_pairs(search, terms, err) : add_kinds(search, terms, first, err);
}

static rf_category category_of(const rf_kind *kind) {
    if (kind && kind->definition)
        return kind->claim ? RF_CLAIMS : RF_COMPOSITES;
    return kind && !kind->local && !rf_is_kubernetes_kind(kind) ? RF_MANAGED : RF_ANY_CATEGORY;
}

static bool is_of_kind(const rf_search *search, const rf_search_target *target, const char *key) {
    if (target->category)
        return category_of(rf_kind_of_key(search->catalog, key)) == target->category;
    RF_EACH(id, target->ids) {
        if (has_id(key, rf_str(id->value)))
            return true;
    }
    return !target->ids;
}

static bool is_in_scope(const rf_search *search, const rf_search_target *target, const char *key) {
    RF_SCRATCH(scratch);
    const char *namespace = rf_key_namespace(&scratch, key);
    if (search->all_namespaces)
        return true;
    return target->namespace ? rf_eq(namespace, target->namespace)
                             : !*namespace || rf_eq(namespace, "default");
}

bool rf_search_may_match(const rf_search *search, const char *key) {
    for (size_t i = 0; i < search->count; i++) {
        const rf_search_target *target = &search->targets[i];
        if ((!target->name || rf_eq(target->name, rf_key_name(key))) &&
            is_of_kind(search, target, key) && is_in_scope(search, target, key))
            return true;
    }
    return false;
}

static bool is_included(const rf_search *search, const rf_resource *resource) {
    return resource && (search->with_deleted || rf_exists(resource));
}

static const rf_kind *kind_of_id(const rf_search *search, const char *id) {
    return rf_kind_of_key(search->catalog, rf_format(search->arena, "%s/", id));
}

// The ids that some resource in the state has.
static rf_value *ids_in_use(const rf_search *search, const rf_value *ids, const rf_state *state,
                            bool with_deleted) {
    rf_arena *arena = search->arena;
    rf_value *in_use = rf_list(arena);
    RF_EACH(id, ids) {
        bool used = false;
        for (size_t i = 0; i < state->resource_count && !used; i++) {
            const rf_resource *resource = state->resources[i];
            used =
                (with_deleted || rf_exists(resource)) && has_id(resource->key, rf_str(id->value));
        }
        if (used)
            rf_push(arena, in_use, id->value);
    }
    return in_use;
}

// The ids under which the target's name exists in its namespace. If it gives none, cluster scope
// comes before "default", because a printed command has -n for every namespace.
static rf_value *ids_with_name(const rf_search *search, const rf_value *ids, const rf_state *state,
                               const rf_search_target *target) {
    rf_arena *arena = search->arena;
    const char *scopes[] = {target->namespace, target->namespace ? target->namespace : "default"};
    rf_value *found = rf_list(arena);
    for (size_t i = 0; i < RF_COUNT(scopes) && !rf_count(found); i++) {
        RF_EACH(id, ids) {
            const rf_kind *kind = kind_of_id(search, rf_str(id->value));
            const char *key = rf_resource_key(arena, kind, scopes[i], target->name);
            const rf_resource *resource = rf_resource_find(state, key);
            if (has_id(key, rf_str(id->value)) && resource && rf_exists(resource))
                rf_push(arena, found, id->value);
        }
    }
    return found;
}

static bool are_one_kind(const rf_search *search, const rf_value *ids) {
    size_t count = rf_count(ids); // a kind's ids are next to each other
    return count && kind_of_id(search, rf_str(rf_item(ids, 0))) ==
                        kind_of_id(search, rf_str(rf_item(ids, count - 1)));
}

static rf_value *outside_clusters(const rf_search *search, const rf_value *ids) {
    rf_value *kept = rf_list(search->arena);
    RF_EACH(id, ids)
        if (!rf_is_cluster_kind(kind_of_id(search, rf_str(id->value))))
            rf_push(search->arena, kept, id->value);
    return kept;
}

static bool narrow_to_one_kind(const rf_search *search, rf_search_target *target,
                               const rf_state *state, rf_error *err) {
    rf_arena *arena = search->arena;
    if (target->ids &&
        search->catalog_size != rf_catalog_size(search->catalog)) // XRDs have added kinds
        target->ids = ids_for(search, target->word);
    if (!target->ids || are_one_kind(search, target->ids))
        return true;
    rf_value *in_use = ids_in_use(search, target->ids, state, search->with_deleted);
    if (!rf_count(in_use)) // deleting a kind's last resource must not change what the word means
        in_use = ids_in_use(search, target->ids, state, true);
    else if (search->name_picks_kind && !are_one_kind(search, in_use))
        in_use = ids_with_name(search, in_use, state, target);
    if (!rf_count(in_use)) // "object" means S3's to anyone who has no Kubernetes objects
        in_use = outside_clusters(search, target->ids);
    rf_buf choices = {.arena = arena};
    const rf_kind *last = NULL;
    RF_EACH(entry, rf_count(in_use) ? in_use : target->ids) {
        const rf_kind *kind = kind_of_id(search, rf_str(entry->value));
        if (kind != last)
            rf_buf_format(&choices, "%s%s", choices.size ? " or " : "", kind->id);
        last = kind;
    }
    target->ids = in_use;
    return are_one_kind(search, in_use) ||
           rf_fail(err, RF_BAD_INPUT, "\"%s\" fits several kinds; write %s", target->word,
                   rf_buf_text(&choices));
}

// The key that a named target would have with this kind id; NULL if the id doesn't fit its
// namespace.
static const char *key_under(rf_arena *arena, const rf_search *search,
                             const rf_search_target *target, const char *id) {
    const rf_kind *kind = kind_of_id(search, id);
    bool namespaced = !rf_eq(id, kind->id) || kind->scope == RF_SCOPE_NAMESPACE;
    const char *namespace = !target->namespace && namespaced ? "default" : target->namespace;
    const char *key = rf_resource_key(arena, kind, namespace, target->name);
    return has_id(key, id) ? key : NULL;
}

static const rf_resource *find_named(const rf_search *search, const rf_search_target *target,
                                     const rf_state *state) {
    RF_SCRATCH(scratch);
    RF_EACH(id, target->ids) {
        const char *key = key_under(&scratch, search, target, rf_str(id->value));
        const rf_resource *resource = key ? rf_resource_find(state, key) : NULL;
        const rf_kind *kind = kind_of_id(search, rf_str(id->value));
        if (!is_included(search, resource) && !target->namespace && kind->scope == RF_SCOPE_UNKNOWN)
            resource =
                rf_resource_find(state, rf_resource_key(&scratch, kind, "default", target->name));
        if (is_included(search, resource))
            return resource;
    }
    return NULL;
}

const rf_value *rf_search_keys(rf_arena *arena, const rf_search *search) {
    rf_value *keys = rf_list(arena);
    for (const rf_search_target *target = search->targets; target < search->targets + search->count;
         target++) {
        RF_EACH(id, target->ids) {
            const char *key = key_under(arena, search, target, rf_str(id->value));
            if (key)
                rf_push(arena, keys, rf_string(arena, key));
        }
    }
    return keys;
}

bool rf_search_is_unambiguous(const rf_search *search, const rf_state *state) {
    for (size_t i = 0; i < search->count; i++) {
        const rf_value *ids = search->targets[i].ids;
        if (!are_one_kind(search, ids) &&
            !(state && are_one_kind(search, ids_in_use(search, ids, state, true))))
            return false;
    }
    return true;
}

bool rf_search_finds_all(const rf_search *search, const rf_state *state) {
    for (size_t i = 0; i < search->count; i++)
        if (!find_named(search, &search->targets[i], state))
            return false;
    return true;
}

// The state has no resource for a revision.
#define NO_REVISIONS "only `refold get` takes a CompositionRevision; name its Composition instead"

// The error line for a name that was not found, with the most useful hint.
static const char *why_missing(const rf_search *search, const rf_search_target *target,
                               const rf_state *state) {
    rf_arena *arena = search->arena;
    const rf_kind *kind = kind_of_id(search, rf_str(rf_item(target->ids, 0)));
    if (rf_eq(kind->id, RF_REVISION_ID))
        return NO_REVISIONS;
    const char *hint = NULL;
    rf_value *names = rf_list(arena);
    for (size_t i = 0; i < state->resource_count && !hint; i++) {
        const rf_resource *other = state->resources[i];
        if (!is_of_kind(search, target, other->key))
            continue;
        const char *name = rf_key_name(other->key);
        if (!rf_eq(name, target->name)) {
            if (is_included(search, other) && rf_count(names) < MOST_CANDIDATES)
                rf_push(arena, names, rf_string(arena, name));
        } else if (is_included(search, other)) {
            const char *namespace = rf_key_namespace(arena, other->key);
            hint = *namespace ? rf_format(arena, "try -n %s", namespace) : "try without -n";
        } else if (other->generation || other->deletion_requested) {
            hint = "it was deleted, as `refold history` shows";
        }
    }
    const char *see = rf_eq(kind->id, RF_SECRET_ID)
                          ? "a connection Secret shows only with --reveal"
                          : rf_format(arena, "`refold get %s` lists them", target->word);
    return rf_format(arena, "%s \"%s\" not found; %s", kind->name, target->name,
                     hint ? hint : rf_did_you_mean(arena, target->name, names, see));
}

static void find_all_named(const rf_search *search, const rf_state *state, rf_matches *found) {
    rf_arena *arena = search->arena;
    rf_map seen = {0};
    for (size_t i = 0; i < search->count; i++) {
        const rf_resource *resource = find_named(search, &search->targets[i], state);
        if (!resource) {
            const char *line = why_missing(search, &search->targets[i], state);
            rf_push(arena, found->missing, rf_string(arena, line));
        } else if (!rf_map_get(&seen, resource->key)) {
            rf_map_put(&seen, resource->key, found);
            found->resources[found->count++] = resource;
        }
    }
    rf_map_free(&seen);
}

bool rf_search_matches_labels(const rf_search *search, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    return !search->selector ||
           rf_selector_matches(search->selector, rf_at(rf_json_read(&scratch, resource->manifest),
                                                       "metadata.labels"));
}

bool rf_search_run(const rf_search *search, const rf_state *state, rf_matches *found,
                   rf_error *err) {
    for (size_t i = 0; i < search->count; i++)
        if (!narrow_to_one_kind(search, &search->targets[i], state, err))
            return false;
    rf_arena *arena = search->arena;
    size_t most = search->named ? search->count : state->resource_count;
    *found = (rf_matches){.resources = RF_NEW(arena, const rf_resource *, most + 1),
                          .missing = rf_list(arena)};
    if (search->named) {
        find_all_named(search, state, found);
        return true;
    }
    for (size_t i = 0; i < search->count; i++)
        if (rf_has_str(search->targets[i].ids, RF_REVISION_ID))
            rf_push(arena, found->missing, rf_string(arena, NO_REVISIONS));
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *resource = state->resources[i];
        if (is_included(search, resource) && rf_search_may_match(search, resource->key) &&
            rf_search_matches_labels(search, resource))
            found->resources[found->count++] = resource;
    }
    qsort(found->resources, found->count, sizeof(const rf_resource *), rf_resources_by_key);
    return true;
}

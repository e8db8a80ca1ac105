// Keeps a create from duplicating an object that this journal doesn't know of.
//
// A create with a natural key finds such an object anyway, since it reads that key first. The rules
// here are for kinds without a key, and for generated names, which differ from log to log.
#include "engine/decide/rules.h"

#include "engine/spec/lineage.h"

typedef enum { CROSSPLANE, OTHER_LOGS, EITHER } makers;

// Originals are objects that Crossplane or another log made for a resource like this one.
typedef struct {
    size_t count;
    rf_object_read first;
    rf_identity first_identity;
    const char *second_id;
} originals;

static RF_RULE list_tagged(rf_decider *d, const char *account, const rf_value *tags,
                           const rf_read_result **list) {
    rf_task task = {.type = RF_TASK_LIST,
                    .identity = {d->wanted.config, account, .region = d->wanted.region,
                                 .locator = rf_json(d->arena, tags)},
                    .inputs = d->wanted.inputs,
                    .tags = tags};
    const char *name =
        rf_format(d->arena, "tagged %s %s %s", account, d->wanted.region, task.identity.locator);
    *list = rf_read_named(d, name);
    if (*list && rf_is_permanent((*list)->result.fault))
        return rf_standing_hold_for(d, RF_CAUSE_DUPLICATE,
                                    "can't tell whether another log has made it already (%s); to "
                                    "create it unchecked, run `%s`",
                                    (*list)->result.message, rf_approve_command(d));
    return rf_read(d, name, &task, list);
}

static rf_identity identity_of_listed(const rf_decider *d, const char *account,
                                      const rf_found *listed) {
    if (rf_blank(listed->id))
        return rf_identity_for(d, account, rf_json_read(d->arena, listed->locator));
    return (rf_identity){d->wanted.config, account, .region = d->wanted.region, .id = listed->id};
}

// Whether the object has the key that the new object would have. If so, the read before the create
// will find it anyway.
static bool has_wanted_key(const rf_decider *d, const rf_identity *where, const rf_found *found) {
    const rf_value *fields = rf_json_read(d->arena, found->observation.fields);
    const char *key = where->key ? where->key : rf_identity_for(d, where->account, fields).key;
    return !rf_blank(key) &&
           rf_eq(key, rf_identity_for(d, where->account, rf_inputs_for_create(d)).key);
}

static bool was_made_by(const rf_decider *d, makers sought, const rf_found *found) {
    const rf_owner_tags *tags = &found->observation.owner_tags;
    if (rf_is_untagged(tags))
        return sought != OTHER_LOGS;
    return sought != CROSSPLANE && rf_is_tagged_by_another_log(d, tags);
}

// A listing may show objects that have gone or changed owners, so each object is also read.
static RF_RULE add_originals(rf_decider *d, const char *account, const rf_value *tags,
                             makers sought, originals *all) {
    const rf_read_result *list = NULL;
    RF_TRY(list_tagged(d, account, tags, &list));
    for (size_t i = 0; i < list->result.listed_count; i++) {
        rf_identity where = identity_of_listed(d, account, &list->result.listed[i]);
        rf_object_read read;
        RF_TRY(rf_read_candidate(d, &where, &read));
        if (!was_made_by(d, sought, read.found) || read.found->observation.presence == RF_ABSENT ||
            has_wanted_key(d, &where, read.found))
            continue;
        if (all->count++) {
            all->second_id = read.found->id;
        } else {
            all->first = read;
            all->first_identity = where;
        }
    }
    return RF_GO_ON;
}

// Whether to search for an object that a create would duplicate. A composed resource with a
// generated name is worth the search only if its object holds data, as a bucket does.
static bool may_be_duplicated(const rf_decider *d) {
    if (!rf_count(d->kind->key))
        return !d->spec.external_name;
    bool is_named = rf_count(d->kind->key) == 1 ||
                    (rf_has_str(d->kind->key, RF_NAME_INPUT) && d->kind->tagging != RF_TAGS_NEVER);
    return is_named && d->kind->stakes.holds &&
           rf_parent_key(d->arena, d->view->catalog, d->spec.manifest);
}

static RF_RULE find_originals(rf_decider *d, const char *account, originals *all) {
    bool has_lost_id = d->kind->naming == RF_NAMED_BY_CLOUD && !d->spec.external_name &&
                       (d->resource->may_adopt || rf_manifest_has_crossplane_tags(d));
    bool may_duplicate = may_be_duplicated(d);
    if (!has_lost_id && !may_duplicate)
        return RF_GO_ON;
    const char *place = rf_place_tag(d);
    if (!place)
        return add_originals(d, account, rf_naming_tags(d), EITHER, all);
    const rf_value *by_place = rf_with(d->arena, NULL, RF_TAG_PLACE, rf_string(d->arena, place));
    if (may_duplicate)
        RF_TRY(add_originals(d, account, by_place, OTHER_LOGS, all));
    return has_lost_id ? add_originals(d, account, rf_naming_tags(d), CROSSPLANE, all) : RF_GO_ON;
}

static rf_ruling hold_for_original(rf_decider *d, const rf_found *original) {
    const char *log = original->observation.owner_tags.log;
    return rf_standing_hold_for(
        d, RF_CAUSE_DUPLICATE,
        "%s was made for it by %s%s; %stake it over with `apply --adopt`, or to make a "
        "second one, run `%s`",
        original->id, rf_blank(log) ? "Crossplane" : "another refold log, ",
        rf_blank(log) ? "" : log, rf_blank(log) ? "" : "use that log with --log, ",
        rf_approve_command(d));
}

RF_RULE rf_avoid_duplicate(rf_decider *d, const char *account) {
    const rf_resource *resource = d->resource;
    // The state keeps only the latest approval. rf_hold_if_guard_empty runs after this rule, so if
    // its hold (RF_CAUSE_HARMFUL_UPDATE) was approved, the resource had passed this rule already.
    bool is_approved = resource->approved_for == RF_CAUSE_DUPLICATE ||
                       resource->approved_for == RF_CAUSE_HARMFUL_UPDATE;
    if (d->kind->tagging != RF_TAGS_ALWAYS || resource->has_owned || is_approved)
        return RF_GO_ON;
    originals all = {0};
    RF_TRY(find_originals(d, account, &all));
    if (!all.count)
        return RF_GO_ON;

    const rf_found *original = all.first.found;
    bool was_exported =
        rf_manifest_has_crossplane_tags(d) && rf_blank(original->observation.owner_tags.log);
    if (!resource->may_adopt && !was_exported)
        return hold_for_original(d, original);
    if (all.count > 1)
        return rf_standing_hold_for(
            d, RF_CAUSE_AMBIGUOUS,
            "%zu objects have Crossplane's tags for it, such as %s and %s; give the one that "
            "is in use as crossplane.io/external-name",
            all.count, original->id, all.second_id);
    if (!all.first_identity.key)
        return rf_adopt_by_id(d, account, original->id);
    RF_TRY(rf_lock_key(d, all.first_identity.key));
    return rf_adopt_or_hold(d, &all.first_identity, &all.first);
}

// Whether the resource has the object on record, or an open create that made it.
static bool accounts_for(const rf_decider *d, const rf_resource *resource, const rf_found *found) {
    for (const rf_object_state *object = resource->objects; object; object = object->next)
        if (rf_eq(object->identity.id, found->id))
            return true;
    const rf_intent *intent = resource->intent;
    return intent && rf_eq(found->observation.owner_tags.token,
                           rf_token(d->arena, rf_log_id(d->view->state), resource->partition,
                                    intent->offset, intent->nonce));
}

// This log may have been imported from an export. Tells whether the original log created the object
// after that export. If so, the object's token has this log's id and an offset at or after the
// `Moved` event, yet no resource knows of the object.
static bool is_forgotten(const rf_decider *d, const rf_found *found) {
    const rf_state *state = d->view->state;
    const rf_owner_tags *tags = &found->observation.owner_tags;
    int32_t partition = 0;
    int64_t offset = 0;
    if (found->observation.presence == RF_ABSENT ||
        !rf_token_parse(tags->token, rf_log_id(state), &partition, &offset) ||
        partition >= state->partition_count || offset < state->partitions[partition].moved ||
        rf_uncertain_create_find(state, tags->token))
        return false;
    const rf_resource *tagged = rf_resource_of_uid(state, tags->uid);
    if (tagged && accounts_for(d, tagged, found))
        return false;
    for (size_t i = 0; i < state->resource_count; i++) // an adopter may not have tagged it yet
        if (accounts_for(d, state->resources[i], found))
            return false;
    return true;
}

RF_RULE rf_hold_for_forgotten_object(rf_decider *d, const rf_identity *identity) {
    const rf_state *state = d->view->state;
    bool was_imported = state->partitions[d->resource->partition].moved;
    if (!was_imported || !d->kind->listable || !rf_blank(identity->key))
        return RF_GO_ON;
    rf_task task = {.type = RF_TASK_LIST,
                    .identity = {.account = identity->account, .region = identity->region},
                    .owner_tags = {.log = rf_log_id(state)}};
    const char *name = rf_format(d->arena, "marked %s %s", identity->account, identity->region);
    const rf_read_result *list = NULL;
    RF_TRY(rf_read(d, name, &task, &list));
    for (size_t i = 0; i < list->result.listed_count; i++) {
        const rf_found *found = &list->result.listed[i];
        if (is_forgotten(d, found))
            return rf_standing_hold_for(
                d, RF_CAUSE_AMBIGUOUS,
                "%s has the token %s, which this log lacks, so the export that it came from is "
                "older; give that id to its resource as crossplane.io/external-name, or remove "
                "the object or its tag refold-log, and apply again",
                found->id, found->observation.owner_tags.token);
    }
    return RF_GO_ON;
}

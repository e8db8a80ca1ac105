// Before a resource's first create, looks for an object that Crossplane or another log made for it.
// A create with a natural key meets such an object when it reads first, unless its name was
// generated, and so differs from log to log. One without a key would double it.
#include "engine/decide/decider.h"

#include "engine/spec/lineage.h"

typedef enum { CROSSPLANE, OTHER_LOGS, EITHER } makers;

// The objects that were made for a resource like this one, and that this log doesn't hold.
typedef struct {
    const rf_found *first, *second;
    rf_identity where; // of the first
    size_t count;
} originals;

static const rf_result *list_tagged(rf_decider *d, const char *account, const rf_value *tags) {
    rf_task task = {.type = RF_TASK_LIST,
                    .identity = {d->wanted.config, account, .region = d->wanted.region,
                                 .locator = rf_json(d->arena, tags)},
                    .inputs = d->wanted.inputs,
                    .tags = tags};
    const char *name =
        rf_format(d->arena, "tagged %s %s %s", account, d->wanted.region, task.identity.locator);
    const rf_read_result *sight = rf_read_named(d, name);
    const rf_result *known = sight ? &sight->result : NULL;
    if (!known || (known->fault != RF_FAULT_DENIED && known->fault != RF_FAULT_INVALID))
        return rf_look(d, name, &task);
    rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_DUPLICATE,
                "can't tell whether another log has made it already (%s); to create it unchecked, "
                "run `%s`",
                known->message, rf_approve_command(d, d->resource->key));
    rf_mark_hold(d);
    return NULL;
}

static rf_identity identity_of(const rf_decider *d, const char *account, const rf_value *values) {
    rf_identity identity = rf_identity_of(d->arena, d->kind, account, d->wanted.region, values);
    identity.config = d->wanted.config;
    return identity;
}

static rf_identity place_of(const rf_decider *d, const char *account, const rf_found *listed) {
    if (rf_blank(listed->id))
        return identity_of(d, account, rf_json_read(d->arena, listed->locator));
    return (rf_identity){d->wanted.config, account, .region = d->wanted.region, .id = listed->id};
}

// Whether the create will meet it by itself.
static bool has_wanted_key(const rf_decider *d, const rf_identity *where, const rf_found *found) {
    const rf_value *inputs =
        rf_create_inputs(d->arena, &d->spec, d->wanted.inputs, d->initial.inputs);
    const rf_value *fields = rf_json_read(d->arena, found->observation.fields);
    const char *key = where->key ? where->key : identity_of(d, where->account, fields).key;
    return !rf_blank(key) && rf_eq(key, identity_of(d, where->account, inputs).key);
}

// A listing may show what has gone or changed hands, so each object is read.
static bool gather(rf_decider *d, const char *account, const rf_value *tags, makers sought,
                   originals *all) {
    const rf_result *list = list_tagged(d, account, tags);
    for (size_t i = 0; list && i < list->listed_count; i++) {
        rf_identity where = place_of(d, account, &list->listed[i]);
        const rf_found *found = rf_read_candidate(d, &where);
        if (!found)
            return false;
        const rf_owner_tags *owner_tags = &found->observation.owner_tags;
        bool counts = rf_is_unmarked(owner_tags)
                          ? sought != OTHER_LOGS
                          : sought != CROSSPLANE && !rf_blank(owner_tags->log) &&
                                !rf_is_marked_here(d, owner_tags);
        if (!counts || found->observation.presence == RF_ABSENT || has_wanted_key(d, &where, found))
            continue;
        all->where = all->first ? all->where : where;
        *(all->first ? &all->second : &all->first) = found;
        all->count++;
    }
    return list != NULL;
}

static void hold_duplicate(rf_decider *d, const rf_found *found) {
    const char *log = found->observation.owner_tags.log;
    rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_DUPLICATE,
                "%s was made for it by %s%s; %stake it over with `apply --adopt`, or to make a "
                "second one, run `%s`",
                found->id, rf_blank(log) ? "Crossplane" : "another refold log, ",
                rf_blank(log) ? "" : log, rf_blank(log) ? "" : "use that log with --log, ",
                rf_approve_command(d, d->resource->key));
    rf_mark_hold(d);
}

static void hold_ambiguous(rf_decider *d, const originals *all) {
    rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_AMBIGUOUS,
                "%zu objects have Crossplane's tags for it, such as %s and %s; give the one that "
                "is in use as crossplane.io/external-name",
                all->count, all->first->id, all->second->id);
    rf_mark_hold(d);
}

// One that holds no data is no loss if it is made again under another name.
static bool may_be_doubled(const rf_decider *d) {
    if (!rf_count(d->kind->key))
        return !d->spec.external_name;
    return rf_count(d->kind->key) == 1 && d->kind->stakes.holds &&
           rf_parent_key(d->arena, d->view->catalog, d->spec.manifest);
}

static bool find_originals(rf_decider *d, const char *account, originals *all) {
    bool has_lost_id = d->kind->naming == RF_NAMED_BY_CLOUD && !d->spec.external_name &&
                       (d->resource->may_adopt || rf_has_crossplane_tags(d));
    if (!has_lost_id && !may_be_doubled(d))
        return true;
    const char *place = rf_place_tag(d);
    if (!place)
        return gather(d, account, rf_naming_tags(d), EITHER, all);
    const rf_value *by_place = rf_with(d->arena, NULL, RF_TAG_PLACE, rf_string(d->arena, place));
    return (!may_be_doubled(d) || gather(d, account, by_place, OTHER_LOGS, all)) &&
           (!has_lost_id || gather(d, account, rf_naming_tags(d), CROSSPLANE, all));
}

bool rf_doubles_nothing(rf_decider *d, const char *account) {
    const rf_resource *resource = d->resource;
    originals all = {0};
    // The hold for an empty guard comes only after this check, and its approval replaces this
    // one's.
    bool has_passed = resource->approved_for == RF_CAUSE_DUPLICATE ||
                      resource->approved_for == RF_CAUSE_HARMFUL_UPDATE;
    if (d->kind->tagging != RF_TAGS_ALWAYS || resource->has_owned || has_passed)
        return true;
    if (!find_originals(d, account, &all))
        return false;
    if (!all.first)
        return true;
    bool was_exported =
        rf_has_crossplane_tags(d) && rf_blank(all.first->observation.owner_tags.log);
    if (!resource->may_adopt && !was_exported)
        hold_duplicate(d, all.first);
    else if (all.second)
        hold_ambiguous(d, &all);
    else if (!all.where.key)
        return rf_is_absent_by_id(d, account, all.first->id);
    else if (rf_acquire(d, &all.where))
        rf_decide_existing(d, &all.where, all.first);
    return false;
}

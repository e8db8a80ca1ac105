// Compares two observations part by part. A part is an item of a list, or else a field's whole
// value. A new part isn't drift if a neighbour (see drift.h) has the same values, as when a route
// in a RouteTable matches a Route resource. Such a part is remembered as "reflected". A part that
// has gone isn't drift if it was reflected, and no neighbour has it any more.
#include "engine/diff/drift.h"

#include "engine/resolve/holders.h"
#include "refold/cluster_object.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const rf_value *values; // the strings in the neighbour's inputs and observation
    bool busy;              // a write is under way, whose effects the journal may not have yet
} neighbour;

typedef struct {
    rf_arena *arena;
    rf_buf neighbours;
    bool any_busy;
    const rf_value *was_reflected; // the names of parts, as in Observed.reflected
    rf_value *reflected;
} neighbour_search;

static void add_strings(rf_arena *arena, rf_value *strings, const rf_value *value) {
    if (rf_is(value, RF_STRING) && !rf_is_zero(value))
        rf_push(arena, strings, value);
    // Ids and tags are left out. If a neighbour's id or tags show up in this object's observation,
    // a person put them there.
    RF_EACH(member, value)
        if (!rf_eq(member->key, "id") && !rf_eq(member->key, "tags") &&
            !rf_eq(member->key, "tagsAll"))
            add_strings(arena, strings, member->value);
}

static bool add_neighbour(void *context, const rf_resource *user) {
    neighbour_search *search = context;
    rf_value *values = rf_list(search->arena);
    neighbour found = {values, user->intent != NULL};
    if (user->intent)
        add_strings(search->arena, values, rf_json_read(search->arena, user->intent->inputs));
    for (const rf_object_state *each = user->objects; each; each = each->next) {
        if (each->origin == RF_BY_WATCHING)
            continue;
        found.busy |= !each->settled || each->deleted;
        add_strings(search->arena, values, rf_json_read(search->arena, each->inputs));
        add_strings(search->arena, values, rf_json_read(search->arena, each->observation.fields));
    }
    // A neighbour whose write is refused or held may stay unsettled for good, and isn't busy.
    found.busy &= !rf_failure_of(user) && !user->hold;
    search->any_busy |= found.busy;
    rf_buf_add(&search->neighbours, &found, sizeof found);
    return true;
}

// Whether a host name spells the address, as ip-10-0-1-5.ec2.internal does 10.0.1.5.
static bool is_named_after(const char *host, const char *address) {
    const char *at = strchr(host, '-');
    if (!at || !strchr(address, '.'))
        return false;
    for (at++; *address && *at == (*address == '.' ? '-' : *address); at++)
        address++;
    return !*address && *at == '.';
}

static bool has_string(const neighbour *candidate, const char *text) {
    RF_EACH(value, candidate->values)
        if (rf_eq(text, rf_str(value->value)) || is_named_after(text, rf_str(value->value)))
            return true;
    return false;
}

static bool has_all(const neighbour *candidate, const rf_value *strings) {
    RF_EACH(text, strings)
        if (!has_string(candidate, rf_str(text->value)))
            return false;
    return rf_count(strings) > 0;
}

static bool comes_from_neighbour(const neighbour_search *search, const rf_value *part,
                                 bool even_if_busy) {
    rf_value *strings = rf_list(search->arena);
    add_strings(search->arena, strings, part);
    const neighbour *all = (const void *)search->neighbours.data;
    for (size_t i = 0; i < search->neighbours.size / sizeof *all; i++)
        if ((even_if_busy || !all[i].busy) && has_all(&all[i], strings))
            return true;
    return false;
}

static const char *part_name(rf_arena *arena, const char *field, const rf_value *part) {
    return rf_format(arena, "%s %016" PRIx64, field, rf_hash(rf_json(arena, part)));
}

static bool was_reflected(const neighbour_search *search, const char *field, const rf_value *part) {
    return rf_has_str(search->was_reflected, part_name(search->arena, field, part));
}

static void remember(neighbour_search *search, const char *field, const rf_value *part) {
    rf_push(search->arena, search->reflected,
            rf_string(search->arena, part_name(search->arena, field, part)));
}

static bool has_item(const rf_value *list, const rf_value *item) {
    RF_EACH(each, list)
        if (rf_equal(each->value, item))
            return true;
    return false;
}

static bool explains_list(neighbour_search *search, const char *field, const rf_value *from,
                          const rf_value *to) {
    bool explained = true;
    RF_EACH(item, to) {
        bool stays = has_item(from, item->value);
        if ((stays && was_reflected(search, field, item->value)) ||
            comes_from_neighbour(search, item->value, true))
            remember(search, field, item->value);
        else
            explained &= stays;
    }
    RF_EACH(item, from)
        if (!has_item(to, item->value))
            explained &= was_reflected(search, field, item->value) &&
                         !comes_from_neighbour(search, item->value, false);
    return explained;
}

// A timestamp changes with every write to the object or to one of its settings, so it is never
// drift.
static bool is_time(const rf_value *value) {
    int64_t time = 0;
    return rf_str(value) && rf_time_parse(rf_str(value), &time);
}

static bool explains_string(neighbour_search *search, const char *field, const rf_value *from,
                            const rf_value *to) {
    // This object may show a new neighbour's value before the neighbour's own observation has it.
    bool reflects =
        comes_from_neighbour(search, to, true) || (search->any_busy && rf_is_zero(from));
    if (reflects)
        remember(search, field, to);
    if (was_reflected(search, field, from))
        return !comes_from_neighbour(search, from, false);
    return reflects || (is_time(from) && is_time(to));
}

static bool explains(neighbour_search *search, const char *field, const rf_value *from,
                     const rf_value *to) {
    if (rf_is(from, RF_LIST) || rf_is(to, RF_LIST))
        return explains_list(search, field, from, to);
    return (rf_str(from) || rf_str(to)) && explains_string(search, field, from, to);
}

// Whether a boolean field changed only because an explained field did. For example,
// associatePublicIpAddress just says whether publicIp is set.
static bool follows_another(const rf_entry *flag, const rf_value *to, const rf_value *explained) {
    const rf_value *value = rf_get(to, flag->key);
    RF_EACH(field, rf_is(value, RF_BOOL) ? explained : NULL)
        if (strcasestr(flag->key, rf_str(field->value)) &&
            rf_true(value) != rf_is_zero(rf_get(to, rf_str(field->value))))
            return true;
    return false;
}

static rf_value *changed_fields(rf_arena *arena, const rf_value *from, const rf_value *to) {
    rf_value *changed = rf_object(arena);
    RF_EACH(field, rf_merge(arena, from, to))
        if (!rf_equal(rf_get(from, field->key), rf_get(to, field->key)))
            rf_set(arena, changed, field->key, rf_null());
    return changed;
}

static void keep_unchanged(neighbour_search *search, const rf_value *changed) {
    RF_EACH(part, search->was_reflected) {
        const char *name = rf_str(part->value);
        if (name && !rf_get(changed, rf_strndup(search->arena, name, strcspn(name, " "))))
            rf_push(search->arena, search->reflected, part->value);
    }
}

// A list that the manifest sets may also have items that other resources hold, and those are
// reflected. Returns whether nothing else differs.
static bool explains_shared_list(neighbour_search *search, const char *field, const rf_value *held,
                                 const rf_value *stated, const rf_value *from, const rf_value *to) {
    bool explained = true;
    RF_EACH(item, to) {
        const char *name = rf_item_name(item->value);
        if (!name || !rf_get(held, name) || rf_item_named(stated, name))
            explained &= has_item(from, item->value);
        else if (!rf_has_str(search->reflected, part_name(search->arena, field, item->value)))
            remember(search, field, item->value);
    }
    RF_EACH(item, from) {
        const char *name = rf_item_name(item->value);
        if (!has_item(to, item->value))
            explained &= was_reflected(search, field, item->value) && !rf_item_named(stated, name);
    }
    return explained;
}

static void explain_shared_lists(neighbour_search *search, const rf_view *view, const rf_kind *kind,
                                 const rf_object_state *object, const rf_observed_event *observed,
                                 rf_value *explained) {
    rf_arena *arena = search->arena;
    rf_object_state now = *object;
    now.observation = observed->observation;
    RF_EACH_FIELD(field, kind) {
        const rf_value *stated =
            field->others_add ? rf_get(rf_json_read(arena, object->inputs), field->name) : NULL;
        if (!stated)
            continue;
        const rf_value *from = rf_get(rf_json_read(arena, object->observation.fields), field->name);
        const rf_value *to = rf_get(rf_json_read(arena, now.observation.fields), field->name);
        const rf_value *held = rf_get(rf_item_holders(arena, view, kind, &now, NULL), field->name);
        if (explains_shared_list(search, field->name, held, stated, from, to) &&
            !rf_equal(from, to))
            rf_push(arena, explained, rf_string(arena, field->name));
    }
}

static bool is_same_but_for_fields(const rf_observation *a, const rf_observation *b) {
    return a->presence == b->presence && rf_eq(a->birth, b->birth) &&
           rf_eq(a->owner_tags.log, b->owner_tags.log) &&
           rf_eq(a->owner_tags.uid, b->owner_tags.uid) &&
           rf_eq(a->owner_tags.token, b->owner_tags.token);
}

// Most of a cluster's object is its controllers' to change. Its adapter lists what is drift.
static void explain_in_cluster(const rf_object_state *object, const rf_value *to,
                               rf_observed_event *observed) {
    if (rf_count(rf_get(to, "drift"))) {
        observed->explained = "[\"" RF_NOTES "\"]";
        return;
    }
    rf_observation known = object->observation;
    known.presence = observed->observation.presence;
    observed->explained = "[\"" RF_NOTES "\",\"drift\",\"manifest\"]";
    observed->by_neighbours = is_same_but_for_fields(&known, &observed->observation);
}

void rf_explain_observation(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                            const rf_object_state *object, rf_event *observed) {
    if (rf_blank(object->observation.fields) || rf_blank(observed->observed.observation.fields))
        return;
    const rf_value *from = rf_json_read(arena, object->observation.fields);
    const rf_value *to = rf_json_read(arena, observed->observed.observation.fields);
    const rf_kind *kind = rf_kind_of_key(view->catalog, resource->key);
    if (rf_is_cluster_kind(kind)) {
        explain_in_cluster(object, to, &observed->observed);
        return;
    }
    const rf_value *changed = changed_fields(arena, from, to),
                   *inputs = rf_json_read(arena, object->inputs);
    neighbour_search search = {.arena = arena,
                               .neighbours.arena = arena,
                               .was_reflected = rf_json_read(arena, object->reflected),
                               .reflected = rf_list(arena)};
    rf_graph_users(view->graph, resource, add_neighbour, &search);
    keep_unchanged(&search, changed);
    rf_value *explained = rf_list(arena);
    RF_EACH(field, changed) // no neighbour may change a field that the manifest sets
        if (!rf_get(inputs, field->key) &&
            explains(&search, field->key, rf_get(from, field->key), rf_get(to, field->key)))
            rf_push(arena, explained, rf_string(arena, field->key));
    explain_shared_lists(&search, view, kind, object, &observed->observed, explained);
    RF_EACH(field, changed)
        if (!rf_get(inputs, field->key) && follows_another(field, to, explained))
            rf_push(arena, explained, rf_string(arena, field->key));
    observed->observed.explained = rf_count(explained) ? rf_json(arena, explained) : NULL;
    observed->observed.by_neighbours =
        rf_count(explained) && rf_count(explained) == rf_count(changed) &&
        is_same_but_for_fields(&object->observation, &observed->observed.observation);
    observed->observed.reflected = rf_count(search.reflected) || search.was_reflected
                                       ? rf_json(arena, search.reflected)
                                       : NULL;
}

const rf_value *rf_holders_on_record(rf_arena *arena, const rf_kind *kind,
                                     const rf_object_state *object) {
    const rf_value *reflected = rf_json_read(arena, object->reflected);
    rf_value *holders = rf_object(arena);
    RF_EACH_FIELD(field, kind) {
        if (!field->others_add)
            continue;
        rf_value *held = rf_object(arena);
        RF_EACH(item, rf_get(rf_json_read(arena, object->observation.fields), field->name)) {
            const char *name = rf_item_name(item->value);
            if (name && rf_has_str(reflected, part_name(arena, field->name, item->value)))
                rf_set_str(arena, held, name, "");
        }
        rf_set(arena, holders, field->name, held);
    }
    return holders;
}

rf_value *rf_without_explained(rf_arena *arena, const rf_value *fields, const rf_event *observed) {
    rf_value *rest = rf_edit(arena, fields);
    RF_EACH(field, rf_json_read(arena, observed->observed.explained))
        if (rf_str(field->value))
            rf_set(arena, rest, rf_str(field->value), NULL);
    return rest;
}

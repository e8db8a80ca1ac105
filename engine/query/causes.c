// A resource is at rest after each `Settled`, so whatever it does next has its cause after that
// one: among its own events, or in a difference between the sources that it used then and now.
#include "engine/query/causes.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const cli_story *story;
    const cli_entry *effect;
    const cli_entry *rest; // its last `Settled` in this life, or NULL
    rf_buf found;
} search;

bool cli_is_action(const cli_entry *entry) {
    return entry->type == RF_INTENDED || entry->type == RF_ADOPTED || entry->type == RF_RETIRED ||
           entry->type == RF_REINSTATED;
}

bool cli_is_demand(const cli_entry *entry) {
    return rf_event_is_request(entry->type) && entry->trace->changes_something;
}

const cli_entry *cli_latest(const cli_entry *entry, bool (*passes)(const cli_entry *)) {
    while (entry && !passes(entry))
        entry = entry->earlier;
    return entry;
}

static bool ends_work(const cli_entry *entry) {
    return entry->type == RF_SETTLED || entry->type == RF_DELETED;
}

static bool is_read(const cli_entry *entry) {
    return entry->type == RF_OBSERVED;
}

static bool is_drift(const cli_entry *entry) {
    return entry->drift;
}

static bool is_applied(const cli_entry *entry) {
    return entry->type == RF_APPLIED && cli_is_demand(entry);
}

static bool is_deletion(const cli_entry *entry) {
    return entry->type == RF_DELETE_REQUESTED && cli_is_demand(entry);
}

static bool is_approval(const cli_entry *entry) {
    return entry->type == RF_APPROVED;
}

static bool starts_replacement(const cli_entry *entry) {
    return entry->type == RF_RETIRED || entry->trace->replaces;
}

static bool is_write(const cli_entry *entry, rf_verb verb) {
    return entry->type == RF_INTENDED && entry->trace->verb == verb;
}

static bool brings_object(const cli_entry *entry) {
    return is_write(entry, RF_CREATE) || entry->type == RF_ADOPTED;
}

static bool gives_values(const cli_entry *entry) {
    return entry->type == RF_SETTLED || entry->drift || cli_is_demand(entry);
}

static bool takes_object_away(const cli_entry *entry) {
    return starts_replacement(entry) || is_deletion(entry) ||
           (is_write(entry, RF_CREATE) && cli_latest(entry, is_drift));
}

static void add(search *s, const cli_entry *entry, const char *field) {
    if (entry)
        rf_buf_add(&s->found, &(cli_cause){entry, field}, sizeof(cli_cause));
}

static const cli_entry *since_rest(const search *s, bool (*passes)(const cli_entry *)) {
    for (const cli_entry *it = s->effect->earlier; it && !ends_work(it); it = it->earlier)
        if (passes(it))
            return it;
    return NULL;
}

static const cli_entry *as_of(const search *s, const char *key, int64_t offset) {
    const cli_entry *entry = cli_story_latest(s->story, key);
    while (entry && entry->offset > offset)
        entry = entry->earlier;
    return entry;
}

static void add_parent(search *s) {
    RF_SCRATCH(scratch);
    const char *cause = s->effect->trace->cause, *at = strrchr(cause, '@');
    if (at)
        add(s,
            as_of(s, rf_strndup(&scratch, cause, (size_t)(at - cause)), strtoll(at + 1, NULL, 10)),
            NULL);
}

static bool changes_field(const cli_entry *entry, const char *path) {
    RF_SCRATCH(scratch);
    return !rf_count(entry->trace->changes) ||
           rf_get(entry->trace->changes, rf_strndup(&scratch, path, strcspn(path, ".[")));
}

// No offset records a source that is no longer used, so this goes by the clock.
static void add_departure(search *s, const rf_use *use, bool (*passes)(const cli_entry *)) {
    const cli_entry *it = cli_story_latest(s->story, use->resource);
    while (it && it->offset > use->at && (it->time > s->effect->time || !passes(it)))
        it = it->earlier;
    add(s, it && it->offset > use->at ? it : NULL, use->field);
}

static const char *name_of(rf_arena *arena, const rf_use *use) {
    return rf_format(arena, "%s %s", use->resource, use->field);
}

static void add_sources(search *s) {
    RF_SCRATCH(scratch);
    const cli_entry *effect = s->effect;
    rf_uses then = s->rest->trace->uses, now = effect->trace->uses;
    rf_map unmatched = {0};
    for (size_t i = 0; i < then.count; i++)
        rf_map_put(&unmatched, name_of(&scratch, &then.items[i]), &then.items[i]);
    for (size_t i = 0; i < now.count; i++) {
        const rf_use *use = &now.items[i], *old = rf_map_remove(&unmatched, name_of(&scratch, use));
        const cli_entry *source = cli_latest(as_of(s, use->resource, use->at), gives_values);
        // Another resource's new object is news; a lesser event only if nothing here explains it.
        bool is_news = !old || old->object != use->object ||
                       (source && source->offset > old->at && !since_rest(s, is_applied));
        if (is_news && changes_field(effect, use->field))
            add(s, source, use->field);
    }
    bool lists_uses = effect->type != RF_HELD && effect->type != RF_RETIRED;
    for (size_t i = 0; i < then.count; i++)
        if (rf_map_get(&unmatched, name_of(&scratch, &then.items[i])) &&
            (!lists_uses || changes_field(effect, then.items[i].field)))
            add_departure(s, &then.items[i], lists_uses ? cli_is_demand : takes_object_away);
    rf_map_free(&unmatched);
}

static void add_triggers(search *s) {
    // An older request may still hold what forces this, so each since the rest counts.
    bool called_off = false;
    for (const cli_entry *it = s->effect->earlier; it && !ends_work(it); it = it->earlier) {
        called_off |= it->type == RF_REINSTATED;
        if (cli_is_demand(it) && !(called_off && is_deletion(it)))
            add(s, it, NULL);
    }
    if (s->rest)
        add_sources(s);
    if (!s->found.size)
        add(s, since_rest(s, is_drift), NULL);
    if (!s->found.size &&
        !s->rest) // such as a manifest that was applied during the last life's deletion
        add(s, cli_latest(s->effect->earlier, cli_is_demand), NULL);
}

// The create or adoption that the effect only completes, or NULL.
static const cli_entry *beginning(const search *s) {
    const cli_entry *begun = since_rest(s, brings_object), *asked = since_rest(s, is_applied);
    bool completes = s->effect->type == RF_SETTLED || is_write(s->effect, RF_UPDATE);
    return completes && begun && (!asked || asked->offset < begun->offset) ? begun : NULL;
}

static void add_with_approval(search *s, const cli_entry *cause) {
    const cli_entry *approval = since_rest(s, is_approval);
    if (approval && cause && approval->offset > cause->offset)
        add(s, approval, NULL);
    add(s, cause, NULL);
}

static void add_causes(search *s) {
    const cli_entry *effect = s->effect, *before = effect->earlier;
    cli_purpose purpose = effect->trace->purpose;
    if (rf_event_is_request(effect->type))
        add_parent(s);
    else if (effect->type == RF_REINSTATED)
        add(s, cli_latest(before, is_applied), NULL);
    else if (purpose == CLI_FOR_REPAIR)
        add_with_approval(s, since_rest(s, is_drift) ? since_rest(s, is_drift)
                                                     : cli_latest(before, is_read));
    else if (purpose == CLI_FOR_DELETION || effect->type == RF_DELETED)
        add_with_approval(s, cli_latest(before, is_deletion));
    else if (purpose == CLI_FOR_REPLACEMENT)
        add(s, cli_latest(before, starts_replacement), NULL);
    else if (beginning(s))
        add(s, beginning(s), NULL);
    else if (effect->type == RF_SETTLED && since_rest(s, cli_is_action))
        add(s, since_rest(s, cli_is_action), NULL);
    else if (effect->type == RF_SETTLED || effect->type == RF_HELD || cli_is_action(effect))
        add_triggers(s);
}

cli_causes cli_causes_of(rf_arena *arena, const cli_story *story, const cli_entry *entry) {
    const cli_entry *end = cli_latest(entry->earlier, ends_work);
    search s = {story, entry, end && end->type == RF_SETTLED ? end : NULL, {.arena = arena}};
    add_causes(&s);
    return (cli_causes){(const void *)s.found.data, s.found.size / sizeof(cli_cause)};
}

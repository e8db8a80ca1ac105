// Compares an event with its resource's past, and writes the lines that `history` shows for it.
#include "engine/query/event_detail.h"

#include "engine/base/phrases.h"
#include "engine/diff/drift.h"
#include "engine/query/answer_text.h"
#include "engine/query/event_text.h"
#include "refold/cluster_object.h"

#include <inttypes.h>
#include <string.h>

#define LONGEST_VALUE 100
#define LEAD_IN 20 // bytes shown before the first difference of two long values
#define MOST_CHANGES 40

static bool has_members(const rf_value *value) {
    return !value || rf_is(value, RF_OBJECT);
}

static void compare(rf_arena *arena, rf_value *changes, const char *path, const rf_value *from,
                    const rf_value *to);

static void compare_member(rf_arena *arena, rf_value *changes, const char *path, const char *key,
                           const rf_value *from, const rf_value *to) {
    const char *inner = strchr(key, '.') ? rf_format(arena, "%s[%s]", path, key)
                                         : rf_format(arena, "%s%s%s", path, *path ? "." : "", key);
    compare(arena, changes, inner, rf_get(from, key), rf_get(to, key));
}

static void compare(rf_arena *arena, rf_value *changes, const char *path, const rf_value *from,
                    const rf_value *to) {
    if (has_members(from) && has_members(to)) {
        RF_EACH(member, to) {
            compare_member(arena, changes, path, member->key, from, to);
        }
        RF_EACH(member, from) {
            if (!rf_get(to, member->key))
                compare_member(arena, changes, path, member->key, from, to);
        }
    } else if (!rf_equal(from, to)) {
        rf_value *change = rf_object(arena);
        rf_set_str(arena, change, "field", path);
        rf_set(arena, change, "from", from);
        rf_set(arena, change, "to", to);
        rf_push(arena, changes, change);
    }
}

// The manifest's metadata and spec. The name and namespace are left out, since each line of history
// already shows them.
static const rf_value *asked_for(rf_arena *arena, const char *text) {
    const rf_value *manifest = rf_json_read(arena, text);
    rf_value *asked = rf_object(arena), *metadata = rf_edit(arena, rf_get(manifest, "metadata"));
    rf_set(arena, metadata, "name", NULL);
    rf_set(arena, metadata, "namespace", NULL);
    rf_set(arena, asked, "metadata", metadata);
    rf_set(arena, asked, "spec", rf_get(manifest, "spec"));
    return asked;
}

// The object's fields as they should be compared. tagsAll is left out when it only repeats tags. If
// the event shows drift, the changes that refold's own writes explain are left out too.
static const rf_value *as_read(rf_arena *arena, const rf_event_context *folded, const char *text) {
    const rf_value *read = rf_json_read(arena, text);
    rf_value *fields =
        folded->drift ? rf_without_explained(arena, read, folded->event) : rf_edit(arena, read);
    rf_set(arena, fields, RF_NOTES, NULL);
    if (rf_equal(rf_get(fields, "tagsAll"), rf_get(fields, "tags")))
        rf_set(arena, fields, "tagsAll", NULL);
    return fields;
}

// The desired children by name, and the desired status. A child that `other` lacks is shown as
// just its kind, since its own `Applied` lists its fields.
static const rf_value *as_desired(rf_arena *arena, const rf_value *answer, const rf_value *other) {
    rf_value *desired = rf_object(arena), *resources = rf_object(arena);
    RF_EACH(each, rf_get(answer, "resources")) {
        const rf_value *child = rf_get(each->value, "resource");
        rf_set(arena, resources, each->key,
               rf_get(rf_get(other, "resources"), each->key)
                   ? rf_with(arena, child, "ready", rf_bool(rf_true(rf_get(each->value, "ready"))))
                   : rf_get(child, "kind"));
    }
    rf_set(arena, desired, "resources", resources);
    rf_set(arena, desired, "status", rf_get(answer, "status"));
    return desired;
}

static void compare_answers(rf_arena *arena, rf_value *changes, const rf_event_context *folded) {
    const rf_value *from = rf_json_read(arena, folded->answer);
    const rf_value *to = rf_json_read(arena, folded->event->answered.answer);
    if (!rf_get(to, "fatal"))
        compare(arena, changes, "", as_desired(arena, from, to), as_desired(arena, to, from));
}

const rf_value *rf_event_field_changes(rf_arena *arena, const rf_event_context *folded) {
    const rf_event *event = folded->event;
    rf_value *changes = rf_list(arena);
    if (event->type == RF_APPLIED && folded->verdict->new_generation)
        compare(arena, changes, "", asked_for(arena, folded->manifest),
                asked_for(arena, event->applied.manifest));
    else if (event->type == RF_ANSWERED)
        compare_answers(arena, changes, folded);
    else if (event->type == RF_OBSERVED && !rf_blank(folded->fields) &&
             !rf_blank(event->observed.observation.fields))
        compare(arena, changes, "", as_read(arena, folded, folded->fields),
                as_read(arena, folded, event->observed.observation.fields));
    return rf_count(changes) ? changes : NULL;
}

static const char *excerpt(rf_arena *arena, const char *text, size_t skipped) {
    return rf_format(arena, "%s%s", skipped ? "..." : "",
                     rf_one_line(arena, text + skipped, LONGEST_VALUE));
}

// How many bytes to skip so that excerpts of two long values, such as IAM policies, show where they
// differ. Never splits a UTF-8 character.
static size_t shared_start(const char *a, const char *b) {
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    if (same <= LEAD_IN || (strlen(a) <= LONGEST_VALUE && strlen(b) <= LONGEST_VALUE))
        return 0;
    for (same -= LEAD_IN; same && (a[same] & 0xC0) == 0x80;)
        same--;
    return same;
}

static const char *change_text(rf_arena *arena, const rf_value *change) {
    const char *field = rf_get_str(change, "field"), *usual = "spec.forProvider.";
    const char *from = rf_json(arena, rf_get(change, "from"));
    const char *to = rf_json(arena, rf_get(change, "to"));
    field += rf_starts(field, usual) ? strlen(usual) : 0;
    if (!*from || !*to)
        return rf_format(arena, "%c %s: %s", *to ? '+' : '-', field,
                         excerpt(arena, *to ? to : from, 0));
    size_t skipped = shared_start(from, to);
    return rf_format(arena, "~ %s: %s -> %s", field, excerpt(arena, from, skipped),
                     excerpt(arena, to, skipped));
}

static void add_line(rf_arena *arena, rf_value *lines, const char *label, const char *text) {
    if (!rf_blank(text))
        rf_push(arena, lines, rf_string(arena, rf_format(arena, "%s%s", label, text)));
}

const rf_value *rf_event_detail_lines(rf_arena *arena, const rf_event_context *folded) {
    const rf_value *changes = rf_event_field_changes(arena, folded);
    rf_value *lines = rf_list(arena);
    if (folded->event->type == RF_ANSWERED)
        RF_EACH(line, rf_answer_lines(arena, rf_json_read(arena, folded->event->answered.answer)))
            rf_push(arena, lines, line->value);
    for (size_t i = 0; i < rf_count(changes) && i < MOST_CHANGES; i++)
        add_line(arena, lines, "", change_text(arena, rf_item(changes, i)));
    if (rf_count(changes) > MOST_CHANGES)
        add_line(arena, lines, rf_counted(arena, rf_count(changes) - MOST_CHANGES, "more field"),
                 "; -o json has all");
    if (folded->event->type == RF_INTENDED && folded->verdict->accepted)
        add_line(arena, lines, "token ", folded->token);
    return rf_count(lines) ? lines : NULL;
}

static const char *duration_text(rf_arena *arena, int64_t duration) {
    if (duration < RF_SECOND)
        return rf_format(arena, "%" PRId64 "ms", duration);
    if (duration < RF_MINUTE)
        return rf_format(arena, "%.1fs", (double)duration / RF_SECOND);
    return rf_age_text(arena, duration);
}

static const char *drift_text(rf_arena *arena, const rf_event *event) {
    return rf_format(arena, "drift: %s %s%s",
                     rf_blank(event->observed.identity.id) ? "it" : event->observed.identity.id,
                     event->observed.observation.presence == RF_ABSENT ? "has gone from the cloud"
                                                                       : "has changed in the cloud",
                     rf_changed_by_text(arena, event));
}

const char *rf_event_summary(rf_arena *arena, const rf_event_context *folded) {
    const rf_event *event = folded->event;
    rf_buf text = {.arena = arena};
    if (!folded->verdict->accepted)
        rf_buf_format(&text, "void, because %s: ", folded->verdict->why_void);
    rf_buf_str(&text, folded->drift ? drift_text(arena, event)
                                    : rf_event_text(arena, folded->catalog, folded->offset, event,
                                                    folded->verdict));
    if (event->type == RF_INTENDED && !rf_blank(event->intended.reason))
        rf_buf_format(&text, ", as %s", event->intended.reason);
    if (event->type == RF_RETRIED && !rf_blank(event->worker))
        rf_buf_format(&text, ", on worker %s", event->worker);
    if (folded->took >= 0)
        rf_buf_format(&text, ", after %s", duration_text(arena, folded->took));
    if (folded->waited >= 0)
        rf_buf_format(&text, ", %s after the request", duration_text(arena, folded->waited));
    if (!rf_blank(event->request_id) &&
        (event->type != RF_RESPONDED || !strstr(rf_buf_text(&text), event->request_id)))
        rf_buf_format(&text, ", %srequest %s", event->type == RF_RESPONDED ? "cloud " : "",
                      event->request_id);
    return rf_buf_text(&text);
}

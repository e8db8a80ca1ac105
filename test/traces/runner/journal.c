// The trace's journal: folds each event, and prints it on one line.
#include "test/traces/runner/runner.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

rf_view view_of(const runner *r) {
    return (rf_view){.state = sim.state,
                     .graph = r->graph,
                     .catalog = r->catalog,
                     .now = sim.now,
                     .call_timeout = 30 * RF_SECOND,
                     .visibility_window = RF_MINUTE};
}

const char *label_of(const runner *r, const char *key) {
    return rf_blank(key) ? "-" : rf_resource_label(sim.arena, r->catalog, key);
}

reconcile *reconcile_of(runner *r, const rf_resource *resource) {
    reconcile *rec = rf_map_get(&r->reconciles, resource->key);
    if (rec)
        return rec;
    rec = RF_NEW(sim.arena, reconcile, 1);
    *rec = (reconcile){.resource = resource, .wake = RF_NEVER};
    rf_map_put(&r->reconciles, rf_strdup(sim.arena, resource->key), rec);
    return rec;
}

reconcile *reconcile_named(runner *r, const char *label, rf_error *err) {
    bool is_prefix = label && rf_ends(label, "*");
    const char *name = is_prefix ? rf_strndup(sim.arena, label, strlen(label) - 1) : label;
    for (size_t i = sim.state->resource_count; i-- > 0;) {
        const char *candidate = label_of(r, sim.state->resources[i]->key);
        if (is_prefix ? rf_starts(candidate, name) : rf_eq(candidate, name))
            return reconcile_of(r, sim.state->resources[i]);
    }
    rf_fail(err, RF_BAD_INPUT, "no resource is named '%s'", label ? label : "");
    return NULL;
}

void print_line(runner *r, const char *key, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!r->quiet)
        rf_buf_format(&r->output, "%-9s %s\n", label_of(r, key), text);
}

// Offsets are left out, so that one more event doesn't change every later line of a trace.
static const char *describe(const rf_event *event, const rf_resource *resource) {
    static const char *const shown[] = {
        "verb",   "replaces",    "call",       "changes", "outcome",
        "origin", "identity.id", "claim",      "heir",    "sighting.presence",
        "why",    "sideEffect",  "needsPerson"};
    const rf_value *all = rf_event_value(sim.setup.codec, sim.arena, event);
    rf_buf line = {.arena = sim.arena};
    rf_buf_str(&line, rf_event_name(event->type));
    for (size_t i = 0; i < RF_COUNT(shown); i++) {
        const rf_value *value = rf_at(all, shown[i]);
        const char *name = strchr(shown[i], '.') ? strchr(shown[i], '.') + 1 : shown[i];
        if (!rf_is_zero(value))
            rf_buf_format(&line, " %s=%s", name, rf_text_of(sim.arena, value));
    }
    const rf_object_state *object =
        resource ? rf_object_find(resource, rf_event_object(event)) : NULL;
    if (object && !rf_get(all, "identity"))
        rf_buf_format(&line, " id=%s", object->identity.id);
    const char *words = rf_get_str(all, rf_get(all, "message") ? "message" : "reason");
    if (!rf_blank(words))
        rf_buf_format(&line, ": %s", words);
    return rf_buf_text(&line);
}

static bool wake(void *context, const rf_resource *resource) {
    reconcile_of(context, resource)->woken = true;
    return true;
}

rf_verdict record(runner *r, rf_event *event) {
    rf_verdict verdict;
    rf_error err;
    event->time = ++sim.now;
    const char *line =
        describe(event, event->resource ? rf_resource_find(sim.state, event->resource) : NULL);
    if (!rf_fold(sim.state, 0, sim.state->partitions[0].next, event, &verdict, &err))
        verdict = (rf_verdict){.why_void = rf_strdup(sim.arena, err.text)};
    print_line(r, event->resource, "%s%s%s", line,
               verdict.accepted ? "" : " VOID: ", verdict.accepted ? "" : verdict.why_void);
    if (verdict.new_generation)
        rf_learn_kinds(r->catalog, verdict.resource);
    rf_graph_note(r->graph, event, &verdict);
    rf_graph_flush(r->graph, wake, r);
    return verdict;
}

bool print_status(runner *r, const command *c, rf_error *err) {
    (void)c, (void)err;
    for (size_t i = 0; i < sim.state->resource_count; i++) {
        const rf_resource *resource = sim.state->resources[i];
        if (!rf_exists(resource) || rf_is_definition(resource->key))
            continue;
        rf_condition ready = rf_ready_condition(resource), synced = rf_synced_condition(resource);
        const rf_object_state *object = rf_current(resource);
        bool has_id = object && !rf_blank(object->identity.id);
        print_line(r, resource->key, "is %s%s%s%s%s", ready.reason, has_id ? " as " : "",
                   has_id ? object->identity.id : "", rf_blank(synced.message) ? "" : "; ",
                   rf_blank(synced.message) ? "" : synced.message);
    }
    return true;
}

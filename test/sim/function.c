// The model composition function, and the network between it and a worker. Its input has the
// Composition's entries.
#include "test/sim/sim.h"

#include <stddef.h>

// Longer than the delay before a retry, after the failures that one run has time for.
#define LONGEST_RETRY (5 * RF_MINUTE)

static const char *const states[] = {"works", "is down", "gives fatal results", "returns less"};

static sim_process *process_of(rf_functions *functions) {
    return (sim_process *)(void *)((char *)functions - offsetof(sim_process, functions));
}

static const rf_value *with_copy(const rf_value *resource, const char *path,
                                 const rf_value *value) {
    return value ? rf_with(sim.arena, resource, path, rf_copy(sim.arena, value)) : resource;
}

// Keeps the value that the child has, and makes one up if there is no child.
static const rf_value *with_random(const rf_value *resource, const char *path,
                                   const rf_value *child) {
    const rf_value *fresh = rf_string(sim.arena, rf_format(sim.arena, "r%d", sim_pick(1 << 30)));
    return with_copy(resource, path, rf_at(child, path) ? rf_at(child, path) : fresh);
}

static const rf_value *desired_for(const rf_value *entry, const rf_value *observed) {
    const rf_value *composite = rf_at(observed, "composite.resource");
    const rf_value *child =
        rf_get(rf_get(rf_get(observed, "resources"), rf_get_str(entry, "name")), "resource");
    const rf_value *resource = rf_copy(sim.arena, rf_get(entry, "base"));
    RF_EACH(patch, rf_get(entry, "patches")) {
        const char *from = rf_get_str(patch->value, "fromFieldPath");
        const char *to = rf_get_str(patch->value, "toFieldPath");
        const char *format = rf_str(rf_at(patch->value, "transforms[0].string.fmt"));
        const rf_value *value = rf_at(composite, from);
        if (format) // each starts with its only %s
            value = rf_string(sim.arena, rf_format(sim.arena, "%s%s", rf_str(value), format + 2));
        resource = with_copy(resource, rf_strdup(sim.arena, to ? to : from), value);
    }
    if (sim.function.draws_names)
        resource = with_random(resource, "metadata.name", child);
    if (sim.function.draws_values)
        resource = with_random(resource, SIM_DRAWN, child);
    return rf_with(sim.arena, NULL, "resource", resource);
}

// A fatal response desires nothing, so a worker that acted on it would delete everything.
static const rf_value *response_to(const rf_value *request) {
    if (sim.function.state == FUNCTION_FATAL)
        return rf_json_read(sim.arena,
                            "{\"results\":[{\"severity\":\"SEVERITY_FATAL\",\"message\":\"no\"}]}");
    rf_value *resources = rf_object(sim.arena);
    const rf_value *entries = rf_at(request, "input.resources");
    size_t count = rf_count(entries), omitted = 0;
    if (sim.function.state == FUNCTION_FORGETFUL)
        omitted = sim.function.omitted < count ? sim.function.omitted : count;
    for (size_t i = 0; i < count - omitted; i++) {
        const rf_value *entry = rf_item(entries, i);
        rf_set(sim.arena, resources, rf_strdup(sim.arena, rf_get_str(entry, "name")),
               desired_for(entry, rf_get(request, "observed")));
    }
    sim_note_response(resources);
    const rf_value *response = rf_with(sim.arena, NULL, "desired.resources", resources);
    return with_copy(response, "meta.ttl", sim.function.ttl);
}

static void start(rf_functions *functions, const char *name, const rf_value *request, int64_t now,
                  void *caller) {
    (void)name, (void)now;
    sim_process *p = process_of(functions);
    rf_function_reply *reply = RF_NEW(sim.arena, rf_function_reply, 1);
    int64_t takes = sim_chance(sim.faults.slow_function) ? sim_between(0, 3 * SIM_TIMEOUT / 2)
                                                         : sim_between(1, 5);
    bool fails = sim.function.state == FUNCTION_DOWN || takes >= SIM_TIMEOUT;
    takes = takes < SIM_TIMEOUT ? takes : SIM_TIMEOUT;
    reply->caller = caller;
    reply->reached = !fails;
    if (fails)
        rf_fail(&reply->failure, RF_UNAVAILABLE, SIM_FUNCTION " gave no reply");
    else
        reply->response = response_to(request);
    SIM_TRACE("function", "%s: in %d ms -> %s", p->name, (int)takes,
              fails ? "no reply" : rf_json(sim.arena, reply->response));
    sim_post(p, &p->from_function, (sim_message){.due = sim.now + takes, .reply = reply});
}

static const rf_function_reply *poll_function(rf_functions *functions, int64_t now,
                                              int64_t *wake) { // NOLINT(readability-non-const-*)
    (void)now, (void)wake;
    sim_process *p = process_of(functions);
    const sim_message *message = sim_collect(p, &p->from_function);
    return message ? message->reply : NULL;
}

static bool has(const rf_functions *functions, const char *name) {
    (void)functions;
    return rf_eq(name, SIM_FUNCTION);
}

const rf_functions_ops sim_function_ops = {.has = has, .start = start, .poll = poll_function};

void sim_draw_function(void) {
    sim.function.draws_names = sim_chance(50);
    sim.function.draws_values = sim_chance(50);
    sim.function.ttl = sim_chance(30) ? rf_string(sim.arena, "10s") : NULL;
    sim.faults.slow_function = sim_chance(40) ? (int)sim_between(1, 60) : 0;
    sim.faults.function_trouble = sim_chance(70) ? (int)sim_between(20, 70) : 0;
}

static void enter(sim_function_state state) {
    SIM_TRACE("function", "%s", states[state]);
    sim.function.state = state;
}

void sim_disturb_function(void) {
    bool recovers = sim.function.state != FUNCTION_WORKS && sim_chance(60);
    enter(recovers ? FUNCTION_WORKS
                   : (sim_function_state)sim_between(FUNCTION_DOWN, FUNCTION_FORGETFUL));
    sim.function.omitted = (size_t)sim_between(1, sim.entry_count);
    SIM_EACH_ENTRY(entry)
    entry->was_deleted |= sim.function.state == FUNCTION_FORGETFUL;
}

static bool is_any_held(void) {
    for (int i = 0; i < sim.claim_count; i++) {
        const char *key = sim.composites[i].key;
        const rf_resource *composite = key ? rf_resource_find(sim.state, key) : NULL;
        const rf_hold *hold = composite && rf_exists(composite) ? composite->hold : NULL;
        if (hold && (hold->why == RF_CAUSE_FUNCTION_DOWN || hold->why == RF_CAUSE_FUNCTION_FAILED))
            return true;
    }
    return false;
}

void sim_mend_function(void) {
    enter(FUNCTION_WORKS);
    sim_settle();
    if (is_any_held())
        sim_run_until(sim.now + LONGEST_RETRY);
    if (is_any_held())
        sim_fail("G5: the function works again, and a composite is still held for it");
}

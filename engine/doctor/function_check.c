// Checks that each function can be reached, and that Compositions and --function agree on names.
#include "engine/builtin/builtin.h"
#include "engine/doctor/checks.h"
#include "engine/query/revisions.h"
#include "engine/spec/key_parts.h"
#include "engine/state/revisions.h"

typedef struct {
    rf_doctor *doctor;
    rf_functions *functions;
    rf_value *failures; // by name; "" for a function that was reached
    size_t waiting;
    int64_t deadline;
} probes;

static bool take_replies(void *context, rf_turn *turn) {
    probes *all = context;
    rf_arena *arena = all->doctor->arena;
    const rf_function_reply *reply = NULL;
    while ((reply = all->functions->ops->poll(all->functions, turn->now, &turn->wake))) {
        rf_set_str(arena, all->failures, reply->caller,
                   reply->reached ? "" : rf_strdup(arena, reply->failure.text));
        all->waiting--;
    }
    return !all->waiting || rf_turn_reached(turn, all->deadline);
}

static const rf_value *probe_all(rf_doctor *doctor, rf_functions *functions) {
    const rf_runtime_options *options = &doctor->options->runtime;
    const rf_value *addresses = options->functions.addresses;
    int64_t now = rf_clock_now();
    probes all = {doctor, functions, rf_object(doctor->arena), rf_count(addresses),
                  options->timeout > 0 ? now + options->timeout : RF_NEVER};
    RF_EACH(each, addresses)
        functions->ops->start(functions, each->key, NULL, now, (void *)each->key);
    rf_loop loop = {0};
    rf_error err;
    rf_loop_add(&loop, (rf_event_source){.fd = functions->fd});
    if (!rf_loop_run(&loop, take_replies, &all, &err))
        rf_doctor_say(doctor, RF_CHECK_FAILED, "%s", err.text);
    rf_loop_free(&loop);
    return all.failures;
}

static void note_steps(rf_arena *arena, rf_value *named, const char *manifest, const char *label) {
    RF_EACH(step, rf_at(rf_json_read(arena, manifest), "spec.pipeline")) {
        const char *name = rf_str(rf_at(step->value, "functionRef.name"));
        if (name && rf_blank(rf_get_str(named, name)))
            rf_set_str(arena, named, name, rf_builtin_for(step->value) ? "" : label);
    }
}

// The functions that the log's Compositions name, now or in a revision that a composite follows.
// Each maps to the label of one that needs an address for it, or to "" if every such step is built
// in.
static const rf_value *named_functions(const rf_doctor *doctor) {
    rf_arena *arena = doctor->arena;
    const rf_value *followers = rf_revision_followers(arena, doctor->state);
    rf_value *named = rf_object(arena);
    for (size_t i = 0; i < doctor->state->resource_count; i++) {
        const rf_resource *resource = doctor->state->resources[i];
        if (!rf_exists(resource) || !rf_starts(resource->key, RF_COMPOSITION_ID "/"))
            continue;
        note_steps(arena, named, resource->manifest,
                   rf_format(arena, "Composition %s", rf_key_name(resource->key)));
        for (const rf_revision *each = resource->revisions; each; each = each->older) {
            const char *name = rf_revision_name(arena, resource, each);
            if (rf_get(followers, name))
                note_steps(arena, named, each->manifest,
                           rf_format(arena, "CompositionRevision %s", name));
        }
    }
    return named;
}

static void report(rf_doctor *doctor, const char *name, const char *address, const char *failure,
                   const rf_value *named) {
    if (!failure)
        rf_doctor_say(
            doctor, RF_CHECK_FAILED,
            "function %s at %s gave no answer in %s; check the network, or raise --timeout", name,
            address, doctor->options->runtime.timeout_text);
    else if (*failure)
        rf_doctor_say(doctor, RF_CHECK_FAILED, "%s", failure);
    else if (rf_count(named) && !rf_get(named, name))
        rf_doctor_say(doctor, RF_CHECK_WARNING,
                      "%s answers at %s, but no Composition names it; check the name in --function",
                      name, address);
    else
        rf_doctor_say(doctor, RF_CHECK_OK, "%s answers at %s", name, address);
}

void rf_doctor_functions(rf_doctor *doctor) {
    const rf_functions_options *options = &doctor->options->runtime.functions;
    rf_error err;
    rf_functions *functions = rf_functions_open(options, &err);
    if (!functions) {
        rf_doctor_say(doctor, RF_CHECK_FAILED, "%s", err.text);
        return;
    }
    const rf_value *failures = probe_all(doctor, functions), *named = named_functions(doctor);
    functions->ops->close(functions);
    bool any = rf_count(options->addresses) > 0;
    RF_EACH(each, options->addresses)
        report(doctor, each->key, rf_str(each->value), rf_get_str(failures, each->key), named);
    RF_EACH(each, named) {
        if (rf_blank(rf_str(each->value)) || rf_get(options->addresses, each->key))
            continue;
        any = true;
        rf_doctor_say(doctor, RF_CHECK_FAILED,
                      "%s needs %s; run it, and pass --function %s=HOST:PORT", rf_str(each->value),
                      each->key, each->key);
    }
    if (!any)
        rf_doctor_say(doctor, RF_CHECK_SKIPPED, "none is given, and no Composition needs one");
}

// Checks that a composite acts only on what its function has answered and the journal has recorded.
// Each request for a child is judged by the part of the journal that the requesting worker had
// seen.
#include "test/sim/sim.h"

// What the journal said of a composite's function, from one event on.
typedef struct sim_answer {
    struct sim_answer *older;
    sim_place place;
    const rf_value *resources; // of the latest answer
    bool held;                 // since that answer, the function has been down or fatal
} sim_answer;

static const char *text_of(const rf_value *resources) {
    rf_buf text = {.arena = sim.arena};
    RF_EACH(each, resources)
        rf_buf_str(&text, rf_json(sim.arena, rf_get(each->value, "resource")));
    return rf_format(sim.arena, "[%s]", rf_buf_text(&text));
}

void sim_note_response(const rf_value *resources) {
    rf_map_put(&sim.function.responses, text_of(resources), (void *)resources);
}

static void watch_composite(sim_slot *slot, const sim_entry *entry) {
    const rf_event *event = &entry->event;
    sim_answer next = {slot->answers,
                       {entry->record.partition, entry->record.offset},
                       slot->answers ? slot->answers->resources : NULL,
                       event->type == RF_HELD && (event->held.why == RF_CAUSE_FUNCTION_DOWN ||
                                                  event->held.why == RF_CAUSE_FUNCTION_FAILED)};
    if (event->type == RF_ANSWERED) {
        next.resources = rf_get(rf_json_read(sim.arena, event->answered.answer), "resources");
        if (!rf_map_get(&sim.function.responses, text_of(next.resources)))
            sim_fail("G9: %s records an answer that its function never gave", slot->name);
    }
    if (next.held || event->type == RF_ANSWERED || event->type == RF_CONFIRMED ||
        rf_event_is_request(event->type))
        slot->answers = rf_memdup(sim.arena, &next, sizeof next);
}

static bool agree(const rf_value *desired, const rf_value *manifest) {
    static const char *const paths[] = {"kind", "metadata.name", SIM_DRAWN, "spec.forProvider"};
    for (size_t i = 0; i < RF_COUNT(paths); i++)
        if (rf_at(desired, paths[i]) &&
            !rf_equal(rf_at(desired, paths[i]), rf_at(manifest, paths[i])))
            return false;
    return desired != NULL;
}

static void check_no_twin(const sim_slot *child) {
    SIM_EACH_SLOT(other)
    if (other != child && other->claim == child->claim && other->entry == child->entry &&
        other->version == child->version && rf_exists(rf_resource_find(sim.state, other->key)))
        sim_fail("G1: %s and %s are both made for one entry", other->name, child->name);
}

static void check_request(const sim_slot *child, const sim_horizon *horizon) {
    const sim_request *request = child->requests;
    const sim_answer *answer = child->composite->answers;
    while (answer && !sim_knows(horizon, answer->place))
        answer = answer->older;
    const char *name = rf_format(sim.arena, "%s-v%d", child->entry->name, child->version);
    const rf_value *desired = answer ? rf_get(rf_get(answer->resources, name), "resource") : NULL;
    bool all_go = sim_standing_of(child->composite, horizon).deletion ||
                  rf_resource_find(sim.state, child->composite->key)->deleting;
    if (request->op == RF_OP_APPLY && !agree(desired, request->manifest))
        sim_fail("G1: %s is applied, though no answer in the journal asks for that", child->name);
    if (request->op == RF_OP_DELETE && !all_go && (!answer || desired))
        sim_fail("G9: %s is to be deleted, though no answer in the journal drops it", child->name);
    if (answer && answer->held && !all_go)
        sim_fail("G9: %s is changed or deleted while its function is down or fatal", child->name);
    if (request->op == RF_OP_APPLY)
        check_no_twin(child);
}

void sim_check_answers(sim_slot *slot, const sim_entry *entry) {
    const rf_event *event = &entry->event;
    if (slot->role == COMPOSITE)
        watch_composite(slot, entry);
    if (slot->role == COMPOSED &&
        (event->type == RF_APPLIED || event->type == RF_DELETE_REQUESTED) &&
        !slot->requests->by_person && slot->requests->changes)
        check_request(slot, &sim_log_entry(sim.partitions, event->source)->horizon);
}

// Names the harm in each step of a plan, whether or not it was asked for or allowed.
#include "engine/plan/planner.h"

#include "engine/harm/cascade.h"
#include "engine/harm/harm.h"

static void add_harm(rf_plan *plan, rf_plan_change *change, rf_harm harm) {
    rf_arena *arena = &plan->arena;
    if (!harm.type)
        return;
    const char *words = rf_model_readable(plan, harm.words);
    RF_EACH(known, change->harms)
        if (rf_eq(rf_get_str(known->value, "message"), words))
            return;
    rf_value *entry = rf_object(arena);
    rf_set_str(arena, entry, "type", rf_harm_name(harm.type));
    rf_set_str(arena, entry, "message", words);
    change->harms = change->harms ? change->harms : rf_list(arena);
    rf_push(arena, change->harms, entry);
}

static rf_harm with_subject(rf_arena *arena, rf_harm harm) {
    return (rf_harm){harm.type, harm.type ? rf_format(arena, "it %s", harm.words) : NULL};
}

static void note_update(rf_plan *plan, rf_plan_change *change, const rf_event *event) {
    rf_arena *arena = &plan->arena;
    const rf_object_state *object = rf_object_find(change->resource, event->intended.object);
    const rf_kind *kind = rf_kind_of_key(plan->view.catalog, change->resource->key);
    if (!object || (!object->settled && object->origin == RF_BY_CREATION))
        return;
    RF_EACH(each, rf_json_read(arena, event->intended.changes)) {
        rf_harm harm =
            rf_harm_of_update(arena, &plan->view, object,
                              rf_field_named(&kind->for_provider, each->key), each->value);
        add_harm(plan, change, with_subject(arena, harm));
    }
}

static void note_delete(rf_plan *plan, rf_plan_change *change, const rf_event *event) {
    rf_arena *arena = &plan->arena;
    const rf_resource *resource = change->resource;
    const rf_object_state *object = rf_object_find(resource, event->intended.object);
    rf_harm harm = resource->deleting ? rf_harm_of_deletion(arena, &plan->view, resource, object)
                                      : rf_harm_of_replacement(arena, &plan->view, resource, object,
                                                               change->forced);
    add_harm(plan, change, with_subject(arena, harm));
}

void rf_plan_note_harms(rf_plan *plan, rf_plan_change *change, const rf_event *event) {
    bool writes = event->type == RF_INTENDED;
    if (writes && event->intended.verb == RF_UPDATE) {
        note_update(plan, change, event);
    } else if (writes && event->intended.verb == RF_DELETE) {
        note_delete(plan, change, event);
    } else if ((event->type == RF_RETIRED || (writes && event->intended.replaces)) &&
               !rf_blank(rf_event_changes(event))) {
        const char *words =
            rf_cascade_of_replacement(&plan->arena, &plan->view, change->resource, !writes)
                .interruption;
        add_harm(plan, change, (rf_harm){words ? RF_INTERRUPTS : RF_HARMLESS, words});
    }
}

// What a removal that can't be reset, and a refused update that needed a stop, leave to decide.
#include "engine/decide/decider.h"

#include "engine/diff/removal.h"

#include <string.h>

bool rf_may_let_go(rf_decider *d, const rf_diff *diff) {
    const rf_entry *grant = rf_begin(diff->grants);
    if (!rf_count(diff->grants) || !d->spec.may_update)
        return true;
    return rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_IRREVOCABLE,
                       "%s can't be reset, so it would be no longer managed and still grant %s; "
                       "give it a value again, or take that away in the cloud",
                       grant->key, rf_str(grant->value));
}

bool rf_may_interrupt_again(rf_decider *d, const rf_diff *diff, const char *inputs) {
    const rf_failure *failure = d->resource->failure;
    if (!rf_is_refused_update(failure) || failure->offset < d->resource->requested ||
        !rf_eq(inputs, failure->inputs) || !rf_resume_field(d->kind))
        return true;
    RF_EACH(change, diff->changes)
        if (rf_field_named(&d->kind->for_provider, change->key)->interrupts)
            return rf_idle(d, RF_PHASE_STUCK, RF_NEVER);
    return true;
}

static bool is_within(const char *path, const char *outer) {
    return rf_starts(path, outer) && strchr(".[", path[strlen(outer)]);
}

// Whether only a read can tell that the object has left what this path named.
static bool may_be_left_as_it_was(const rf_decider *d, const rf_object_state *object,
                                  const rf_field *top, const char *path) {
    const rf_value *record = rf_json_read(d->arena, object->inputs);
    RF_EACH(unmanaged, rf_get(record, RF_UNMANAGED))
        if (is_within(path, unmanaged->key))
            return true;
    const char *dot = strrchr(path, '.');
    const rf_field *field = dot ? rf_field_named(top, dot + 1) : top;
    return field && (field->clears || rf_at(record, path));
}

bool rf_outlasts_removal(const rf_decider *d, const rf_object_state *object, const rf_use *use) {
    const rf_field *top = rf_top_field(d->kind, use->field);
    const rf_object_state *used =
        rf_object_find(rf_resource_find(d->view->state, use->resource), use->object);
    const char *path = use->field;
    if (rf_ends(path, "]")) // the cloud has its own order for a list
        path = rf_strndup(d->arena, path, (size_t)(strrchr(path, '[') - path));
    if (!top || !used || rf_blank(used->identity.id) || rf_at(d->wanted.inputs, path))
        return false;
    const rf_value *shown = rf_at(rf_json_read(d->arena, object->observation.fields), path);
    return shown && strstr(rf_json(d->arena, shown), used->identity.id) &&
           may_be_left_as_it_was(d, object, top, path);
}

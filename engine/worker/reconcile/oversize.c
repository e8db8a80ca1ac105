// Gives a small stand-in for each kind of record that can be too large.
#include "engine/worker/reconcile/oversize.h"

#include "refold/cloud_limits.h"

#include <string.h>

static const char *largest_field(rf_arena *arena, const char *fields) {
    const char *largest = "its status";
    size_t most = 0;
    RF_EACH(field, rf_json_read(arena, fields)) {
        size_t size = strlen(rf_json(arena, field->value));
        largest = field->key && size > most ? field->key : largest;
        most = size > most ? size : most;
    }
    return largest;
}

rf_result rf_bounded_reading(rf_arena *arena, const rf_resource *resource, const rf_task *task,
                             const rf_result *result) {
    const char *fields = result->found.observation.fields;
    if (rf_bytes_of(fields).size <= RF_LARGEST_READING)
        return *result;
    // To delete or orphan an object, it is enough to know that it exists and whose it is.
    if (resource->deleting && rf_is(task->observed, RF_OBJECT)) {
        rf_result bounded = *result;
        bounded.found.observation.fields = rf_json(arena, task->observed);
        return bounded;
    }
    return (rf_result){
        .outcome = RF_REFUSED,
        .fault = RF_FAULT_INVALID,
        .code = RF_CODE_TOO_LARGE,
        .message = rf_format(arena,
                             "the object is too large to record (the limit is %d bytes); make %s "
                             "smaller in the cloud, then apply again",
                             RF_LARGEST_READING, largest_field(arena, fields))};
}

bool rf_record_fits(const rf_record *record) {
    return record->key.size + record->value.size <= RF_LARGEST_RECORD;
}

rf_event rf_response_in_brief(const rf_event *responded, const rf_identity *sent_to) {
    return (rf_event){.type = RF_RESPONDED,
                      .resource = responded->resource,
                      .responded.intent = responded->responded.intent,
                      .responded.attempt = responded->responded.attempt,
                      .responded.outcome = RF_UNKNOWN,
                      .responded.fault = RF_FAULT_UNKNOWN,
                      .responded.call = responded->responded.call,
                      .responded.code = RF_CODE_TOO_LARGE,
                      .responded.message = "the reply is too large to record; check the endpoint",
                      .responded.identity = *sent_to};
}

bool rf_hold_in_place_of(rf_arena *arena, const rf_resource *resource, rf_event *event) {
    const char *message =
        rf_format(arena,
                  "its %s event is too large to record (the limit is %d bytes); make the manifest "
                  "or the object smaller",
                  rf_event_name(event->type), RF_LARGEST_RECORD);
    const rf_hold *had = resource->hold;
    if (!rf_exists(resource) ||
        (had && had->offset > resource->requested && had->why == RF_CAUSE_TOO_LARGE))
        return false;
    *event = rf_decided_event(RF_HELD, resource, 0);
    event->held = (rf_held_event){.why = RF_CAUSE_TOO_LARGE,
                                  .reason = rf_cause_reason(RF_CAUSE_TOO_LARGE),
                                  .message = message,
                                  .needs_person = true,
                                  .claim = resource->wanted};
    return true;
}

// The named forms that shape a create, an update or a delete. Each is a key of that step in the
// call table, and has a file here.
//
// Where a step doesn't use a form, the form's `parse` may give NULL, and its `check` accepts that.
// Functions that take an operation follow the convention in operation.h.
#ifndef ADAPTERS_CLOUD_FORMS_WRITE_FORMS_H
#define ADAPTERS_CLOUD_FORMS_WRITE_FORMS_H

#include "adapters/cloud/table/check.h"
#include "adapters/cloud/table/section.h"

// corrections.c: keys such as `omitZero` and `keep` turn the parameters that the fields gave into
// ones that the API accepts.
const rf_corrections *rf_corrections_parse(rf_section *step);
void rf_corrections_check(rf_table_checker *checker, const rf_corrections *corrections,
                          const rf_call_spec *request);
// Changes the parameters in place and returns them. NULL parameters give NULL.
rf_value *rf_corrections_apply(rf_operation *op, const rf_corrections *corrections,
                               rf_value *params);

// first.c: `first` lists what must be cleared away before the step's own call.
const rf_first_steps *rf_first_parse(rf_section *step);
bool rf_first_needs_item(const rf_first_steps *steps); // so the caller must read it into $item
void rf_first_check(rf_table_checker *checker, const rf_first_steps *steps);
// Sets *clear if no obstacle is left. If *clear is false, either the task has spent its one write
// on removing an obstacle or the run has stopped, and the caller must return this function's
// result.
bool rf_first_run(rf_operation *op, const rf_first_steps *steps, bool *clear);

// attachment.c: `attach` and `detach` update a field with one call for each value added or removed.
const rf_attachment *rf_attachment_parse(rf_section *step);
void rf_attachment_check(rf_table_checker *checker, const rf_attachment *attachment);
// `shown` is atProvider as it is now.
bool rf_attachment_update(rf_operation *op, const rf_attachment *attachment, const rf_value *shown);

// alternative.c: `alternative` is the call that an update makes for some values in place of its
// own.
const rf_alternative *rf_alternative_parse(rf_section *step);
void rf_alternative_check(rf_table_checker *checker, const rf_write_step *step);
// That call if it applies to the inputs and the item, and otherwise NULL.
const rf_call_spec *rf_alternative_for(rf_operation *op, const rf_alternative *form,
                                       const rf_value *item);

// attributes.c: `attributes` is for fields that the API holds as a map of strings.
rf_attribute_map rf_attributes_parse(rf_section *calls);
void rf_attributes_check(rf_table_checker *checker);
// Sets the attribute of the task's update. `only` names it, if the update has several. `last` is as
// in rf_op_step.
bool rf_attributes_set(rf_operation *op, const char *only, bool last);

// delta.c: `delta` sends a list or a map as what to add and what to remove.
const rf_delta *rf_delta_parse(rf_section *step);
void rf_delta_check(rf_table_checker *checker, const rf_delta *delta, const rf_call_spec *request);
void rf_delta_add(rf_operation *op, const rf_delta *delta, const rf_value *item, rf_value *params);

// changed_only.c: `changedOnly` leaves out the fields that the object already satisfies.
const rf_changed_only *rf_changed_only_parse(rf_section *step);
// The inputs to send, which may be none. `shown` is atProvider as it is now.
const rf_value *rf_changed_inputs(rf_operation *op, const rf_changed_only *form,
                                  const rf_value *shown);

// other_creates.c: `otherCreates` are calls that some inputs ask for in place of the create's.
const rf_other_creates *rf_other_creates_parse(rf_section *calls);
void rf_other_creates_check(rf_table_checker *checker);
// The step that creates this object. *values is set to the fields' values that it takes.
const rf_write_step *rf_create_step(rf_operation *op, const rf_value **values);

// keep_fields.c: `keepFields` completes an update's inputs from `shown`, which is atProvider as it
// is now, and drops the empty ones.
const rf_value *rf_with_kept_fields(rf_operation *op, const rf_value *inputs,
                                    const rf_value *shown);

// parts.c: `parts` makes an update one call for each part of its fields that differs.
typedef struct {
    const char *call; // NULL if nothing differs
    rf_value *params;
    bool last;
} rf_part_to_send;
const rf_parts *rf_parts_parse(rf_section *step);
void rf_parts_check(rf_table_checker *checker, const rf_write_step *step);
// Needs $item. `shown` is atProvider as it is now.
bool rf_parts_choose(rf_operation *op, const rf_write_step *step, const rf_value *shown,
                     rf_part_to_send *next);

#endif

// Runs tasks from the `calls` of a kind's file, which docs/reference/call-tables.md describes.
// Functions that return bool are adapters, as adapters/cloud/job.h describes them.
#ifndef ADAPTERS_GCP_KINDS_H
#define ADAPTERS_GCP_KINDS_H

#include "adapters/cloud/provider.h"

// One run of one task.
typedef struct {
    rf_job *job;
    rf_arena *arena;
    const rf_task *task;
    const rf_value *calls;
    rf_value *variables;
    rf_result *result;
} rf_gcp_work;

bool rf_gcp_run(rf_job *job, rf_result *result);
bool rf_gcp_run_object(rf_gcp_work *work);
bool rf_gcp_run_member(rf_gcp_work *work); // of an IAM policy

// A template with its variables filled in. One without a value gives nothing, or "" within text.
const rf_value *rf_gcp_fill(const rf_gcp_work *work, const rf_value *template);
// Makes a step's call with its `with`, on top of the kind's `target` if `targeted`.
const rf_reply *rf_gcp_call(const rf_gcp_work *work, rf_call_mode mode, const rf_value *step,
                            bool targeted);

// With `clears`, a blank string becomes the null by which a patch removes a member.
const rf_value *rf_gcp_to_wire(const rf_gcp_work *work, const rf_field *field,
                               const rf_value *value, bool clears);
const rf_value *rf_gcp_from_wire(rf_arena *arena, const rf_field *field, const rf_value *wire);
const rf_value *rf_gcp_unwrapped(const rf_value *object); // which may be a list of one

rf_owner_tags rf_gcp_take_owner_tags(rf_arena *arena, rf_value *labels); // and removes them
// All labels, as the task should leave them.
const rf_value *rf_gcp_labels_after(const rf_gcp_work *work, const rf_value *before);
// Those that differ, with null for each that goes.
const rf_value *rf_gcp_label_patch(rf_arena *arena, const rf_value *before, const rf_value *after);

// What doesn't fit a plain resource's file. Any member may be NULL.
typedef struct {
    const rf_value *(*outgoing)(const rf_gcp_work *work, const rf_value *fields); // amends $fields
    const rf_value *(*incoming)(const rf_gcp_work *work, const rf_value *item);   // and $item
    bool (*remove)(rf_gcp_work *work);
    bool (*users)(rf_gcp_work *work); // answers RF_TASK_USERS
} rf_gcp_code;

extern const rf_gcp_code rf_gcp_bucket_code, rf_gcp_subscription_code;

void rf_gcp_tidy_lifecycle(rf_arena *arena, rf_value *inputs);
void rf_gcp_tidy_durations(rf_arena *arena, rf_value *inputs);

// The project as it stands in a service account's address: "example.com:shop" is
// "shop.example.com".
const char *rf_gcp_project_domain(rf_arena *arena, const char *project);

#endif

// The final snapshot of an EBS volume. The volume is deleted only once that snapshot is complete.
#include "adapters/aws/hooks/hooks.h"

#define SNAPSHOT "finalSnapshotId"
// An older snapshot may be from a deletion that was called off, and so may lack later data.
// Snapshots are incremental, so one that follows a slow one is quick.
#define FRESH_FOR (15 * 60 * RF_SECOND)

static const rf_value *snapshot_params(rf_operation *op, const rf_value *volume) {
    rf_value *tags = rf_object(op->arena), *params = rf_op_target(op);
    RF_EACH(tag, rf_op_tags_of(op, volume))
        if (!rf_starts(tag->key, "aws:") && !rf_starts(tag->key, "refold-") &&
            !rf_starts(tag->key, "crossplane-"))
            rf_set(op->arena, tags, tag->key, tag->value);
    if (params && rf_count(tags)) {
        rf_set(op->arena, params, "TagSpecifications",
               rf_op_params(op, "[{'ResourceType': 'snapshot'}]"));
        rf_set_at(op->arena, params, "TagSpecifications[0].Tags", rf_tag_list(op->arena, tags));
    }
    return params;
}

static bool take_snapshot(rf_operation *op, const rf_value *volume) {
    const rf_value *snapshot = rf_op_write(op, "CreateSnapshot", snapshot_params(op, volume));
    if (!snapshot)
        return false;
    rf_value *result = rf_object(op->arena);
    rf_set(op->arena, result, SNAPSHOT, rf_get(snapshot, "SnapshotId"));
    rf_set(op->arena, result, "finalSnapshotAt", rf_number(op->arena, (double)op->task->deadline));
    op->result->result = rf_json(op->arena, result);
    op->result->outcome = RF_PARTLY;
    return true;
}

static bool is_attached(const rf_value *volume) {
    RF_EACH(each, rf_get(volume, "Attachments"))
        if (!rf_eq(rf_get_str(each->value, "State"), "detached"))
            return true;
    return false;
}

static bool remove_after_snapshot(rf_operation *op, const rf_value *volume) {
    const char *id = rf_get_str(op->task->result, SNAPSHOT);
    if (!id)
        return take_snapshot(op, volume);
    rf_set_str(op->arena, op->variables, "snapshot", id);
    const rf_reply *reply =
        rf_op_try(op, "DescribeSnapshots", rf_op_params(op, "{'SnapshotIds': ['$snapshot']}"));
    if (!reply || (reply->fault && !rf_op_missed(op, reply)))
        return false;
    const char *state = rf_str(rf_at(reply->value, "Snapshots[0].State"));
    int64_t age = op->task->deadline - (int64_t)rf_num(rf_get(op->task->result, "finalSnapshotAt"));
    if (age > FRESH_FOR && !rf_eq(state, "pending"))
        return take_snapshot(op, volume);
    if (rf_eq(state, "completed"))
        return rf_op_delete(op);
    return rf_op_refuse(op, RF_FAULT_NOT_YET, "the final snapshot %s is %s", id,
                        state ? state : "not listed yet");
}

static bool remove_volume(rf_operation *op, const rf_value *volume) {
    if (!rf_true(rf_get(op->task->inputs, "finalSnapshot")))
        return rf_op_delete(op);
    if (is_attached(volume))
        return rf_op_refuse(op, RF_FAULT_NOT_YET,
                            "the volume is attached, so a snapshot wouldn't be final; if this "
                            "lasts, detach the volume");
    return remove_after_snapshot(op, volume);
}

// A volume that reads don't show yet mustn't be deleted without its snapshot.
static bool guard_unseen(rf_operation *op) {
    bool unseen = op->task->type == RF_TASK_DELETE && op->task->may_be_unseen;
    if (!unseen || !rf_true(rf_get(op->task->inputs, "finalSnapshot")))
        return true;
    const rf_value *volume;
    return rf_op_fetch(op, &volume) &&
           (volume || rf_op_refuse(op, RF_FAULT_NOT_YET, "the volume is too new to be seen"));
}

const rf_hooks rf_volume_hooks = {.name = "ec2.EBSVolume",
                                  .calls = "CreateSnapshot DescribeSnapshots",
                                  .prepare = guard_unseen,
                                  .remove = remove_volume};

// Why a resource is held. Code tests a hold's cause, and never its message.
#ifndef REFOLD_CAUSE_H
#define REFOLD_CAUSE_H

#include <stdbool.h>

// In the order of the Avro enum in schemas/events/Held.v2.avsc. The causes are grouped by the
// reason that the `Synced` condition shows.
typedef enum {
    RF_CAUSE_UNSTATED, // a hold in a journal of format 1, which recorded no cause
    RF_CAUSE_PAUSED,

    // ReconcileError
    RF_CAUSE_READ_FAILED,
    RF_CAUSE_NO_SUCH_OBJECT, // the object to adopt or observe doesn't exist
    RF_CAUSE_TOO_LARGE,      // the resource exceeds one of refold's documented limits
    RF_CAUSE_FAILED_STATE,   // the cloud says that the object won't become ready
    RF_CAUSE_NOT_CONVERGING, // writes or requests keep succeeding, and change nothing
    RF_CAUSE_SECRET_TAKEN,   // another resource writes the same connection Secret
    RF_CAUSE_SECRET_LOST,    // the create's reply was lost, and only that reply had the secret
    RF_CAUSE_RENDER_FAILED,
    RF_CAUSE_NOT_ALLOWED,   // the manifest names another namespace, or a field that is unsupported
    RF_CAUSE_IRREVOCABLE,   // a grant was removed from the manifest, and the cloud can't revoke it
    RF_CAUSE_FUNCTION_DOWN, // a composition function can't be reached, or is too slow
    RF_CAUSE_FUNCTION_FAILED, // it gave a fatal result, or can't be called as things are set up

    // WaitingForReference. The hold's `subject` is the source, or the scope of a selector.
    RF_CAUSE_SOURCE_MISSING,
    RF_CAUSE_SOURCE_NOT_READY,
    RF_CAUSE_SOURCE_DELETING,
    RF_CAUSE_NO_MATCH,
    RF_CAUSE_VALUE_MISSING, // the source lacks the value, or the value doesn't fit
    RF_CAUSE_CYCLE,
    RF_CAUSE_CHILD_HELD, // a composite reports the hold of a child, which is the subject

    // Conflict
    RF_CAUSE_OWNED_HERE, // another resource of this log owns the object
    RF_CAUSE_OWNED_ELSEWHERE,
    RF_CAUSE_UNOWNED,
    RF_CAUSE_FOREIGN,   // the name belongs to another account
    RF_CAUSE_AMBIGUOUS, // refold can't tell which of several objects is the resource's

    // NeedsApproval, where `refold approve` lifts the hold
    RF_CAUSE_REPLACEMENT,
    RF_CAUSE_HARMFUL_UPDATE,
    RF_CAUSE_HARMFUL_DELETION,
    RF_CAUSE_VANISHED,
    RF_CAUSE_DUPLICATE,  // the create would duplicate an object that another log owns
    RF_CAUSE_UNREVIEWED, // the plan that is running has another step for the resource
    // NeedsApproval, where approving this resource doesn't lift the hold
    RF_CAUSE_OTHER_APPROVAL, // the subject must be approved first
    RF_CAUSE_FORBIDDEN,      // the subject is protected or paused, or its policies forbid it

    // InUse
    RF_CAUSE_USERS_LEAVING, // the deletion has passed its checks, and the users are deleted first
    RF_CAUSE_USED,          // the subject uses the object, and is not being deleted
    RF_CAUSE_BLOCKED,       // the cloud would refuse the delete
    RF_CAUSE_PARENT_FIRST,  // this deletion waits for the subject's deletion

    RF_CAUSES
} rf_cause;

// The reason of the `Synced` condition, such as "NeedsApproval".
const char *rf_cause_reason(rf_cause cause);
// Whether the held resource waits for a value from another resource.
bool rf_cause_lacks_value(rf_cause cause);
// Whether the held resource wants an object that it doesn't own.
bool rf_cause_is_conflict(rf_cause cause);
// Whether a run of a pipeline of functions can fail for this cause.
bool rf_cause_may_be_of_run(rf_cause cause);
// Whether `refold approve` on the held resource allows the step that it waits for. False for a hold
// that waits for an adoption, which counts as a conflict.
bool rf_cause_is_approvable(rf_cause cause);

#endif

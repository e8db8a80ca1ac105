// Why admission refused a record. Code tests a refusal's cause, and never its message.
#ifndef REFOLD_REFUSAL_H
#define REFOLD_REFUSAL_H

// In the order of the Avro enum in schemas/events/Rejected.v2.avsc.
typedef enum {
    RF_REFUSAL_NONE,        // also in a `Rejected` of format 1, which recorded no cause
    RF_REFUSAL_MALFORMED,   // bad headers or encoding
    RF_REFUSAL_TOO_LARGE,   // the record or its whole request is over a limit
    RF_REFUSAL_INVALID,     // the manifest fails validation
    RF_REFUSAL_UNSEALABLE,  // the worker can't seal (encrypt) a secret in the manifest
    RF_REFUSAL_PROTECTED,   // a delete of a resource that is protected, or that a Usage keeps
    RF_REFUSAL_COMPOSED,    // a delete of a composed resource, without `composed: true`
    RF_REFUSAL_UNAPPLIED,   // a delete whose manifest has a safeguard that was never applied
    RF_REFUSAL_OUTDATED,    // an approval of a resource that has since changed or gone
    RF_REFUSAL_INCOMPLETE,  // some of the request's records never arrived
    RF_REFUSAL_SIBLING,     // another record of the same request was refused
    RF_REFUSAL_NOT_ALLOWED, // the manifest names a Secret outside its own namespace
    RF_REFUSAL_SUPERSEDED,  // it comes from another cluster, or from an older copy of the object
    RF_REFUSAL_STALE_PLAN, // the steps that a reviewed plan would take now aren't the reviewed ones
    RF_REFUSALS
} rf_refusal;

const char *rf_refusal_name(rf_refusal refusal); // its Avro symbol, such as "tooLarge"

#endif

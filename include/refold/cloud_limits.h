// Limits on the memory, calls and time that a read of the cloud may use, so that one oversized
// object or reply can't harm other resources.
// docs/reference/cloud-limits.md states these.
#ifndef REFOLD_CLOUD_LIMITS_H
#define REFOLD_CLOUD_LIMITS_H

enum {
    RF_LARGEST_READING = 900000, // bytes of one object's fields, which must fit in an event
    RF_MOST_REPLY_VALUES = 500000,
    RF_MOST_TASK_CALLS = 20000,
    RF_MOST_PAGES = 1000,
    RF_LISTING_TIMEOUTS = 4, // a listing's pages together may take this many call time-outs
    RF_LISTING_MIB = 128,    // of memory
    // Once a batch holds more than RF_BATCH_MIB of replies, it keeps a further reply only if that
    // reply is within RF_SMALL_REPLY_KIB.
    RF_BATCH_MIB = 256,
    RF_SMALL_REPLY_KIB = 128,
};

// The code of a result that exceeded one of these limits, with RF_FAULT_INVALID.
#define RF_CODE_TOO_LARGE "RefoldLimitExceeded"

#endif

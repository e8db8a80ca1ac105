// One Secret of the cluster: reads it, and then forwards, writes or deletes it.
#ifndef ENGINE_BRIDGING_SECRET_WORK_H
#define ENGINE_BRIDGING_SECRET_WORK_H

#include "engine/bridging/work.h"

typedef struct {
    rf_work work;
    uint32_t namers, writers; // how many of this cluster's resources name it, and write it
    uint64_t version;         // rf_secret_version of what was last read or written
    uint64_t list;            // the list of Secrets that last showed it
    // A hash of what the log wanted when the Secret was last found in step, or 0 to read it again.
    uint64_t settled_for;
    uint64_t confirmed; // the version for which the journal has been folded to its end
    uint32_t writes;    // since it was last in step
    bool rereading;     // for RF_BRIDGE_READ, with this serial:
    int64_t serial;
    rf_last_request last_request;
    char *problem; // why it can't be read, forwarded or written, or NULL
    char key[];    // "secret.v1/NAMESPACE/NAME"
} rf_secret_work;

// Never 0, except for a NULL Secret.
uint64_t rf_secret_version(const rf_value *secret);
// False if nothing was to do, so that the Secret is in step with the log.
bool rf_secret_work_run(rf_secret_work *secret);

#endif

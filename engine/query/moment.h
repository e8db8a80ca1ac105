// The journal as it stood at a past moment.
#ifndef ENGINE_QUERY_MOMENT_H
#define ENGINE_QUERY_MOMENT_H

#include "engine/query/records.h"

// A past moment, given as a time or as an event's position (PARTITION:OFFSET). At that moment, each
// partition ends just before its first event that is later than the moment's time.
typedef struct {
    const char *name; // what error messages call it, such as "--at"
    int64_t time;     // unused if there is a position
    // If there is a position, the moment is just after that event, and the event's partition is cut
    // there. The moment's time is then the latest time among that partition's events up to the cut.
    int32_t partition; // negative if there is no position
    int64_t offset;
} rf_moment;

// Reads PARTITION:OFFSET. Changes nothing if the text is not that.
bool rf_position_parse(const char *text, int32_t *partition, int64_t *offset);

// A read-only view of `log` that ends at the moment. Sets *time to the moment's time. Takes
// ownership of the log, even on failure.
rf_log *rf_log_at_moment(rf_log *log, const rf_moment *moment, rf_journal_scan *scan, int64_t *time,
                         rf_error *err);

#endif

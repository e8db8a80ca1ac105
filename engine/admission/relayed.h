// The copy of a team's record that a worker appends to P.desired. Only workers and administrators
// can write there, so the team that the copy names is verified.
#ifndef ENGINE_ADMISSION_RELAYED_H
#define ENGINE_ADMISSION_RELAYED_H

#include "engine/admission/admission.h"

// Which record of the team's topic was copied, and which one was copied before it. Admission takes
// a copy only if it has just taken `after`, so repeats and copies out of order are dropped.
typedef struct {
    rf_anchor at, after;
} rf_relay_stamp;

#define RF_NO_RECORD ((rf_anchor){RF_NONE, 0}) // what a team's first record comes after

// Keeps only the headers that a team may send. The copy borrows from the record, and always fits
// the log: of a record that wouldn't, it keeps just enough to be rejected.
rf_record rf_relayed_record(rf_arena *arena, const rf_record *record, const char *team,
                            rf_anchor after);
// False if the record is no such copy.
bool rf_relay_stamp_of(const rf_record *record, rf_relay_stamp *stamp);
// Refuses the part that a copy decodes to, if the copy lacks the original's value.
void rf_refuse_left_out(rf_arena *arena, const rf_record *record, rf_part *part);

static inline bool rf_same_record(rf_anchor a, rf_anchor b) {
    return a.offset == b.offset && a.time == b.time;
}

#endif

// The stages of rf_admit, for this folder's files only.
#ifndef ENGINE_ADMISSION_STAGES_H
#define ENGINE_ADMISSION_STAGES_H

#include "engine/admission/admission.h"

// Refuses a part, unless it is already refused. The reason is copied.
void rf_refuse(rf_batch *batch, rf_part *part, rf_refusal refusal, const char *reason);
// Sets the part's key if that can be read, and its canonical manifest if that is valid. Returns
// false, and refuses nothing, if that depends on a change that is not yet folded.
bool rf_validate_part(const rf_admission_gate *gate, rf_batch *batch, rf_part *part);
// The manifest that was last admitted for the key, or NULL.
const char *rf_admitted_manifest(const rf_admission_gate *gate, const char *key);
bool rf_applies_xrd(const rf_part *part); // false if the XRD is invalid
// Refuses the parts that the current state forbids. Returns false, and refuses nothing, if that
// depends on a change that is not yet folded.
bool rf_guard_batch(const rf_admission_gate *gate, rf_batch *batch);
bool rf_guard_plans(const rf_admission_gate *gate, rf_batch *batch); // likewise
// Both refuse a bridge's request that comes from an object which the log doesn't follow. The first
// is for a delete or an approval, and the second for an apply that has been sealed.
void rf_guard_bridged(const rf_admission_gate *gate, rf_batch *batch, rf_part *part);
void rf_guard_takeover(const rf_admission_gate *gate, rf_batch *batch, rf_part *part);
bool rf_is_stale_bridged(const rf_admission_gate *gate, const rf_part *part);
// Whether a header of this name is kept when a team's record is relayed.
bool rf_team_may_send(const char *name);
// The header refold-bridge. Reading gives NULL if the text is malformed.
const char *rf_bridge_header(rf_arena *arena, const rf_bridge_request *bridge);
const rf_bridge_request *rf_bridge_header_read(rf_arena *arena, const char *text, rf_op op);
// Checks a sealed part against its XRD's schema and rules, with the tokens opened. One that doesn't
// open counts as plain text. The error never quotes a value.
RF_MUST_CHECK bool rf_check_opened(const rf_admission_gate *gate, const rf_part *part,
                                   rf_error *err);

#endif

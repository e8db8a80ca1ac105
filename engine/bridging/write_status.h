// Writes an object's status, and the Events that go with a change of it.
#ifndef ENGINE_BRIDGING_WRITE_STATUS_H
#define ENGINE_BRIDGING_WRITE_STATUS_H

#include "engine/bridge/status.h"
#include "engine/bridging/objects.h"

// Writes nothing if the object has that status already. The facts' `schema` is filled in here.
void rf_write_status(rf_arena *arena, rf_watched *watched, rf_status_facts *facts);

// Logs a step's note and gives it as a list of one Event. NULL if the note is NULL, or the same as
// the object's last.
const rf_value *rf_log_note(rf_arena *arena, rf_watched *watched, const char *note);
// `events` is a list of {type, reason, message}, or NULL.
void rf_post_events(rf_bridge *bridge, const rf_value *object, const rf_value *events);

#endif

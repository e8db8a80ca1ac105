// Reads one team's topic, from the record after a given one. It notices if the topic was cut short
// or made again, and tries again while the topic can't be read. It tells the operator of both.
#ifndef ENGINE_WORKER_ADMISSION_TEAM_TOPIC_H
#define ENGINE_WORKER_ADMISSION_TEAM_TOPIC_H

#include "engine/worker/common/context.h"

// Set `team`, which is borrowed, and zero the rest.
typedef struct {
    const char *team;
    rf_team_news news; // from the last rf_team_topic_next
    bool failing;      // it has failed, and hasn't worked since

    // Private.
    rf_anchor read;    // the last record that was read
    bool checking;     // the next record should be that one again
    int64_t old_until; // after starting over: records up to this timestamp were read before
    int64_t since;     // when `news` became RF_TEAM_AT_END or RF_TEAM_FAILED
    bool told_failure, told_skip;
} rf_team_topic;

void rf_team_topic_start(rf_worker *w, rf_team_topic *topic, rf_anchor after);
void rf_team_topic_stop(rf_worker *w, rf_team_topic *topic);
// False if there is no record to take now. Unless the topic is `expected`, a failure to read it is
// neither reported nor tried again.
bool rf_team_topic_next(rf_worker *w, rf_team_topic *topic, bool expected, rf_arena *arena,
                        rf_record *record);
// When rf_team_topic_next should be called even if the log stays quiet.
int64_t rf_team_topic_due(const rf_worker *w, const rf_team_topic *topic);

#endif

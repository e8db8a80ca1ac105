// Follows a team's topic. An offset alone can't show that the topic is still the same one, so
// reading always begins at the last record that was read, and compares its timestamp.
#include "engine/worker/admission/team_topic.h"

#include "engine/admission/relayed.h"

#include <inttypes.h>

#define RETRY (2 * RF_SECOND)
// A topic may be made again unnoticed while it is quiet. So the check is repeated when a record
// ends a silence of QUIET, and now and then in any case.
#define QUIET RF_SECOND
#define CHECK_EVERY (5 * RF_SECOND)

static void fetch(rf_worker *w, rf_team_topic *topic) {
    topic->checking = topic->read.offset != RF_NONE;
    topic->news = RF_TEAM_FETCHING;
    w->log->ops->read_team(w->log, topic->team, topic->checking ? topic->read.offset : 0);
}

void rf_team_topic_start(rf_worker *w, rf_team_topic *topic, rf_anchor after) {
    topic->read = after;
    topic->old_until = 0;
    fetch(w, topic);
}

void rf_team_topic_stop(rf_worker *w, rf_team_topic *topic) {
    w->log->ops->read_team(w->log, topic->team, RF_NONE);
}

// A topic that was only cut short still has old requests, which must not be carried out twice.
static void start_over(rf_worker *w, rf_team_topic *topic) {
    rf_note(w, RF_NOTE_WARNING,
            "team %s: its topic was truncated or made again, and is read from its start",
            topic->team);
    topic->old_until = topic->read.time > topic->old_until ? topic->read.time : topic->old_until;
    topic->told_skip = false;
    topic->read = RF_NO_RECORD;
    fetch(w, topic);
}

static bool is_old(rf_worker *w, rf_team_topic *topic, const rf_record *record) {
    if (record->time > topic->old_until)
        topic->old_until = 0;
    if (topic->old_until && !topic->told_skip)
        rf_note(w, RF_NOTE_WARNING,
                "team %s: skipping records that are no newer than the last one admitted",
                topic->team);
    topic->told_skip |= topic->old_until != 0;
    return topic->old_until != 0;
}

// Whether the record is a new one.
static bool follow(rf_worker *w, rf_team_topic *topic, const rf_record *record) {
    rf_anchor at = {record->offset, record->time};
    bool was_checking = topic->checking;
    topic->checking = false;
    if (was_checking && rf_same_record(at, topic->read))
        return false;
    if (at.offset <= topic->read.offset) {
        start_over(w, topic);
        return false;
    }
    if (was_checking && at.offset > topic->read.offset + 1)
        rf_note(w, RF_NOTE_WARNING,
                "team %s: offsets %" PRId64 " to %" PRId64 " of its topic expired before any "
                "worker read them; have their producers send them again",
                topic->team, topic->read.offset + 1, at.offset - 1);
    topic->read = at;
    return !is_old(w, topic, record);
}

// `err` is NULL if a failure is not to be reported.
static void note_news(rf_worker *w, rf_team_topic *topic, rf_team_news news, const rf_error *err) {
    if (news != RF_TEAM_FETCHING)
        topic->failing = news == RF_TEAM_FAILED;
    if (news == RF_TEAM_FAILED && err && !topic->told_failure) {
        rf_note(w, RF_NOTE_WARNING, "team %s: %s", topic->team, err->text);
        topic->told_failure = true;
    }
    if (!topic->failing && topic->told_failure) {
        rf_note(w, RF_NOTE_INFO, "team %s: its topic can be read now", topic->team);
        topic->told_failure = false;
    }
    if (news == RF_TEAM_FAILED)
        rf_team_topic_stop(w, topic);
    topic->since = news == topic->news ? topic->since : w->now;
    topic->news = news;
}

int64_t rf_team_topic_due(const rf_worker *w, const rf_team_topic *topic) {
    if (topic->news == RF_TEAM_FETCHING) // the log may give up on the fetch
        return w->now + RF_SECOND;
    if (topic->news == RF_TEAM_FAILED)
        return topic->since + RETRY;
    return topic->news == RF_TEAM_AT_END && topic->read.offset != RF_NONE
               ? topic->since + CHECK_EVERY
               : RF_NEVER;
}

bool rf_team_topic_next(rf_worker *w, rf_team_topic *topic, bool expected, rf_arena *arena,
                        rf_record *record) {
    if (w->now >= rf_team_topic_due(w, topic) && (expected || topic->news != RF_TEAM_FAILED))
        fetch(w, topic);
    if (topic->news == RF_TEAM_FAILED)
        return false;
    rf_error err;
    bool was_quiet = topic->news == RF_TEAM_AT_END && w->now >= topic->since + QUIET;
    rf_team_news news = w->log->ops->take_team(w->log, topic->team, arena, record, &err);
    note_news(w, topic, news, expected ? &err : NULL);
    if (news != RF_TEAM_RECORD)
        return false;
    w->again = true;
    if (!was_quiet || topic->checking || topic->read.offset == RF_NONE)
        return follow(w, topic, record);
    fetch(w, topic);
    return false;
}

// A rollback deletes whatever came after its moment, so a wrong moment does much damage.
#include "engine/rollback/target.h"

#include "engine/base/phrases.h"

#include <inttypes.h>
#include <string.h>

#define LONGEST_UNCONFIRMED (RF_HOUR * 24 * 28) // less than any wrong month adds

// With three digits or more, an offset doesn't look like minutes.
#define POSITION "%" PRId32 ":%03" PRId64

bool rf_check_rollback_moment(const rf_moment *moment, const char *text, int64_t now,
                              rf_error *err) {
    RF_SCRATCH(scratch);
    if (moment->partition < 0)
        return moment->time <= now ||
               rf_fail(err, RF_BAD_INPUT, "%s: %s is in the future; it is now %s", moment->name,
                       rf_time_text(&scratch, moment->time, false),
                       rf_time_text(&scratch, now, false));
    if (moment->partition >= 24 || moment->offset >= 60 || strlen(strchr(text, ':')) != 3)
        return true;
    return rf_fail(err, RF_BAD_INPUT,
                   "%s: %s could be a time of day or an event's position; write a time in full, "
                   "like %s, or the position as " POSITION,
                   moment->name, text, rf_time_text(&scratch, now, false), moment->partition,
                   moment->offset);
}

bool rf_check_rollback_start(const rf_past *past, rf_error *err) {
    RF_SCRATCH(scratch);
    return past->time >= past->began ||
           rf_fail(err, RF_BAD_INPUT,
                   "%s is before the log began, at %s; to remove everything, use `refold delete`",
                   rf_time_text(&scratch, past->time, true),
                   rf_time_text(&scratch, past->began, true));
}

bool rf_check_rollback_age(const rf_moment *moment, const rf_past *past, int64_t now,
                           rf_error *err) {
    RF_SCRATCH(scratch);
    return moment->partition >= 0 || now - past->time < LONGEST_UNCONFIRMED ||
           rf_fail(err, RF_BAD_INPUT,
                   "%s was %s ago; if you mean that, give the position of that moment's last "
                   "event: %s " POSITION,
                   rf_time_text(&scratch, past->time, false),
                   rf_age_text(&scratch, now - past->time), moment->name, past->latest.partition,
                   past->latest.offset);
}

// The checks, and what they share. To add one, declare it here and give it a row in doctor.c.
#ifndef ENGINE_DOCTOR_CHECKS_H
#define ENGINE_DOCTOR_CHECKS_H

#include "engine/doctor/doctor.h"

typedef struct {
    const rf_doctor_options *options;
    rf_arena *arena;
    const char *check; // the name of the one that is running
    size_t failures;

    // What earlier checks have found.
    rf_runtime *runtime;      // caught up; NULL if there is no log, or it can't be read
    const char *no_log;       // if so, why other checks are skipped
    const rf_state *state;    // empty without a log
    struct rf_clouds *clouds; // see cloud_checks.c
} rf_doctor;

void rf_doctor_say(rf_doctor *doctor, rf_check_result result, const char *format, ...) RF_PRINTF(3);

typedef void rf_doctor_check(rf_doctor *doctor);

rf_doctor_check rf_doctor_log, rf_doctor_topics, rf_doctor_workers;      // log_checks.c
rf_doctor_check rf_doctor_keys;                                          // key_check.c
rf_doctor_check rf_doctor_functions;                                     // function_check.c
rf_doctor_check rf_doctor_credentials, rf_doctor_clock, rf_doctor_reads; // cloud_checks.c
rf_doctor_check rf_doctor_queue;                                         // queue_check.c

void rf_doctor_close_clouds(rf_doctor *doctor);

#endif

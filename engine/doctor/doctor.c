// The list of checks, and running them.
#include "engine/base/phrases.h"
#include "engine/doctor/checks.h"

#include <stdarg.h>
#include <stdio.h>

// A check may use what those above it have found.
static const struct {
    const char *name;
    rf_doctor_check *run;
    bool needs_log;
} checks[] = {
    {"log", rf_doctor_log, false},
    {"topics", rf_doctor_topics, true},
    {"workers", rf_doctor_workers, true},
    {"keys", rf_doctor_keys, false},
    {"functions", rf_doctor_functions, false},
    {"credentials", rf_doctor_credentials, false},
    {"read", rf_doctor_reads, true},
    {"changes", rf_doctor_queue, false},
    {"clock", rf_doctor_clock, false},
};

void rf_doctor_say(rf_doctor *doctor, rf_check_result result, const char *format, ...) {
    char line[RF_LONGEST_LINE];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(line, sizeof line, format, args);
    va_end(args);
    doctor->failures += result == RF_CHECK_FAILED;
    doctor->options->report(doctor->options->context, doctor->check, result,
                            rf_safe_line(doctor->arena, line));
}

size_t rf_doctor_run(const rf_doctor_options *options) {
    RF_SCRATCH(arena);
    rf_state *empty = rf_state_new(1);
    rf_doctor doctor = {options, &arena, .state = empty};
    for (size_t i = 0; i < RF_COUNT(checks); i++) {
        doctor.check = checks[i].name;
        if (checks[i].needs_log && !doctor.runtime)
            rf_doctor_say(&doctor, RF_CHECK_SKIPPED, "%s", doctor.no_log);
        else
            checks[i].run(&doctor);
    }
    rf_doctor_close_clouds(&doctor);
    if (doctor.runtime)
        rf_runtime_close(doctor.runtime);
    rf_state_free(empty);
    return doctor.failures;
}

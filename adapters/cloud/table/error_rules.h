// The `errors` of the files in schemas/services/: rules that say what an error code means.
#ifndef ADAPTERS_CLOUD_TABLE_ERROR_RULES_H
#define ADAPTERS_CLOUD_TABLE_ERROR_RULES_H

#include "adapters/cloud/table/table.h"
#include "refold/event.h"
#include "refold/map.h"

typedef struct {
    const rf_value *codes; // shell patterns
    const rf_value *calls; // shell patterns; NULL for any call
    const char *saying;    // text that the cloud's message must hold, in any case; or NULL
    rf_fault fault;        // the key `is`
    const char *advice;    // NULL for the usual advice for that fault
    bool any_status; // it holds even where the HTTP status leaves the outcome open, as a 500 does
    size_t refused_with; // a 5xx status with which this code proves that nothing was done; or 0
} rf_error_rule;

typedef RF_ARRAY(rf_error_rule) rf_error_rules;

// `file` is a service's whole file. An error starts with the key at fault.
RF_MUST_CHECK bool rf_error_rules_parse(rf_arena *arena, const rf_value *file,
                                        rf_error_rules *rules, rf_error *err);
// Reads every file of schemas/services/ and its rules. The build runs this. An error names the
// file.
RF_MUST_CHECK bool rf_error_rules_check_all(rf_error *err);

// One cloud's rules, each file parsed on first use. Start with `{.cloud = ...}`.
typedef struct {
    const char *cloud;
    rf_arena arena;
    rf_map by_service;
} rf_error_rule_cache;

typedef struct {
    const char *service, *call, *code, *message; // any may be NULL
} rf_error_facts;

// The first rule that matches, in the service's file and then in the cloud's. NULL if none does.
const rf_error_rule *rf_error_rule_for(rf_error_rule_cache *cache, const rf_error_facts *error);
void rf_error_rule_cache_free(rf_error_rule_cache *cache);

#endif

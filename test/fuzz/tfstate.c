// Fuzzes the reader of Terraform states, and the survey that starts from one. The reader must give
// an error of one line, or instances from which only reads follow.
#include "engine/discover/survey.h"

#include <assert.h>
#include <string.h>

// The cloud has every object, and shows the inputs as its fields.
static rf_result answer(rf_arena *arena, const rf_task *task) {
    assert(task->type == RF_TASK_CONNECT || task->type == RF_TASK_READ || task->discovers);
    return (rf_result){.account = "123456789012",
                       .result = "[]",
                       .found.observation = {RF_READY, rf_json(arena, task->inputs), "", {0}}};
}

static void survey_from(rf_arena *arena, const rf_tfstate *terraform) {
    static rf_catalog *catalog;
    catalog = catalog ? catalog : rf_catalog_builtin(rf_rules_named);
    rf_state *state = rf_state_new(1);
    rf_survey_terms terms = {catalog, state, .cloud = "aws", .terraform = terraform};
    rf_error err;
    rf_survey *survey = rf_survey_new(arena, &terms, &err);
    assert(survey);
    for (rf_inquiry *next; (next = rf_survey_next(survey));) {
        rf_result result = answer(arena, rf_inquiry_task(next));
        rf_survey_take(survey, next, &result);
    }
    RF_EACH(manifest, rf_survey_finish(survey).manifests)
        assert(!rf_blank(rf_str(rf_at(manifest->value, "metadata.name"))));
    rf_survey_free(survey);
    rf_state_free(state);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_tfstate state;
    rf_error err;
    if (rf_tfstate_parse(&arena, (rf_bytes){(const char *)data, size}, &state, &err))
        survey_from(&arena, &state);
    else
        assert(err.code == RF_BAD_INPUT && !strchr(err.text, '\n'));
    return 0;
}

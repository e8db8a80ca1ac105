// Fuzzes kubectl's JSONPath, as a template, as a path and as a goal of `refold wait`.
#include "engine/query/jsonpath/jsonpath.h"
#include "engine/query/goal.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char document[] =
    "{\"items\":[{\"a\":{\"b.c\":1,\"b\":{\"c\":null}},\"n\":5,\"l\":[[],[1,2,3],{}]},"
    "{\"a\":\"x\",\"n\":-0.5,\"t\":true}],\"kind\":\"List\"}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    const char *text = rf_strndup(&arena, (const char *)data, size);
    const rf_value *root = rf_json_read(&arena, document);
    rf_error err = {0};
    const rf_jsonpath_template *template = rf_jsonpath_template_parse(&arena, text, &err);
    if (!template || !rf_jsonpath_render(&arena, template, root, &err))
        assert(err.code == RF_BAD_INPUT && err.text[0]);
    err = (rf_error){0};
    const rf_jsonpath *path = rf_jsonpath_parse(&arena, text, &err);
    if (!path || !rf_jsonpath_find(&arena, path, root, &err))
        assert(err.code == RF_BAD_INPUT && err.text[0]);
    err = (rf_error){0};
    if (!rf_goal_parse(&arena, text, &(rf_goal){0}, &err))
        assert(err.code == RF_BAD_INPUT && err.text[0]);
    return 0;
}

// Fuzzes the parsers of the command line and of its label selector. An input has one argument on
// each line.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/query/selector.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_selector(rf_arena *arena, const char *text) {
    rf_error err = {0};
    const rf_selector *selector = rf_selector_parse(arena, text, &err);
    assert(selector || err.code == RF_BAD_INPUT);
    if (!selector)
        return;
    const rf_value *labels = rf_json_read(arena, "{\"a\":\"b\",\"n\":\"5\"}");
    const rf_selector *twice =
        rf_selector_parse(arena, rf_format(arena, "%s,%s", text, text), &err);
    assert(twice && rf_selector_matches(twice, labels) == rf_selector_matches(selector, labels));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    const char *words[32];
    size_t count = 0;
    for (char *rest = rf_strndup(&arena, (const char *)data, size);
         rest && count < RF_COUNT(words);)
        words[count++] = strsep(&rest, "\n");
    cli_args args = {.arena = &arena, .commands = cli_commands};
    rf_error err = {0};
    if (!cli_parse(&args, words, count, 0, &err))
        assert(err.code == RF_BAD_INPUT && err.text[0]);
    check_selector(&arena, words[count - 1]);
    return 0;
}

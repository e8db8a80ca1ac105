// Makes a patch of labels or annotations from the command line.
#include "engine/cli/kubectl/metadata.h"

#include "engine/admission/patch.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/request.h"
#include "engine/spec/kept.h"

#include <string.h>

// No kind or name has a =, or ends in a dash.
static bool is_change(const char *word) {
    return strchr(word, '=') || (rf_ends(word, "-") && word[1]);
}

static bool add_change(rf_arena *arena, rf_value *entries, const char *word, rf_error *err) {
    if (!is_change(word))
        return rf_fail(err, RF_BAD_INPUT,
                       "expected KEY=VALUE or KEY-, not \"%s\"; the resources come first", word);
    const char *equals = strchr(word, '=');
    const char *key = rf_strndup(arena, word, equals ? (size_t)(equals - word) : strlen(word) - 1);
    if (rf_get(entries, key))
        return rf_fail(err, RF_BAD_INPUT, "the key \"%s\" is given twice", key);
    rf_set(arena, entries, key, equals ? rf_string(arena, equals + 1) : rf_null());
    return true;
}

static cli_status patch(const cli_args *args, const char *section, const rf_value *entries,
                        cli_patch how) {
    rf_value *metadata = rf_object(args->arena);
    rf_set(args->arena, metadata, section, entries);
    how.metadata = metadata;
    rf_error err;
    return rf_check_patch_metadata(metadata, &err) ? cli_request_patch(args, &how)
                                                   : cli_report(&err);
}

static cli_status patch_from_operands(const cli_args *args, const char *section,
                                      const char *outcome) {
    cli_args choice = *args;
    choice.operands = rf_list(args->arena);
    rf_value *entries = rf_object(args->arena);
    rf_error err;
    RF_EACH(word, args->operands) {
        if (!rf_count(entries) && !is_change(rf_str(word->value)))
            rf_push(args->arena, choice.operands, word->value);
        else if (!add_change(args->arena, entries, rf_str(word->value), &err))
            return cli_report(&err);
    }
    if (!rf_count(entries))
        return cli_misuse(args, "no KEY=VALUE or KEY- given");
    return patch(&choice, section, entries,
                 (cli_patch){.overwrite = cli_on(args, FLAG_OVERWRITE), .outcome = outcome});
}

cli_status cli_label(const cli_args *args) {
    return patch_from_operands(args, "labels", "labeled");
}

cli_status cli_annotate(const cli_args *args) {
    return patch_from_operands(args, "annotations", "annotated");
}

bool cli_chooses_resources(const cli_args *args) {
    return rf_count(args->operands) || args->texts[FLAG_SELECTOR] || args->texts[FLAG_NAMESPACE] ||
           args->texts[FLAG_ALL_NAMESPACES] || args->texts[FLAG_ALL];
}

cli_status cli_set_paused(const cli_args *args, bool paused) {
    rf_value *entries = rf_object(args->arena);
    rf_set(args->arena, entries, RF_PAUSE_ANNOTATION,
           paused ? rf_string(args->arena, "true") : rf_null());
    return patch(args, "annotations", entries,
                 (cli_patch){.overwrite = true,
                             .pauses = paused,
                             .resumes = !paused,
                             .outcome = paused ? "paused" : "resumed"});
}

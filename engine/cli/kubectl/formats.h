// `-o jsonpath=TEMPLATE` and `-o custom-columns=SPEC`, which print chosen fields of objects.
#ifndef ENGINE_CLI_KUBECTL_FORMATS_H
#define ENGINE_CLI_KUBECTL_FORMATS_H

#include "engine/cli/common/args.h"

typedef struct cli_fields cli_fields;

// Sets *fields to NULL if -o names another format.
RF_MUST_CHECK bool cli_fields_parse(const cli_args *args, cli_fields **fields, rf_error *err);
// Prints a list of objects. A template is applied to each of them, or with `as_list` once, to a
// Kubernetes List of them. Columns keep their widths from one call to the next.
RF_MUST_CHECK bool cli_fields_print(cli_fields *fields, const rf_value *objects, bool as_list,
                                    rf_error *err);

const rf_value *cli_list_of(rf_arena *arena, const rf_value *items); // a Kubernetes List

#endif

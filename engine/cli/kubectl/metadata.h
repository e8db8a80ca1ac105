// The commands that patch labels and annotations: `label`, `annotate`, and `pause` and `resume` of
// chosen resources.
#ifndef ENGINE_CLI_KUBECTL_METADATA_H
#define ENGINE_CLI_KUBECTL_METADATA_H

#include "engine/cli/common/args.h"

cli_run cli_label, cli_annotate;

// Whether the command line says anything about which resources are meant.
bool cli_chooses_resources(const cli_args *args);
cli_status cli_set_paused(const cli_args *args, bool paused);

#endif

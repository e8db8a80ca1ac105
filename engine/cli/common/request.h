// The part that apply, delete, approve, pause and resume share: each submits one request, waits as
// the flags say, and prints what came of it.
#ifndef ENGINE_CLI_COMMON_REQUEST_H
#define ENGINE_CLI_COMMON_REQUEST_H

#include "engine/cli/common/args.h"
#include "engine/plan/saved.h"
#include "engine/runtime/dry_run.h"
#include "refold/request.h"

// One record for each manifest. Unless `prune` is NULL, an apply then goes on to prune.
cli_status cli_request_manifests(const cli_args *args, rf_op op, const rf_manifests *set,
                                 const rf_prune *prune);
// One record for the Plan, and one for each of its manifests.
cli_status cli_request_plan(const cli_args *args, const rf_saved_plan *saved);
// One record for each existing resource that the operands name, or for a delete that -l selects.
cli_status cli_request_named(const cli_args *args, rf_op op);

typedef struct {
    const rf_value *metadata; // the labels or annotations; a null removes one
    bool overwrite;
    bool pauses, resumes;
    const char *outcome; // the word for a resource that the patch has changed
} cli_patch;

// One record for each existing resource that the operands, -l or --all choose.
cli_status cli_request_patch(const cli_args *args, const cli_patch *patch);
// Records that were worked out from this writer's state, with their secrets sealed.
cli_status cli_request_records(const cli_args *args, rf_runtime *runtime,
                               const rf_dry_record *records, size_t count);
// To pause or resume all cloud writes.
cli_status cli_request_switch(const cli_args *args, rf_op op);
// Fails if the log lacks the Team that --team names. No worker reads such a team's topic, so a
// request would only wait.
RF_MUST_CHECK bool cli_check_team(const rf_runtime *runtime, rf_error *err);

#endif

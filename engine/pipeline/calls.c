// Starts the calls that a run asks for.
#include "engine/pipeline/calls.h"

#include "engine/builtin/builtin.h"

bool rf_run_drive(rf_run *run, rf_functions *functions, const rf_function_reply *reply,
                  rf_resource_source source, int64_t now, void *caller, rf_run_progress *out,
                  rf_error *err) {
    RF_SCRATCH(scratch);
    const rf_value *response = reply ? reply->response : NULL;
    if (reply && reply->failure.code && rf_run_is_probing(run)) {
        response = rf_json_read(&scratch, "{\"results\": [{\"severity\": \"SEVERITY_FATAL\"}]}");
    } else if (reply && reply->failure.code) {
        return rf_fail(err, reply->failure.code, "%s",
                       rf_run_redact(&scratch, run, reply->failure.text));
    }
    if (!rf_run_advance(run, response, source, out, err))
        return false;
    if (!out->request)
        return true;
    if (!functions)
        return rf_fail(err, RF_BAD_INPUT, "%s has no address; pass --function %s=HOST:PORT",
                       out->function, out->function);
    functions->ops->start(functions, out->function, out->request, now, caller);
    return true;
}

const rf_value *rf_overridden_builtins(rf_arena *arena, const rf_functions *functions,
                                       const rf_value *composition) {
    rf_value *names = rf_list(arena);
    RF_EACH(step, functions ? rf_at(composition, "spec.pipeline") : NULL) {
        const rf_value *name = rf_at(step->value, "functionRef.name");
        if (rf_str(name) && rf_builtin_for(step->value) &&
            functions->ops->has(functions, rf_str(name)))
            rf_push(arena, names, name);
    }
    return names;
}

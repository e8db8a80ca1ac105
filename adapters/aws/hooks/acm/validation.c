// The validation of a certificate. AWS has no such object: it is a wait, which lasts from refold's
// create to refold's delete.
#include "adapters/aws/hooks/hooks.h"
#include "adapters/cloud/forms/setting.h"

#include <string.h>

static const char *plain_name(rf_arena *arena, const char *name) {
    return rf_lower(arena, rf_strndup(arena, name, strlen(name) - rf_ends(name, ".")));
}

// A wait for a record that nobody makes would last for the three days that ACM allows.
static bool lists_every_record(rf_operation *op, const rf_value *certificate) {
    rf_value *given = rf_list(op->arena);
    RF_EACH(name, rf_op_var(op, "validationRecordFqdns"))
        rf_push(op->arena, given,
                rf_string(op->arena, plain_name(op->arena, rf_text_of(op->arena, name->value))));
    RF_EACH(name, rf_op_pick(op, certificate, "DomainValidationOptions[*].ResourceRecord.Name")) {
        const char *needed = plain_name(op->arena, rf_text_of(op->arena, name->value));
        if (rf_count(given) && !rf_has_str(given, needed))
            return rf_op_refuse(op, RF_FAULT_INVALID,
                                "validationRecordFqdns lacks %s: make that record, and list it",
                                needed);
    }
    return true;
}

static bool begin_wait(rf_operation *op) {
    const rf_value *certificate;
    if (!rf_op_fetch_plainly(op, &certificate))
        return false;
    if (!certificate)
        return rf_op_refuse(
            op, RF_FAULT_NOT_YET,
            "ACM doesn't show the certificate; if this lasts, check certificateArn");
    if (!lists_every_record(op, certificate))
        return false;
    rf_op_identify(op, certificate, op->table->id, &op->result->found);
    return true;
}

static bool fetch_wait(rf_operation *op, const rf_value **item) {
    return !rf_setting_is_held(op) || rf_op_fetch_plainly(op, item);
}

static bool end_wait(rf_operation *op, const rf_value *item) {
    (void)op;
    (void)item;
    return true;
}

const rf_hooks rf_certificate_validation_hooks = {.name = "acm.CertificateValidation",
                                                  .create = begin_wait,
                                                  .fetch = fetch_wait,
                                                  .remove = end_wait};

// Certificates, which are either requested or imported.
#include "adapters/aws/hooks/hooks.h"

enum { TOKEN_SIZE = 32 };

static void set_blob(rf_operation *op, rf_value *params, const char *member, const char *field) {
    const char *text = rf_op_text(op, field);
    if (text)
        rf_set_str(op->arena, params, member, rf_base64(op->arena, rf_bytes_of(text)));
}

static const rf_value *import(rf_operation *op, rf_value *params) {
    if (!params)
        return NULL;
    set_blob(op, params, "Certificate", "certificateBody");
    set_blob(op, params, "CertificateChain", "certificateChain");
    set_blob(op, params, "PrivateKey", "privateKeySecretRef");
    set_blob(op, params, "PrivateKey", "privateKeyWo");
    return rf_op_write(op, "ImportCertificate", params);
}

static bool create_certificate(rf_operation *op) {
    if (!rf_op_var(op, "certificateBody"))
        return rf_op_create(op);
    const rf_value *output = import(op, rf_op_send_tags(op, rf_object(op->arena)));
    if (!output)
        return false;
    rf_op_identify(op, output, op->table->id, &op->result->found);
    return !rf_blank(op->result->found.id) ||
           rf_op_refuse(op, RF_FAULT_UNKNOWN, "ImportCertificate: the reply has no id");
}

static bool reimport(rf_operation *op, const rf_value *item) {
    if (!rf_eq(rf_get_str(item, "Type"), "IMPORTED"))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "ACM issued this certificate, so another can't be imported over it: "
                            "use a resource with another name");
    return import(op, rf_op_target(op)) != NULL;
}

static bool amend_certificate(rf_operation *op, rf_value *params) {
    if (op->task->type == RF_TASK_CREATE) { // the token may have only 32 letters and digits
        const char *hash = rf_sha256_hex(op->arena, rf_bytes_of(op->task->token));
        rf_set_str(op->arena, params, "IdempotencyToken", rf_strndup(op->arena, hash, TOKEN_SIZE));
        return true;
    }
    const char *wanted = rf_str(rf_at(params, "Options.Export"));
    rf_set_at(op->arena, params, "Options.Export", NULL);
    if (!wanted ||
        rf_eq(wanted, "ENABLED") == rf_eq(rf_op_text(op, "item.Options.Export"), "ENABLED"))
        return true;
    return rf_op_refuse(op, RF_FAULT_INVALID,
                        "options.export counts only when a certificate is requested: undo the "
                        "edit, or request a certificate under another name");
}

// ACM takes some seconds to show what would validate each name.
static bool lacks_challenges(const rf_value *item) {
    if (!rf_eq(rf_get_str(item, "Status"), "PENDING_VALIDATION") ||
        !rf_eq(rf_get_str(item, "Type"), "AMAZON_ISSUED"))
        return false;
    const rf_value *names = rf_get(item, "DomainValidationOptions");
    RF_EACH(name, names)
        if (!rf_get(name->value, "ResourceRecord") &&
            !rf_eq(rf_get_str(name->value, "ValidationMethod"), "EMAIL"))
            return true;
    return !rf_count(names);
}

static bool describe_certificate(rf_operation *op, const rf_value *item, rf_value *fields) {
    if (lacks_challenges(item))
        op->presence = RF_PENDING;
    // Reads have RSA-2048 for the RSA_2048 of requests.
    const char *shown = rf_get_str(fields, "keyAlgorithm");
    char *algorithm = shown ? rf_strdup(op->arena, shown) : NULL;
    for (char *c = algorithm; c && *c; c++)
        if (*c == '-')
            *c = '_';
    rf_set_str(op->arena, fields, "keyAlgorithm", algorithm);
    return true;
}

const rf_hooks rf_certificate_hooks = {.name = "acm.Certificate",
                                       .calls = "ImportCertificate",
                                       .create = create_certificate,
                                       .update = reimport,
                                       .amend = amend_certificate,
                                       .describe = describe_certificate};

static bool check_certificate(const rf_value *for_provider, const char **field, rf_error *err) {
    bool has_body = !rf_is_zero(rf_get(for_provider, "certificateBody"));
    bool has_key = !rf_is_zero(rf_get(for_provider, "privateKeySecretRef")) ||
                   !rf_is_zero(rf_get(for_provider, "privateKeyWo"));
    if (has_body == has_key)
        return true;
    *field = "certificateBody";
    return rf_fail(err, RF_BAD_INPUT,
                   "goes together with privateKeySecretRef: give both or neither");
}

// An imported certificate has what its body says. A requested one has its own name among the
// others.
static void tidy_certificate(rf_arena *arena, rf_value *inputs) {
    static const char *const requested[] = {"domainName", "subjectAlternativeNames", "keyAlgorithm",
                                            "validationMethod", "options"};
    if (!rf_is_zero(rf_get(inputs, "certificateBody")))
        for (size_t i = 0; i < RF_COUNT(requested); i++)
            rf_set(arena, inputs, requested[i], NULL);
    if (rf_eq(rf_get_str(inputs, "validationMethod"), "NONE") ||
        !rf_is_zero(rf_get(inputs, "certificateAuthorityArn")))
        rf_set(arena, inputs, "validationMethod", NULL);
    const rf_value *names = rf_get(inputs, "subjectAlternativeNames");
    const rf_value *own = rf_get(inputs, "domainName");
    if (rf_is(names, RF_LIST) && rf_str(own) && !rf_has_str(names, rf_str(own)))
        rf_push_under(arena, inputs, "subjectAlternativeNames", own);
}

const rf_rules rf_certificate_rules = {"acm.Certificate", check_certificate, tidy_certificate};

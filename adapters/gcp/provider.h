// Google Cloud, for the dispatcher and the interpreter of call tables.
#ifndef ADAPTERS_GCP_PROVIDER_H
#define ADAPTERS_GCP_PROVIDER_H

#include "adapters/cloud/interpreter/interpreter.h"
#include "adapters/cloud/provider.h"

extern const rf_provider rf_gcp_provider;
extern const rf_dialect rf_gcp_dialect;

// Both give NULL for an unknown name.
const rf_hooks *rf_gcp_hooks_named(const char *name);
const rf_rules *rf_gcp_rules_named(const char *name);

#endif

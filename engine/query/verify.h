// Checks the state digests that workers journalled in `Swept` events against a fresh fold.
#ifndef ENGINE_QUERY_VERIFY_H
#define ENGINE_QUERY_VERIFY_H

#include "engine/query/records.h"

// Sets *checked to how many digests agree. If any differs, fails and names the earliest.
RF_MUST_CHECK bool rf_verify_digests(rf_log *log, rf_journal_scan *scan, size_t *checked,
                                     rf_error *err);

#endif

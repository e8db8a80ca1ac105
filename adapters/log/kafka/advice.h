// Advice on a failed connection, chosen by librdkafka's error text, which is all that it reports.
#ifndef ADAPTERS_LOG_KAFKA_ADVICE_H
#define ADAPTERS_LOG_KAFKA_ADVICE_H

#include "adapters/log/kafka/client.h"

// `refusal` is what rf_kafka_client_error returned. The result lasts as long as `arena`.
const char *rf_kafka_advice(rf_arena *arena, const rf_kafka_settings *settings,
                            rd_kafka_resp_err_t refusal, const char *message);
// Whether the error `later` only reports a closed connection, while `earlier` had the broker's
// reason. A broker disconnects right after its TLS alert, so any one attempt may miss the alert.
bool rf_kafka_says_less(const char *later, const char *earlier);

#endif

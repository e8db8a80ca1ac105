// Limits how far a compressed batch of records may inflate. Every client that fetches from
// P.desired needs the limit, even to read one known record, because librdkafka fetches ahead.
#ifndef ADAPTERS_LOG_KAFKA_INFLATION_H
#define ADAPTERS_LOG_KAFKA_INFLATION_H

#include <librdkafka/rdkafka.h>

// In a client made from this configuration, the batches of one fetch may inflate to twice
// RF_LARGEST_BATCH_MIB. The batch that exceeds the limit fails with
// RD_KAFKA_RESP_ERR__BAD_COMPRESSION. The limit is doubled because librdkafka inflates gzip twice,
// the first time to learn its size.
rd_kafka_conf_t *rf_kafka_conf_with_inflation_limit(void);

#endif

// CRC-32C as an SQLite function, computed eight bytes at a time.
#include "adapters/log/embedded/checksum.h"

#include <endian.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>

#define CASTAGNOLI UINT32_C(0x82F63B78)

// steps[n][byte] is the effect on the CRC of that byte when n more bytes follow it.
static uint32_t steps[8][256];

static void make_steps(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 64; bit++) {
            crc = (crc >> 1) ^ (CASTAGNOLI & -(crc & 1));
            steps[bit / 8][byte] = crc;
        }
    }
}

static uint32_t add_word(uint32_t crc, uint64_t word) {
    word ^= crc;
    return steps[7][word & 0xFF] ^ steps[6][word >> 8 & 0xFF] ^ steps[5][word >> 16 & 0xFF] ^
           steps[4][word >> 24 & 0xFF] ^ steps[3][word >> 32 & 0xFF] ^ steps[2][word >> 40 & 0xFF] ^
           steps[1][word >> 48 & 0xFF] ^ steps[0][word >> 56];
}

static uint32_t add_bytes(uint32_t crc, const unsigned char *data, size_t size) {
    for (uint64_t word = 0; size >= sizeof word; size -= sizeof word, data += sizeof word) {
        memcpy(&word, data, sizeof word);
        crc = add_word(crc, le64toh(word));
    }
    for (size_t i = 0; i < size; i++)
        crc = (crc >> 8) ^ steps[0][(crc ^ data[i]) & 0xFF];
    return crc;
}

static uint32_t add_column(uint32_t crc, sqlite3_value *column) {
    int type = sqlite3_value_type(column);
    crc = add_word(crc, (uint64_t)type);
    if (type == SQLITE_INTEGER)
        return add_word(crc, (uint64_t)sqlite3_value_int64(column));
    const unsigned char *data = sqlite3_value_blob(column);
    size_t size = data ? (size_t)sqlite3_value_bytes(column) : 0;
    return add_bytes(add_word(crc, size), data, size);
}

static void checksum(sqlite3_context *call, int count, sqlite3_value **columns) {
    uint32_t crc = UINT32_MAX;
    for (int i = 0; i < count; i++)
        crc = add_column(crc, columns[i]);
    sqlite3_result_int64(call, ~crc);
}

bool rf_checksum_install(sqlite3 *db) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_steps);
    return sqlite3_create_function(db, "checksum", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                   checksum, NULL, NULL) == SQLITE_OK;
}

// Fuzzes the parser of AWS's shared config files. It must give settings that can be looked up, or
// an error of one printable line.
#include "adapters/aws/ini.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_error err = {0};
    const rf_value *sections = rf_ini_parse(&arena, (rf_bytes){(const char *)data, size}, &err);
    assert(sections || (rf_is_utf8(rf_bytes_of(err.text)) && !strchr(err.text, '\n')));
    RF_EACH(section, sections) {
        assert(rf_get(sections, section->key) == section->value);
        RF_EACH(setting, section->value) {
            assert(*setting->key && rf_get(section->value, setting->key) == setting->value);
            assert(rf_str(setting->value) || rf_count(setting->value));
        }
    }
    return 0;
}

# make             the optimised build/refold
# make install     under PREFIX (/usr/local) and DESTDIR, with its manual, completions and schemas
# make deb         the same as build/refold_VERSION_ARCHITECTURE.deb
# make SANITIZE=1  the same under ASan and UBSan, in build/sanitize
# make unit        the unit tests, one program per file of test/unit
# make tools       the programs that Python tests drive, one per file of test/tools
# make sim         the deterministic simulator, build/sim
# make trace       the runner of test/traces, build/trace
# make stub        the benchmarks' cloud, build/stub_cloud
# make meters      the programs that bench.replay runs, one per C file of test/bench
# make fuzzers     a libFuzzer program per file of test/fuzz, in build/fuzz; needs clang
# make bench       measures refold beside OpenTofu; scripts/bench runs the other benchmarks
# WERROR=1 makes warnings errors.
VERSION := 0.2.0
PREFIX ?= /usr/local
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions
PACKAGES := rdkafka avro-c libcurl libcjson libcrypto yaml-0.1 expat sqlite3 libmicrohttpd \
	libpcre2-8 libnghttp2 libssl libprotobuf-c

SANITIZERS := -DRF_SANITIZE -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer

# A sanitizer's report needs only -g1, which compiles a fifth faster. For a debugger, set CFLAGS=-g.
ifneq ($(filter fuzzers build/fuzz/%,$(MAKECMDGOALS)),)
CC := clang
BUILD := build/fuzz
CFLAGS ?= -O1 -g1
MODE := $(SANITIZERS) -fsanitize=fuzzer-no-link
else ifdef SANITIZE
BUILD ?= build/sanitize
CFLAGS ?= -O1 -g1
MODE := $(SANITIZERS)
else
BUILD ?= build
CFLAGS ?= -O2 -g
MODE := -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong
endif

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	$(if $(WERROR),-Werror)
PREPROCESS := -std=c11 -D_GNU_SOURCE -DRF_VERSION='"$(VERSION)"' -Iinclude -I. \
	$(shell pkg-config --cflags-only-I $(PACKAGES) | sed 's/-I/-isystem /g')
COMPILE = $(CC) $(PREPROCESS) $(WARNINGS) $(MODE) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(MODE) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
LIBS := $(shell pkg-config --libs $(PACKAGES)) -lm -pthread

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
MAINS := engine/cli/main.c engine/indexer/main.c
SOURCES := $(filter-out $(MAINS),$(sort $(shell find engine adapters -name '*.c')))
ARCHIVE := $(BUILD)/librefold.a
CATALOGS ?= $(BUILD)/catalogs
LIBRARY := $(CATALOGS)/main/index.o $(CATALOGS)/main/files.o $(ARCHIVE)
SUPPORT := $(BUILD)/libsupport.a
UNIT := $(patsubst test/unit/%.c,$(BUILD)/unit/%,$(wildcard test/unit/*.c))
TOOLS := $(patsubst test/tools/%.c,$(BUILD)/tools/%,$(wildcard test/tools/*.c))
FUZZERS := $(patsubst test/fuzz/%.c,build/fuzz/%,$(wildcard test/fuzz/*.c))

.PHONY: all install deb unit tools sim trace stub meters fuzzers bench clean flags always
.SECONDARY:
all: $(BUILD)/refold
unit: $(UNIT)
ROOTS_test := test/catalog
tools: $(TOOLS) $(BUILD)/tools/clock_ahead.so $(BUILD)/tools/clock_fast.so $(CATALOGS)/test/refold
sim: $(BUILD)/sim
trace: $(BUILD)/trace
stub: $(BUILD)/stub_cloud
meters: $(patsubst test/bench/%.c,$(BUILD)/bench/%,$(wildcard test/bench/*.c))
fuzzers: $(FUZZERS)

$(BUILD)/refold: $(call objects,engine/cli/main.c) $(LIBRARY)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/unit/%: $(BUILD)/obj/test/unit/%.o $(SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/tools/%: $(BUILD)/obj/test/tools/%.o $(SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/bench/%: $(BUILD)/obj/test/bench/%.o $(SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/tools/%.so: test/preload/%.c
	@mkdir -p $(@D)
	$(CC) $(PREPROCESS) $(WARNINGS) $(CFLAGS) -shared -fPIC -o $@ $<

$(BUILD)/stub_cloud: $(call objects,$(wildcard test/bench/stub/*.c)) $(LIBRARY)
	$(LINK) -o $@ $^ $(LIBS)

SIM := $(call objects,$(wildcard test/sim/*.c))
LINK_SIM = $(LINK) -Wl,--wrap=rf_event_decode,--wrap=rf_json_read -o $@ $^ $(LIBS)

$(BUILD)/sim: $(SIM) $(LIBRARY)
	$(LINK_SIM)

TRACE := $(call objects,$(wildcard test/traces/runner/*.c)) $(filter-out %/main.o,$(SIM))
$(BUILD)/trace: $(TRACE) $(LIBRARY)
	$(LINK_SIM)

# The simulator with FILE.c, an altered copy of one source file, in place of the original.
%.mutant: %.c $(SIM) $(LIBRARY)
	$(LINK_SIM) $(PREPROCESS)

$(FUZZERS): build/fuzz/%: $(BUILD)/obj/test/fuzz/%.o $(SUPPORT) $(LIBRARY)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

# A fuzz target's entry points are declared by libFuzzer, in no header.
$(BUILD)/obj/test/fuzz/%.o: WARNINGS += -Wno-missing-prototypes

$(ARCHIVE): $(call objects,$(SOURCES)) $(BUILD)/proto/function.pb-c.o
$(SUPPORT): $(call objects,$(wildcard test/support/*.c))
$(ARCHIVE) $(SUPPORT):
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -c -o $@ $<

$(BUILD)/proto/%.pb-c.c: adapters/functions/%.proto
	@mkdir -p $(@D)
	@protoc-c --proto_path=$(<D) --c_out=$(@D) $<

$(BUILD)/proto/%.o: $(BUILD)/proto/%.c
	@$(COMPILE) -w -c -o $@ $<

# A catalogue is the compiled-in data files and the index of their kinds. `main` is refold's own.
# Tests and benchmarks build others: with ROOTS_x set to folders that are laid out like schemas/,
# $(CATALOGS)/x/refold is a binary that has those folders' files too.
$(CATALOGS)/%/refold: $(call objects,engine/cli/main.c) $(CATALOGS)/%/index.o \
		$(CATALOGS)/%/files.o $(ARCHIVE)
	$(LINK) -o $@ $^ $(LIBS)

# Replaced only when a file changes. The process id keeps concurrent runs of make apart.
$(CATALOGS)/%/files.c: always
	@mkdir -p $(@D)
	@scripts/embed engine schemas $(ROOTS_$*) >$@.$$$$ && \
		if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi

$(CATALOGS)/%/indexer: $(call objects,engine/indexer/main.c) $(CATALOGS)/%/files.o $(ARCHIVE)
	@$(LINK) -o $@ $^ $(LIBS)

# The indexer checks every kind, and fails with the file and the key of the first mistake.
$(CATALOGS)/%/index.c: $(CATALOGS)/%/indexer
	@$< >$@.new
	@mv $@.new $@

$(CATALOGS)/%.o: $(CATALOGS)/%.c
	@$(COMPILE) -c -o $@ $<

# A log that isn't there keeps its XRDs' kinds out of the list.
$(BUILD)/share: $(BUILD)/refold
	@rm -rf $@ $@.new && mkdir -p $@.new/schemas
	$< man >$@.new/refold.1
	$< completion bash >$@.new/refold
	$< completion zsh >$@.new/_refold
	@for kind in $$($< kinds -o name --log $@.new/none); do \
		$< explain $$kind -o json-schema >$@.new/schemas/$$kind.json || exit; done
	@mv $@.new $@

SHARE = $(DESTDIR)$(PREFIX)/share
install: $(BUILD)/refold $(BUILD)/share
	install -D -t "$(DESTDIR)$(PREFIX)/bin" $(BUILD)/refold
	install -D -m 644 -t "$(SHARE)/man/man1" $(BUILD)/share/refold.1
	install -D -m 644 -t "$(SHARE)/bash-completion/completions" $(BUILD)/share/refold
	install -D -m 644 -t "$(DESTDIR)$(ZSH_COMPLETIONS)" $(BUILD)/share/_refold
	install -D -m 644 -t "$(SHARE)/refold/schemas" $(BUILD)/share/schemas/*
	install -D -m 644 -t "$(SHARE)/refold/events" schemas/events/*
	install -D -m 644 -t "$(SHARE)/doc/refold" README.md LICENSE
	cp -R docs "$(SHARE)/doc/refold" && chmod -R u=rwX,go=rX "$(SHARE)/doc/refold"

deb: $(BUILD)/refold $(BUILD)/share
	+@scripts/make-deb $(VERSION)

# For clang-tidy.
flags:
	@echo $(PREPROCESS)

bench:
	@scripts/bench

clean:
	rm -rf build

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

# shellcheck shell=bash
# Shared by the scripts beside it: the project's root, and pinned tools installed on first use.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/refold

say() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
  say "$@"
  exit 1
}

# usage STATUS: prints the comment at the top of the running script, and exits.
usage() {
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$root/scripts/${0##*/}" >&$(($1 ? 2 : 1))
  exit "$1"
}

is_port() {
  [[ $1 =~ ^[1-9][0-9]{0,4}$ ]] && (($1 <= 65535))
}

# Prints the Python to use: the system's if it will do. Distributions build theirs with profile-guided
# optimisation, and version managers don't, which makes moto a third slower.
best_python() {
  local suits='import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'
  if /usr/bin/python3 -c "$suits" 2>/dev/null; then
    echo /usr/bin/python3
  else
    "$root/scripts/setup" python >&2 && echo python3
  fi
}

# Prints a port and leaves it in TIME_WAIT. For a minute the kernel then gives it to no one who asks
# for any port, while a server that names it and sets SO_REUSEADDR can have it.
free_port() {
  python3 -c '
import socket
with socket.create_server(("127.0.0.1", 0)) as server:
    with socket.create_connection(server.getsockname()):
        server.accept()[0].close()
    print(server.getsockname()[1])'
}

# cached NAME PINS: the folder for what the file PINS describes. New pins give a new folder.
cached() {
  echo "$cache/$1-$(sha256sum <"$root/scripts/pins/$2" | cut -c1-12)"
}

# once STAMP COMMAND...: runs COMMAND unless it has succeeded before. Concurrent runs take turns.
once() {
  local stamp=$1
  shift
  [[ -e $stamp ]] && return
  mkdir -p "${stamp%/*}"
  (
    flock 9
    [[ -e $stamp ]] && exit
    "$@" >&2 9>&- || exit
    touch "$stamp"
  ) 9>"${stamp%/*}.lock"
}

install_python_group() {
  local packages
  case $1 in
  cloud) packages=('moto[server]' boto3 PyYAML) ;;
  test) packages=(pytest pytest-xdist pytest-timeout fastavro confluent-kafka) ;;
  google-*) packages=(google-api-python-client) ;;
  avro-*) packages=('confluent-kafka[avro]') ;;
  msk-*) packages=(aws-msk-iam-sasl-signer-python) ;;
  functions-*) packages=(crossplane-function-sdk-python) ;;
  lint) packages=(ruff mypy types-PyYAML boto3 confluent-kafka) ;;
  esac
  say "installing ${packages[*]} in $venv"
  [[ -x $venv/bin/pip ]] || "$python" -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check \
    --constraint "$root/scripts/pins/python.txt" \
    --constraint "$root/scripts/pins/avro.txt" \
    --constraint "$root/scripts/pins/msk.txt" \
    --constraint "$root/scripts/pins/functions.txt" \
    --constraint "$root/scripts/pins/google.txt" "${packages[@]}"
}

# need_python GROUP...: sets $venv to a virtual environment that holds those groups of packages.
need_python() {
  local group python
  python=$(best_python)
  venv=$(cached "venv$("$python" -c 'import sys; print(*sys.version_info[:2], sep=".")')" python.txt)
  for group in "$@"; do
    [[ -e $root/scripts/pins/$group.txt ]] && group=$(basename "$(cached "$group" "$group.txt")")
    once "$venv/has-$group" install_python_group "$group"
  done
}

install_own_venv() {
  say "installing $1 in $own_venv"
  "$(best_python)" -m venv "$own_venv"
  "$own_venv/bin/pip" install --quiet --disable-pip-version-check \
    --requirement "$root/scripts/pins/$1.txt"
}

# need_own_venv NAME: sets $own_venv to a virtual environment with just the packages of
# pins/NAME.txt, for a program whose pins would clash with the tests'.
need_own_venv() {
  own_venv=$(cached "$1" "$1.txt")
  once "$own_venv/complete" install_own_venv "$1"
}

install_kafka() {
  say "installing Apache Kafka in $kafka_jars"
  mvn --batch-mode --quiet --strict-checksums --file "$root/scripts/pins/kafka.pom.xml" \
    dependency:copy-dependencies -DoutputDirectory="$kafka_jars"
}

# Sets $kafka_jars to a folder that holds the broker's class path.
need_kafka() {
  "$root/scripts/setup" kafka
  kafka_jars=$(cached kafka kafka.pom.xml)
  once "$kafka_jars/complete" install_kafka
}

# Sets $go_producer to the Go example, built once for each version of its files.
need_go_producer() {
  local source=$root/docs/examples/producers/go
  go_producer=$cache/go-producer-$(cat "$source"/* | sha256sum | cut -c1-12)/producer
  once "$go_producer.complete" env -C "$source" CGO_ENABLED=0 \
    go build -buildvcs=false -o "$go_producer" .
}

# Fetches the Go modules whose files the tests read. They check each one's checksum, so the status is
# ignored: it is 1 if only building a module would need a newer Go.
need_upstream_modules() {
  awk '/^[^#]/ { print $1 "@" $2 }' "$root/scripts/pins/upstream-modules.txt" |
    xargs -n 1 env -C / GOTOOLCHAIN=local go mod download &>/dev/null || true
}

# Sets $go_functions to a folder with Crossplane's real functions. Without optimisation they build in
# about three minutes.
need_go_functions() {
  go_functions=$(cached go-functions go-functions/go.sum)
  once "$go_functions/complete" env -C "$root/scripts/pins/go-functions" CGO_ENABLED=0 \
    GOTOOLCHAIN=auto go build -buildvcs=false -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' \
    -o "$go_functions/" tool
}

install_conda() {
  local packages
  command -v micromamba >/dev/null ||
    die "micromamba is missing; install it, so that it can fetch $1 from conda-forge"
  mapfile -t packages < <(grep '^[^#]' "$root/scripts/pins/$1.conda.txt")
  say "installing ${packages[*]} in $conda"
  rm -rf "$conda"
  micromamba create --yes --quiet --prefix "$conda" --override-channels --channel conda-forge \
    "${packages[@]}"
}

# need_conda NAME: sets $conda to a prefix, with bin/ and lib/, that holds the conda-forge packages
# of pins/NAME.conda.txt, which has one PACKAGE=VERSION a line.
need_conda() {
  conda=$(cached "$1" "$1.conda.txt")
  once "$conda/complete" install_conda "$1"
}

# Debian 12 has it only in the server's package, which would start a service if it were installed.
install_promtool() (
  say "unpacking promtool in $cache/promtool"
  cd "$cache/promtool" && rm -f ./*.deb || exit
  apt-get -qq download promtool 2>/dev/null || apt-get -qq download prometheus ||
    die "cannot fetch promtool; run apt-get update, or put promtool on the PATH"
  dpkg-deb --fsys-tarfile ./*.deb | tar -x --strip-components 3 ./usr/bin/promtool && rm ./*.deb
)

need_promtool() {
  command -v promtool >/dev/null || once "$cache/promtool/complete" install_promtool
}

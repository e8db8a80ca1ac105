// The table of commands, with their help texts and the flags that each takes.
#include "engine/cli/commands/commands.h"

#include "engine/cli/kubectl/metadata.h"
#include "engine/cli/kubectl/wait.h"
#include "engine/cli/rollback/rollback.h"

#define BIT(name) (UINT64_C(1) << FLAG_##name)
#define READS_FILES (BIT(FILENAME) | BIT(RECURSIVE) | BIT(NAMESPACE))
#define SELECTS (BIT(NAMESPACE) | BIT(ALL_NAMESPACES) | BIT(SELECTOR))
#define CHOOSES (SELECTS | BIT(ALL))
#define CHOICE "KIND NAME... | KIND/NAME... | KIND -l SELECTOR"
#define REQUESTS (BIT(NO_WAIT) | BIT(TIMEOUT) | BIT(TEAM) | BIT(ACTOR) | BIT(REQUEST_ID))

const cli_command cli_commands[] = {
    {"apply", cli_apply, "-f FILE|DIR|- | --plan FILE", "make the cloud match manifests",
     .details = "Checks every manifest before it appends any, then waits until nothing is left to\n"
                "do for these resources and their dependents. It is safe to repeat.\n"
                "With --plan, a worker plans again first. If the steps are no longer the saved\n"
                "ones, nothing is changed. Otherwise they run, the harmful ones too.\n",
     .examples = "refold apply -f network.yaml\n"
                 "refold apply -R -f infra/ --timeout 30m\n"
                 "refold apply --plan shop.plan\n",
     .flags = READS_FILES | REQUESTS | BIT(ADOPT) | BIT(PRUNE) | BIT(SELECTOR) | BIT(PLAN)},
    {"plan", cli_plan, "-f FILE|DIR|-", "show what apply would do",
     .details = "Reads the log and the cloud, and writes to neither.\n",
     .examples = "refold plan -f network.yaml\n"
                 "refold plan -R -f infra/ --prune -l stack=shop -o markdown --out shop.plan\n",
     .formats = "text|json|markdown",
     .flags = READS_FILES | BIT(ADOPT) | BIT(PRUNE) | BIT(SELECTOR) | BIT(OUTPUT) |
              BIT(DETAILED_EXITCODE) | BIT(TEAM) | BIT(TIMEOUT) | BIT(OUT)},
    {"delete", cli_delete, "-f FILE|DIR|- | " CHOICE, "delete resources and their cloud objects",
     .details =
         "Deletes in the order that the cloud needs, and waits until all are gone. It never\n"
         "deletes a resource that you didn't choose, except what a claim or a composite is\n"
         "made of. With -f it is safe to repeat. With -l, any harm waits for approval.\n",
     .examples = "refold delete -f network.yaml\n"
                 "refold delete subnet core-a core-b\n"
                 "refold delete all -l stack=preview --dry-run\n",
     .formats = "text|json|markdown",
     .flags = READS_FILES | REQUESTS | BIT(IGNORE_NOT_FOUND) | BIT(COMPOSED) | BIT(DRY_RUN) |
              BIT(OUTPUT) | BIT(DETAILED_EXITCODE) | BIT(SELECTOR) | BIT(ALL_NAMESPACES),
     .has_operands = true},
    {"approve", cli_approve, "KIND NAME... | KIND/NAME...",
     "allow a replacement or an adoption that is waiting",
     .details = "The approval covers the present generation only. Waits as apply does.\n",
     .examples = "refold approve bucket assets\n",
     .flags = BIT(NAMESPACE) | BIT(GENERATION) | BIT(SEEN) | REQUESTS, .has_operands = true},
    {"label", cli_label, "(" CHOICE ") KEY=VALUE|KEY-...", "set or remove labels",
     .details = "Changes only these keys, whatever else was edited meanwhile, and waits as apply\n"
                "does. KEY- removes one. The next apply of the resource replaces all its labels.\n",
     .examples = "refold label subnet core-a tier=app\n"
                 "refold label subnets -l tier=app tier=web old- --overwrite\n",
     .flags = CHOOSES | BIT(OVERWRITE) | REQUESTS, .has_operands = true},
    {"annotate", cli_annotate, "(" CHOICE ") KEY=VALUE|KEY-...", "set or remove annotations",
     .details = "Works as label does. A pause or a protection that it sets outlasts an apply.\n",
     .examples = "refold annotate bucket assets refold.io/protect=true\n"
                 "refold annotate bucket assets refold.io/protect-\n",
     .flags = CHOOSES | BIT(OVERWRITE) | REQUESTS, .has_operands = true},
    {"wait", cli_wait, "--for GOAL (" CHOICE ")", "wait until resources reach a state",
     .details = "GOAL is condition=TYPE[=STATUS], jsonpath=PATH[=VALUE], create or delete. On an\n"
                "embedded log it does any work that is left, as apply does.\n",
     .examples = "refold wait --for condition=Ready subnets -l tier=app\n"
                 "refold wait --for jsonpath={.status.atProvider.id} vpc/core\n"
                 "refold wait --for delete vpc core --timeout 5m\n",
     .flags = CHOOSES | BIT(FOR) | BIT(TIMEOUT) | BIT(TEAM), .has_operands = true},
    {"rollback", cli_rollback, "--to MOMENT [KIND [NAME...] | KIND/NAME...]",
     "bring back the manifests of a past moment",
     .details = "Says what can't come back. Then applies that moment's manifests, deletes what\n"
                "came since, and waits as apply does. A harmful step waits for approval.\n",
     .examples = "refold rollback --to '1h ago' --dry-run\n"
                 "refold rollback --to 2025-01-31T09:00:00Z -l stack=shop\n",
     .formats = "text|json|markdown",
     .flags = SELECTS | REQUESTS | BIT(TO) | BIT(DRY_RUN) | BIT(OUTPUT) | BIT(DETAILED_EXITCODE),
     .has_operands = true},
    {"validate", cli_validate, "-f FILE|DIR|-", "check manifests, offline",
     .details = "Needs no credentials, and reads the log only for an XRD that the files lack.\n"
                "Problems read FILE:LINE: FIELD: CAUSE.\n",
     .examples = "refold validate -R -f infra/\n", .flags = READS_FILES},
    {"render", cli_render, "-f FILE|DIR|-", "print what claims and composites are made of, offline",
     .details =
         "Give it their XRDs and Compositions with -f. No resource exists yet, so a value that\n"
         "one takes from another's status is missing. A function that isn't built in needs\n"
         "--function.\n",
     .examples = "refold render -f platform/ -f claim.yaml\n", .formats = "yaml|json",
     .flags = READS_FILES | BIT(OUTPUT)},
    {"discover", cli_discover, "[KIND...] --region REGION | --from-state FILE",
     "print manifests for what exists and nobody manages",
     .details = "Reads the log and the cloud, and writes to neither. The output is ready for\n"
                "`apply --adopt`. Standard error says what was left out, and why.\n",
     .examples = "refold discover --region eu-north-1 > account.yaml\n"
                 "refold discover vpc subnet --region eu-north-1\n"
                 "terraform state pull | refold discover --from-state - > estate.yaml\n",
     .formats = "yaml|json",
     .flags = BIT(REGION) | BIT(FROM_STATE) | BIT(CLOUD) | BIT(NAMESPACE) | BIT(OUTPUT) |
              BIT(PERMISSIONS) | BIT(TIMEOUT),
     .has_operands = true},
    {"permissions", cli_permissions, "[-f FILE|DIR|-]", "print the IAM policy that manifests need",
     .details = "Without -f, prints it for the log's manifests. Needs no credentials. For Google\n"
                "Cloud it prints one permission on each line.\n",
     .examples = "refold permissions -R -f infra/ > policy.json\n"
                 "refold permissions --read-only --cloud gcp\n",
     .flags = READS_FILES | BIT(READ_ONLY) | BIT(CLOUD) | BIT(CHANGES_QUEUE)},
    {"get", cli_get, "[KIND[,KIND...] [NAME...] | KIND/NAME...]", "list resources",
     .details = "Shows what the log knows, and makes no cloud call. KIND may also be claim,\n"
                "composite or managed. -o manifest prints what was applied, to apply it again.\n",
     .examples =
         "refold get\n"
         "refold get subnets -l tier=app -o wide\n"
         "refold get vpc core -o yaml\n"
         "refold get vpc core -o jsonpath={.status.atProvider.id}\n"
         "refold get subnets -o custom-columns=NAME:.metadata.name,ID:.status.atProvider.id\n",
     .formats = "table|wide|json|yaml|name|manifest|jsonpath=|custom-columns=",
     .flags = SELECTS | BIT(NO_HEADERS) | BIT(SHOW_LABELS) | BIT(WATCH) | BIT(REVEAL) | BIT(AT) |
              BIT(OUTPUT) | BIT(IGNORE_NOT_FOUND),
     .has_operands = true},
    {"describe", cli_describe, "KIND [NAME...] | KIND/NAME...", "show a resource in words",
     .details = "Shows its conditions, what it uses, what uses it, the work under way and its\n"
                "recent events. For a security group, a route table or a role, it also asks the\n"
                "cloud what was added outside refold. --timeout is 5s by default.\n",
     .examples = "refold describe subnet core-a\n", .flags = SELECTS | BIT(AT) | BIT(TIMEOUT),
     .has_operands = true},
    {"trace", cli_trace, "KIND [NAME...] | KIND/NAME...", "show a claim or a composite as a tree",
     .details = "Shows each resource below it, with its conditions and what is wrong. Makes no\n"
                "cloud call.\n",
     .examples = "refold trace inbox orders\n"
                 "refold trace claims -A\n",
     .formats = "table|json", .flags = SELECTS | BIT(AT) | BIT(OUTPUT), .has_operands = true},
    {"history", cli_history, "[KIND [NAME...] | KIND/NAME...]", "show events, oldest first",
     .details = "Deleted resources keep their history. TIME is RFC 3339, or like '10m ago'.\n"
                "--team, --actor and --request-id keep only the events that name them. With\n"
                "-o json each line is one event.\n",
     .examples = "refold history vpc core\n"
                 "refold history --since '1h ago' --type drift,Applied\n"
                 "refold history -l team=shop --follow\n",
     .formats = "text|json",
     .flags = SELECTS | BIT(SINCE) | BIT(UNTIL) | BIT(OUTPUT) | BIT(ACTOR) | BIT(REQUEST_ID) |
              BIT(TEAM) | BIT(TYPE) | BIT(VOID) | BIT(FOLLOW),
     .has_operands = true},
    {"why", cli_why, "KIND NAME | TOKEN | ID", "trace a resource or a cloud call to its causes",
     .details = "Follows causes across resources, back to a request or to drift. TOKEN is from a\n"
                "User-Agent or the tag refold-token. ID is an object's id or ARN, a request id,\n"
                "the tag refold-uid, or PARTITION:OFFSET.\n",
     .examples = "refold why subnet core-a\n"
                 "refold why sg-0a1b2c3d\n",
     .formats = "text|json", .flags = BIT(NAMESPACE) | BIT(OUTPUT), .has_operands = true},
    {"kinds", cli_kinds, "", "list the kinds",
     .details = "Needs no credentials. Includes the kinds of the log's XRDs, if there is a log.\n",
     .examples = "refold kinds -o wide\n", .formats = "table|wide|json|name", .flags = BIT(OUTPUT)},
    {"explain", cli_explain, "KIND [FIELD]", "show a kind's fields, and what changing each does",
     .details = "Needs no credentials. FIELD is a path under spec.forProvider.\n",
     .examples = "refold explain subnet\n"
                 "refold explain subnet cidrBlock\n"
                 "refold explain subnet -o json-schema\n",
     .formats = "text|json-schema", .flags = BIT(OUTPUT), .has_operands = true},
    {"crds", cli_crds, "[KIND...] [-f FILE|DIR|-]", "print Kubernetes CRDs for refold's kinds",
     .details =
         "Prints them all, or those of the KINDs and of the manifests' kinds. KIND may also\n"
         "be a category, such as managed or aws. Includes the kinds of the log's XRDs.\n",
     .examples = "refold crds | kubectl apply --server-side -f -\n"
                 "refold crds vpc subnet.ec2.aws.m.upbound.io\n"
                 "refold crds -R -f infra/ -o name\n",
     .formats = "yaml|json|name", .flags = BIT(FILENAME) | BIT(RECURSIVE) | BIT(OUTPUT),
     .has_operands = true},
    {"diff", cli_diff, "--from MOMENT [KIND [NAME...] | KIND/NAME...]",
     "show what changed between two moments",
     .details = "A MOMENT is RFC 3339, like '10m ago', or the PARTITION:OFFSET of an event.\n"
                "--to defaults to the present.\n",
     .examples = "refold diff --from '1h ago'\n"
                 "refold diff vpc core --from 3:17 --to 3:42 -o json\n",
     .formats = "text|wide|json", .flags = SELECTS | BIT(FROM) | BIT(TO) | BIT(OUTPUT),
     .has_operands = true},
    {"export", cli_export, "FILE.avro", "write the journal to an Avro file",
     .details = "Workers may keep running. Any command that only reads takes the file as --log.\n",
     .examples = "refold export backup.avro\n", .has_operands = true},
    {"import", cli_import, "FILE.avro", "make a new log from an export",
     .details = "Stop the old log's workers first. The new log needs no init. An import that was\n"
                "cut short is safe to repeat.\n",
     .examples = "refold import backup.avro --log kafka://broker:9092/prod\n",
     .flags = BIT(REPLICATION) | BIT(ACTOR), .has_operands = true},
    {"keys", cli_keys, "generate|rotate [FILE]", "make a key file, or add a new key to one",
     .details = "FILE defaults to --key-file, or else an embedded log's own. The old keys stay in\n"
                "the file, to open what they sealed.\n",
     .examples = "refold keys generate prod.keys\nrefold keys rotate prod.keys\n",
     .has_operands = true},
    {"replay", cli_replay, "", "fold the journal from its start, and print the digest",
     .details = "Needs no credentials, and uses no snapshot.\n",
     .examples = "refold replay -o json\nrefold replay --html incident.html\n",
     .formats = "text|json",
     .flags = BIT(HTML) | BIT(AT) | BIT(VERIFY) | BIT(OUTPUT) | BIT(TIMEOUT)},
    {"ui", cli_ui, "", "serve a live page of the log, and of what needs a person",
     .details = "Runs until SIGTERM, on 127.0.0.1:8181 unless --listen says otherwise. Only reads\n"
                "the log, and needs no credentials or keys. The page has no login.\n",
     .examples = "refold ui\n"
                 "refold ui --log kafka://broker:9092/prod --listen 127.0.0.1:9000\n",
     .flags = BIT(LISTEN)},
    {"worker", cli_worker, "", "carry out requests and repair drift",
     .details = "Runs until SIGTERM. Workers on one Kafka log share the work; on an embedded log\n"
                "one works and the others stand by. --timeout applies to --once.\n",
     .examples = "refold worker --log kafka://broker:9092/prod\n"
                 "refold worker --once\n",
     .formats = "text|json",
     .flags = BIT(LISTEN) | BIT(LOG_FORMAT) | BIT(ONCE) | BIT(SCHEMA_REGISTRY) | BIT(POLL) |
              BIT(OBSERVE_ONLY) | BIT(NAME) | BIT(TIMEOUT) | BIT(CHANGES_QUEUE)},
    {"bridge", cli_bridge, "", "connect a Kubernetes cluster to the log",
     .details = "Runs until SIGTERM. Sends the cluster's objects to the log, and writes their\n"
                "statuses back. A worker does the work. Without --kubeconfig it finds the cluster\n"
                "as kubectl does, or else uses the Pod's service account.\n",
     .examples = "refold bridge --log kafka://broker:9092/prod\n"
                 "refold bridge --kubeconfig prod.yaml -l team=shop\n",
     .formats = "text|json",
     .flags = BIT(SELECTOR) | BIT(TAKE_OVER_FROM) | BIT(LISTEN) | BIT(LOG_FORMAT) | BIT(TEAM) |
              BIT(ACTOR)},
    {"status", cli_status_command, "", "show the workers, their lag and what is stuck",
     .details = "Only reads the log, and makes no cloud call.\n",
     .examples = "refold status\n"
                 "refold status -o json\n",
     .formats = "table|json", .flags = BIT(OUTPUT)},
    {"doctor", cli_doctor, "", "check the log, the keys, the credentials and the clock",
     .details = "Also reads one object of each kind in use. It changes nothing. Run it with the\n"
                "settings and credentials of a worker. It exits with 1 if any check fails.\n",
     .examples = "refold doctor\n"
                 "refold doctor --log kafka://broker:9092/prod -o json\n",
     .formats = "text|json", .flags = BIT(OUTPUT) | BIT(TIMEOUT) | BIT(CHANGES_QUEUE)},
    {"pause", cli_pause, "[" CHOICE "]", "stop every cloud write, or those of some resources",
     .details = "Workers go on admitting requests. A call that has been sent still completes.\n"
                "A resource stays paused until it is resumed, even if it is applied again.\n",
     .examples = "refold pause\nrefold pause vpc core\n", .flags = CHOOSES | REQUESTS,
     .has_operands = true},
    {"resume", cli_resume, "[" CHOICE "]", "allow cloud writes again",
     .details = "Workers then carry out whatever was asked for during the pause. Resuming the\n"
                "whole log resumes no resource that was paused on its own.\n",
     .examples = "refold resume\nrefold resume vpc core\n", .flags = CHOOSES | REQUESTS,
     .has_operands = true},
    {"init", cli_init, "", "make a log",
     .details =
         "Run it once for a log on Kafka; an embedded log makes itself. It is safe to repeat.\n"
         "With --team it also makes that team's topic, on a new log or an existing one.\n",
     .examples = "refold init --log kafka://broker:9092/prod\n"
                 "refold init --log kafka://broker:9092/prod --team shop\n",
     .flags = BIT(PARTITIONS) | BIT(REPLICATION) | BIT(TEAM)},
    {"completion", cli_completion, "bash|zsh", "print a completion script for a shell",
     .examples = "source <(refold completion bash)\n", .has_operands = true},
    {"man", cli_man, "", "print the manual page, in roff", .examples = "refold man | man -l -\n"},
    {"version", cli_version, "", .summary = "show the version"},
    {"help", cli_help, "[COMMAND]", "show help for a command", .has_operands = true},
    {0},
};

"""The simulator of test/sim: many seeds, and deliberate bugs that it must catch."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
OPTIMISED = ROOT / "build" / "sim"
FULL = bool(os.environ.get("REFOLD_FULL"))
SEEDS = 50_000 if FULL else 5_000
BATCH = 2_500

# Each is the file, the text to replace, and what replaces it.
BUGS = {
    "no basis check": ("fold.c", "event->basis != resource->basis", "false"),
    "a timeout taken as failure": (
        "fold_write.c",
        "attempt->outcome = event->responded.outcome;",
        "attempt->outcome = event->responded.outcome == RF_UNKNOWN ? RF_REFUSED"
        " : event->responded.outcome;",
    ),
    "a conflict closes an intent with an unknown attempt": (
        "fold_write.c",
        "if (all_refused(intent))",
        "if (all_refused(intent) || event->responded.fault == RF_FAULT_CONFLICT)",
    ),
    "delete by the current spec": (
        "decide/delete.c",
        "return rf_intend(d, removal);",
        """d->wanted.region = object->identity.region;
        if (verb == RF_DELETE && d->kind->key)
            removal.identity = rf_identity_for(
                d, object->identity.account,
                rf_resolve(d->arena, d->view, d->resource, &d->spec).inputs);
        return rf_intend(d, removal);""",
    ),
    "no claim": ("decide.c", "RF_TRY(rf_lock_key(d, identity.key));", ";"),
    "no cascade check": (
        "cascade.c",
        "return (rf_cascade){s.obstacle, s.interruption};",
        "return (rf_cascade){0};",
    ),
    "remaking what vanished": ("decide.c", "RF_TRY(rf_hold_if_vanished(d));", ""),
    "a guard stripped first": ("decide.c", "RF_TRY(rf_wait_to_go_with_parent(d, object));", ""),
}
# The same, for the other checks of G9. Only --full tries them.
MORE_BUGS = {
    "an interruption goes unasked": (
        "cascade.c",
        "return (rf_cascade){s.obstacle, s.interruption};",
        "return (rf_cascade){s.obstacle, NULL};",
    ),
    "a prune needs no approval": ("approval.c", "!resource->side_effect ||", "true ||"),
    "a Composition's value counts as asked for": (
        "side_effects.c",
        "d->resource->side_effect ? side_effect_source(d) : NULL",
        "NULL",
    ),
    "a team consents to its own harm": ("admission/teams.c", "withhold_consent(request);", ";"),
    "a team's annotation approves": (
        "approval.c",
        "!rf_team_needs_review(state, resource->team)",
        "true",
    ),
    "a claim's protection isn't inherited": ("policy.c", "spec->protect |= above->protect;", ""),
}
# The same, for functions, revisions and Usages. All but the first are only for --full.
PLATFORM_BUGS = {
    "a fatal result taken as an answer": ("pipeline/run.c", "    if (fatal)\n", "    if (false)\n"),
    "an answer acted on before it is journalled": (
        "compose/answers.c",
        "*rf_compose_append(c, memory->event.type) = memory->event;",
        """if (memory->event.type == RF_ANSWERED && !c->parent.observed_count) {
            c->answer = rf_json_read(c->arena, memory->event.answered.answer);
            if (resource->answer && rf_get(c->answer, "resources"))
                return true;
        }
        *rf_compose_append(c, memory->event.type) = memory->event;""",
    ),
    "an edit overtakes a pin": ("compose/revisions.c", "awaits_settings(c))", "false)"),
    "a deletion doesn't wait for a Usage to go": ("decide/usage.c", "if (!link)", "if (true)"),
}
TRIED = BUGS | (MORE_BUGS | PLATFORM_BUGS if FULL else dict([*PLATFORM_BUGS.items()][:1]))
# What the failure must say, so that a bug isn't caught by chance, for another reason.
VERDICTS = {
    "no cascade check": "G9: the replacement of .* must follow",
    "remaking what vanished": "G9: .* is made again, empty",
    "a guard stripped first": "G9: the guard .* is stripped",
    "a fatal result taken as an answer": "G9: .* an answer that its function never gave",
    "an answer acted on before it is journalled": "G1: .* no answer in the journal",
    "an edit overtakes a pin": "G9: .* revision",
    "a deletion doesn't wait for a Usage to go": "G9: .* a Usage keeps",
}


def run(*command):
    return subprocess.run(list(map(str, command)), cwd=ROOT, capture_output=True, text=True)


def passes(program, first, last):
    result = run(program, first, last)
    assert result.returncode == 0, f"{result.stdout[-20_000:]}{result.stderr}"
    assert result.stdout.startswith(f"{last - first + 1} seeds, 0 failed")
    return result.stdout


@pytest.mark.parametrize("first", range(1, SEEDS, BATCH))
def test_seeds(first):
    passes(OPTIMISED, first, first + BATCH - 1)


def test_seeds_run_alike_under_the_sanitizers(build):
    assert passes(build / "sim", 1, 300) == passes(OPTIMISED, 1, 300)


def test_a_seed_does_not_depend_on_those_before_it():
    alone, together = (run(OPTIMISED, "--trace", first, 7).stdout for first in (7, 1))
    trace = alone[: alone.index("1 seeds")]
    assert "Intended" in trace
    assert trace in together


@pytest.mark.sampled(5)
@pytest.mark.parametrize("bug", TRIED)
def test_catches(bug, tmp_path):
    name, right, wrong = TRIED[bug]
    source = next((ROOT / "engine").rglob(name)).read_text()
    assert source.count(right) == 1, f"{name} has changed; put this bug in anew"
    altered = tmp_path / Path(name).name
    altered.write_text(source.replace(right, wrong))
    mutant = altered.with_suffix(".mutant")
    # The library is taken as it is, since other tests are using it.
    made = run("make", "--old-file=build/librefold.a", mutant)
    assert made.returncode == 0, made.stderr

    result = run(mutant, 10, 50_000, 10) if bug in PLATFORM_BUGS else run(mutant, 1, 50_000)
    failure = re.match(r"seed (\d+) failed: (G\d: .*)", result.stdout)
    assert result.returncode == 1 and failure, result.stdout + result.stderr
    assert re.match(VERDICTS.get(bug, "G9" if bug in MORE_BUGS else ""), failure[2])
    assert re.search(f"journal .*Applied(.|\n)*FAILED +{re.escape(failure[2])}", result.stdout)
    passes(OPTIMISED, int(failure[1]), int(failure[1]))
    print(failure[0])

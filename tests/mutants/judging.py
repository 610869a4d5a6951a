"""Which tests each mutant faces, and whether they noticed it."""

from collections import defaultdict
from subprocess import SubprocessError

from tests.mutants.drawing import SOURCES

# The other folders test what is not mutated, or reach it only through a server, which is not traced.
FOLDERS = ["systems", "views", "promises", "golden", "rules", "referee/webhooks", "ledger", "api/contract"]
# These check what is declared, such as a field's bounds, without running the lines that declare it.
DECLARATIONS = ("tests/golden/test_pins.py", "tests/golden/test_models.py", "tests/api/contract/")
NOTIFY, WEBHOOK_TESTS = "service/rollkeeper/referee/notify/", "tests/referee/webhooks/"

# Of processor time, as measured while tracing.
QUICK_SECONDS, SECONDS_A_MUTANT, RUNAWAY_SECONDS = 0.2, 60, 80
# No test gives up waiting sooner than this, so an earlier failure was not caused by load.
SHORTEST_WAIT_SECONDS = 2
PATIENCE_SECONDS = 900


def file_of(test):
    return test.partition("::")[0]


def measured(snapshot, folder):
    """Each test of the folder that passes without a mutant, with its cost and the lines that it runs."""
    known = snapshot.recall(folder)
    files = {
        file: digest for file, digest in snapshot.test_files.items() if file.startswith(f"tests/{folder}/")
    }
    if new := [file for file in files if files[file] not in known]:
        print(f"Finding the lines that each test in tests/{folder} runs.", flush=True)
        found = snapshot.run("measure", files=new, sources=SOURCES)
        known |= {files[f]: {test: found[test] for test in found if file_of(test) == f} for f in new}
        snapshot.note(folder, known)
    tests = {test: facts for digest in files.values() for test, facts in known[digest].items()}
    for test in tests:
        if not tests[test]["passed"]:
            print(f"Left out, since it does not pass without a mutant: {test}")
    return {test: facts for test, facts in tests.items() if facts["passed"]}


def _reaches(lines, mutant):
    """What runs on import faces the tests of its file, and a file of numbers faces those of its folder."""
    if not mutant.on_import:
        return mutant.line in lines.get(mutant.file, ())
    folder = mutant.file.removesuffix("numbers.py")
    return any(file.startswith(folder) for file in lines)


def batches_for(mutant, tests):
    """The tests that it faces, in batches of one file each, with the quickest first."""
    if not any(_reaches(facts["lines"], mutant) for facts in tests.values()):
        # It may be in a function that is called on import.
        mutant = mutant._replace(on_import=True)
    running = [test for test, facts in tests.items() if _reaches(facts["lines"], mutant)]
    chosen, spent = [], 0
    for test in sorted(running, key=lambda test: tests[test]["seconds"]):
        if spent < SECONDS_A_MUTANT:
            chosen.append(test)
            spent += tests[test]["seconds"]
    declared = [test for test in tests if mutant.on_import and test.startswith(DECLARATIONS)]
    served = [test for test in tests if mutant.file.startswith(NOTIFY) and test.startswith(WEBHOOK_TESTS)]
    quick = [test for test in chosen if tests[test]["seconds"] < QUICK_SECONDS]
    batches, taken = [], set()
    for stage in (quick, declared, chosen, served):
        by_file = defaultdict(list)
        for test in stage:
            if test not in taken:
                by_file[file_of(test)].append(test)
        batches += sorted(by_file.values(), key=lambda batch: sum(tests[test]["seconds"] for test in batch))
        taken.update(stage)
    return batches


def _first_failure(snapshot, batches):
    return snapshot.run("trial", PATIENCE_SECONDS, batches=batches, processor_seconds=RUNAWAY_SECONDS)


def _killer(snapshot, mutant, batches):
    """A slow failure may be a timeout. It counts only if the test then passes alone, and fails once more."""
    while batches:
        with snapshot.mutated(mutant):
            failure = _first_failure(snapshot, batches)
        if not failure:
            break
        test = failure["test"]
        if failure["seconds"] < SHORTEST_WAIT_SECONDS and not test.startswith(WEBHOOK_TESTS):
            return test
        if not _first_failure(snapshot, [[test]]):
            with snapshot.mutated(mutant):
                if _first_failure(snapshot, [[test]]):
                    return test
        batch, *later = batches[next(at for at, batch in enumerate(batches) if test in batch) :]
        batches = list(filter(None, [batch[batch.index(test) + 1 :], *later]))
    return None


def is_killed(snapshot, mutant, tests):
    verdict, digests = (
        snapshot.recall(mutant.name) or {"killed by": None, "survived": []},
        snapshot.test_files,
    )
    if verdict["killed by"] in tests and verdict["digest"] == digests[file_of(verdict["killed by"])]:
        return True
    batches = [b for b in batches_for(mutant, tests) if digests[file_of(b[0])] not in verdict["survived"]]
    try:
        killer = _killer(snapshot, mutant, batches)
    except SubprocessError:
        print(f"No verdict on {mutant.file}:{mutant.line}, which counts as a survivor.")
        return False
    if killer:
        verdict |= {"killed by": killer, "digest": digests[file_of(killer)]}
    else:
        verdict["survived"] += {digests[file_of(batch[0])] for batch in batches}
    snapshot.note(mutant.name, verdict)
    return bool(killer)

"""A few of each scenario. `python -m benchmarks.faults` runs many."""

import pytest

from tests.faults import scenarios
from tests.faults.rig import JOBS, rigged


@pytest.fixture
def rig(request, tmp_path, postgres):
    with rigged(tmp_path, request.node.name, postgres) as ready:
        yield ready


@pytest.mark.parametrize("job", JOBS)
def test_kill_9_at_a_random_moment(rig, job):
    for database in ("sqlite", "postgres"):
        scenarios.killed(rig, job, database)


@pytest.mark.parametrize("by_worker", [False, True])
def test_postgres_restarts_mid_run(rig, by_worker):
    scenarios.restarted_postgres(rig, "write", by_worker=by_worker)


def test_a_full_disk(rig):
    for _ in range(3):
        scenarios.full_disk(rig, "write")
    assert rig.tally["faults"]


def test_a_read_only_store(rig):
    for database in ("sqlite", "postgres"):
        scenarios.read_only(rig, "read", database)


def test_a_damaged_store(rig):
    for damage in scenarios.DAMAGES:
        scenarios.damaged(rig, "review", damage)
    assert rig.tally["refusals"]


def test_a_provider_that_fails_in_each_way(rig):
    for way in scenarios.BAD_REPLIES:
        scenarios.failing_provider(rig, "review", way)
    assert rig.tally["faults"]


def test_twenty_clients_correct_one_document_during_its_re_reads(rig):
    scenarios.crowd(rig, "sqlite")


def test_several_clients_open_an_empty_database_at_once(rig):
    scenarios.first_use(rig)


def test_a_busy_worker_is_not_taken_for_dead(rig):
    scenarios.busy_worker(rig)

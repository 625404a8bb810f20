"""Jobs on Dask distributed, which places them and retries those of a lost worker."""

import contextlib
import dataclasses
import logging
import uuid
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError

from distributed import Client, Future, KilledWorker, LocalCluster, as_completed, get_worker

from oriel._arguments import log
from oriel.batch.job import Job, Outcome, remove_tries, run_job
from oriel.errors import UnavailableError

# A terminal sends it to the workers too, which the batch must stop in order.
IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"


@contextlib.contextmanager
def local_cluster(workers: int, host: str) -> Iterator[Client]:
    """Every port is on `host`. Dask's status pages would otherwise choose their own."""
    any_port = f"[{host}]:0" if ":" in host else f"{host}:0"
    try:
        cluster = LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            host=host,
            dashboard_address=any_port,
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,  # A worker has no data to spill, and one large photo may need it all.
            preload=[IGNORE_CTRL_C],
            silence_logs=logging.ERROR,
        )
    except (OSError, RuntimeError) as error:
        raise UnavailableError(f"{host}: no cluster can start there ({error}); check --host") from None
    with cluster, Client(cluster) as client:
        log.info("the scheduler is at %s", cluster.scheduler_address)
        yield client


def remote_cluster(address: str) -> Client:
    try:
        client = Client(address)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"{address}: no Dask scheduler answers ({error}); check --scheduler") from None
    if not client.nthreads():
        log.info("%s has no workers yet; waiting for one", address)
    return client


def run_on_worker(job: Job, run: str) -> Outcome:
    return dataclasses.replace(run_job(job, run), worker=str(get_worker().address))


def outcome_of(future: Future[Outcome]) -> Outcome:
    try:
        return future.result()
    except KilledWorker as error:
        tries = error.allowed_failures + 1
        return Outcome("failed", f"its worker died {tries} times; it may need more memory than a worker has")
    except CancelledError:
        return Outcome("not run", "the scheduler was lost")
    except Exception as error:  # Whatever a worker raised, such as that it lacks Oriel.
        return Outcome("failed", f"{type(error).__name__}: {error}")


def run_jobs(client: Client, jobs: list[Job]) -> Generator[tuple[Job, Outcome]]:
    """In the order that they end. Closing it stops those that have not."""
    run = uuid.uuid4().hex
    futures = client.map(run_on_worker, jobs, run=run, key=[f"oriel-{run}-{i}" for i in range(len(jobs))])
    waiting = dict(zip(futures, jobs, strict=True))
    try:
        for future in as_completed(futures):
            outcome, job = outcome_of(future), waiting.pop(future)
            future.release()  # Or Dask would work it out again if its worker were lost.
            remove_tries(job)
            yield job, outcome
    finally:
        with contextlib.suppress(Exception):  # The scheduler may be gone.
            client.cancel(list(waiting))
        for job in waiting.values():
            remove_tries(job)

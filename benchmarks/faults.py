"""Kill the bot while it works and fail its calls, then count what went wrong.

    python -m benchmarks.faults                SQLite, one worker polling
    .ci/postgres python -m benchmarks.faults   that, then PostgreSQL with two workers on a webhook

The dialog numbers each message from its stored state, so an update that is lost, applied twice or
taken out of order changes what the farmer reads.
"""

import argparse
import asyncio
import itertools
import os
import random
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tests.standins import process
from tests.standins.phone import Phone
from tests.standins.telegram import BAD_GATEWAY, CUT, Telegram, too_many_requests

FAULTS = (BAD_GATEWAY, too_many_requests(1), CUT)
PATIENCE = 120


def audit(phones: list[Phone], each: int) -> Counter[str]:
    """Message n of a chat says "n", so its reply must be "n: n"."""
    found = Counter({"lost": 0, "applied twice": 0, "out of order": 0, "repeated sends": 0})
    for phone in phones:
        replies = [tuple(map(int, shown.text.split(": "))) for shown in phone.feed]
        said = [message for _, message in replies]
        last_count = max((count for count, _ in replies), default=0)
        found["lost"] += each - len(set(said))
        found["applied twice"] += max(len(set(replies)), last_count) - len(set(said))
        found["out of order"] += sum(later < sooner for sooner, later in itertools.pairwise(said))
        found["repeated sends"] += len(replies) - len(set(replies))
    return found


async def trial(url: str, workers: int, options: argparse.Namespace, log: Path) -> bool:
    chance, each, injected = random.Random(options.seed), options.updates // options.chats, []

    def chaos() -> object:
        if chance.random() >= options.failing:
            return None
        injected.append(chance.choice(FAULTS))
        return injected[-1]

    async with Telegram(latency=0.02) as telegram:
        telegram.chaos = chaos
        settings = [process.environment(telegram, url)]
        if workers > 1:
            addresses = [process.free_address() for _ in range(workers)]
            telegram.balancer = [f"http://{address}/" for address in addresses]
            settings = [
                process.environment(telegram, url, webhook_url=telegram.balancer[0], listen=address)
                for address in addresses
            ]
        phones = [telegram.phone() for _ in range(options.chats)]
        script, said = chance.sample(phones * each, len(phones) * each), Counter[Phone]()
        bots, started = [], time.monotonic()

        def starts() -> int:
            return len(telegram.called("setWebhook") + telegram.called("deleteWebhook"))

        def answered() -> bool:
            return all(p.feed and p.feed[-1].text.endswith(f" {each}") for p in phones)

        try:
            bots += [await process.spawn(process.COUNTING_SERVE, one, log) for one in settings]
            ready = workers
            for wave in range(options.kills):
                await telegram.until(lambda ready=ready: starts() >= ready, seconds=PATIENCE)
                for phone in script[wave :: options.kills]:
                    said[phone] += 1
                    phone.say(str(said[phone]))
                await asyncio.sleep(chance.uniform(0, 0.4))
                victim = chance.randrange(workers)
                await process.kill(bots[victim])
                ready = starts() + 1
                bots[victim] = await process.spawn(process.COUNTING_SERVE, settings[victim], log)
            last_kill = time.monotonic()
            with suppress(TimeoutError):
                await telegram.until(answered, seconds=PATIENCE)
            finished = time.monotonic()
            await asyncio.sleep(6)  # a dead worker's leases run out, and may bring repeats
        finally:
            for bot in bots:
                await process.kill(bot)
    found = audit(phones, each)
    print(f"{url.partition(':')[0]}, {workers} worker(s): {dict(found)}")
    print(
        f"  {len(injected)} of {len(telegram.calls)} calls failed, {injected.count(CUT)} of them"
        f" after taking effect; {finished - started:.0f} s in all,"
        f" {finished - last_kill:.1f} s after the last kill"
    )
    return not (found["lost"] or found["applied twice"] or found["out of order"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in {"updates": 2000, "chats": 200, "kills": 20, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--failing", type=float, default=0.05, help="share of calls that fail")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        passed = asyncio.run(trial(f"sqlite:///{folder}/faults.sqlite3", 1, options, log))
        if server := os.environ.get("FIELDCASE_TEST_POSTGRES"):
            with process.fresh_postgres(server) as url:
                passed &= asyncio.run(trial(url, 2, options, log))
        crashed = "Stopped by a fault" in log.read_text()
        if crashed or not passed:
            print(log.read_text()[-5000:])
    return int(crashed or not passed)


if __name__ == "__main__":
    raise SystemExit(main())

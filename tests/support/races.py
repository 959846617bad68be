"""Forces two requests to interleave."""

import asyncio


def pause_after(monkeypatch, owner, name):
    """The first call stops once it has its result. Gives the events for reaching and going on."""
    original, reached, go_on = getattr(owner, name), asyncio.Event(), asyncio.Event()

    async def pausing(*arguments, **options):
        result = await original(*arguments, **options)
        if not reached.is_set():
            reached.set()
            await go_on.wait()
        return result

    monkeypatch.setattr(owner, name, pausing)
    return reached, go_on


async def overlap(first, second, reached, go_on):
    """Starts `second` while `first` is paused, and gives it time to overtake if it can."""
    tasks = [asyncio.create_task(first)]
    await asyncio.wait_for(reached.wait(), 20)
    tasks.append(asyncio.create_task(second))
    await asyncio.wait(tasks, timeout=0.3)
    go_on.set()
    return await asyncio.gather(*tasks)

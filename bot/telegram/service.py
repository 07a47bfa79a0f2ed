"""Starting the bot, and stopping it cleanly."""

import asyncio
import gc
import logging
import signal
from contextlib import aclosing
from functools import partial

import sqlalchemy as sa
from telegram import error

from bot.settings import Settings
from bot.telegram.api import WANTED_UPDATES, Api, describe, persist
from bot.telegram.dispatcher import Dialog
from bot.telegram.intake import Intake
from bot.telegram.logs import start_logging
from bot.telegram.transactions import Transactions
from bot.telegram.web import Site, webhook_secret
from bot.telegram.worker import Worker
from engine import InputError

log = logging.getLogger(__name__)
_DRAIN_SECONDS = 6  # Docker waits ten before it kills


def run(settings: Settings, database: sa.Engine, dialog: Dialog) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    start_logging([settings.token, settings.webhook_secret, settings.weather_key])
    gc.freeze()  # or each full collection would pause every chat to walk the libraries and packs
    try:
        asyncio.run(_serve_until_signal(settings, database, dialog))
    except error.TelegramError as refusal:
        raise InputError(
            f"Telegram refused the token ({describe(refusal)}):"
            " set FIELDCASE_TOKEN to the one from @BotFather."
        ) from None
    except InputError:
        raise
    except Exception:  # Python's own report would print the message, which may quote a farmer
        log.exception("Stopped by a fault. Nothing that was stored is lost.")
        raise SystemExit(1) from None


async def _serve_until_signal(settings: Settings, database: sa.Engine, dialog: Dialog) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.set))
    await serve_until(stop, settings, database, dialog)
    log.info("Stopped.")


async def serve_until(
    stop: asyncio.Event, settings: Settings, database: sa.Engine, dialog: Dialog
) -> None:
    api, transactions = Api(settings.token, settings.telegram_url), Transactions(database)
    worker = Worker(dialog, settings, api, transactions)
    site = Site(settings, lambda: {"database": transactions.healthy, "telegram": api.reachable})
    async with aclosing(transactions), api.connections(), site.serving():
        receiving = asyncio.create_task(_receive(settings, api, transactions, worker, site, dialog))
        working = asyncio.create_task(worker.run())
        stopping = asyncio.create_task(stop.wait())
        try:
            await asyncio.wait([receiving, working, stopping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            site.intake = None
            receiving.cancel()
            stopping.cancel()
            worker.stop(within=_DRAIN_SECONDS if stop.is_set() else 0)
            outcomes = await asyncio.gather(receiving, working, return_exceptions=True)
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome


async def _receive(
    settings: Settings,
    api: Api,
    transactions: Transactions,
    worker: Worker,
    site: Site,
    dialog: Dialog,
) -> None:
    await persist(api.get_me)
    site.intake = intake = Intake(api, transactions, settings.adviser_chat, worker.wake)
    introducing = asyncio.create_task(_introduce(api, dialog, settings.adviser_chat))
    try:
        await _choose_delivery(settings, api)
        log.info("@%s is %s.", api.username, "on a webhook" if settings.webhook_url else "polling")
        await (asyncio.Event().wait() if settings.webhook_url else intake.poll())
    finally:
        introducing.cancel()
        await intake.finish()


async def _choose_delivery(settings: Settings, api: Api) -> None:
    if not settings.webhook_url:
        await persist(api.delete_webhook)
        return
    hook = partial(api.set_webhook, settings.webhook_url, allowed_updates=WANTED_UPDATES)
    try:
        await persist(partial(hook, secret_token=webhook_secret(settings)))
    except error.BadRequest as refusal:
        reason = refusal.message.splitlines()[0]
        raise InputError(
            f"Telegram refused FIELDCASE_WEBHOOK_URL ({reason}): give a public HTTPS address."
        ) from None


async def _introduce(api: Api, dialog: Dialog, adviser_chat: int | None) -> None:
    """Sets the command menus and checks the advisers' group. Farmers are served meanwhile."""
    for language, commands in dialog.commands().items():
        try:
            await persist(partial(api.set_my_commands, commands, language_code=language or None))
        except error.TelegramError as refusal:
            log.warning("Telegram refused the menu %r: %s.", language, describe(refusal))
    if adviser_chat is not None:
        try:
            await persist(partial(api.call, "getChat", chat_id=adviser_chat))
        except error.ChatMigrated:
            pass  # the courier follows it
        except error.TelegramError as refusal:
            log.error(
                "Cases cannot reach the advisers (%s): add the bot to their group, check"
                " FIELDCASE_ADVISER_CHAT, then send /queue there.",
                describe(refusal),
            )

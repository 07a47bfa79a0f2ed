"""The baseline: a stock python-telegram-bot bot that makes our calls, and does nothing else."""

import itertools
import os
import sys
from typing import Any

from telegram import InlineKeyboardButton, InlineKeyboardMarkup, Update
from telegram.ext import Application, CallbackQueryHandler, CommandHandler

KEYBOARD = InlineKeyboardMarkup(
    [[InlineKeyboardButton(label, callback_data="x")] for label in ("Rice", "No", "Don't know")]
)
numbers = itertools.count()


async def start(update: Update, _: Any) -> None:
    await update.message.reply_html("What do you need help with?", reply_markup=KEYBOARD)


async def tap(update: Update, _: Any) -> None:
    await update.callback_query.answer()
    await update.callback_query.edit_message_text(f"Question {next(numbers)}", "HTML", KEYBOARD)


if __name__ == "__main__":
    builder = Application.builder().token(os.environ["FIELDCASE_TOKEN"])
    builder.base_url(os.environ["FIELDCASE_TELEGRAM_URL"] + "/bot").pool_timeout(60)
    application = builder.concurrent_updates(int(sys.argv[1])).build()
    application.add_handlers([CommandHandler("start", start), CallbackQueryHandler(tap)])
    application.run_polling()

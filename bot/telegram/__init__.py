"""The Telegram channel.

    polling or web → intake → inbox → dispatcher (the dialog) → outbox → courier → Telegram

`worker` drives the dispatcher and the courier, a transaction a round. `service` runs the whole.
"""

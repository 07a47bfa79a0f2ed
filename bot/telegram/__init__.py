"""The Telegram channel.

    polling or web → intake → inbox → desk (the dialog) → outbox → courier → Telegram

`worker` drives the desk and the courier, one transaction a round. `service` starts and stops them.
"""

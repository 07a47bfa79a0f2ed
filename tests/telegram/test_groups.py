"""Groups: who is heard, and who is answered."""

import pytest

from bot.messages import Reply, Text
from tests.standins.dialog import Counting

GROUP, SUPERGROUP = -50, -1_001_234_567_890


def parent(shown):
    return shown.message["reply_to_message"]["message_id"]


async def test_only_what_is_addressed_to_the_bot_is_heard(telegram, start_bot):
    await start_bot(dialog := Counting())
    ani = telegram.phone(chat=GROUP)
    ours = await ani.ask("/start@fieldcase_bot")
    chatter = ani.say("lunch?")
    ani.send(text="yes please", reply_to_message=chatter)
    ani.send(text="in a topic", reply_to_message=ours.message | {"forum_topic_created": {}})
    ani.say("/start@other_bot")
    ani.say("ask @fieldcase_bot_fans")
    ani.sticker()
    ani.say("yes", reply_to=ours)
    ani.say("@Fieldcase_bot, my fish gasp")
    await ani.ask("/help", containing="/help")
    assert [event.body for event in dialog.events] == [
        Text("/start"),
        Text("yes", quoted="1: /start"),
        Text("my fish gasp"),
        Text("/help"),
    ]


async def test_members_have_their_own_states_and_messages(telegram, start_bot):
    await start_bot(Counting())
    ani, budi = telegram.phone(chat=GROUP), telegram.phone(chat=GROUP)
    asked = ani.say("/start")
    question = await ani.next()
    assert parent(question) == asked["message_id"]
    meddling = await budi.press("Again", on=question, containing="again")
    assert (meddling.text, meddling.edited) == ("1: again", False)
    own = await ani.press("Again", on=question, containing="2: again")
    assert own.id == question.id


async def test_any_adviser_may_act_on_a_message(telegram, start_bot):
    await start_bot(Counting(), adviser_chat=GROUP, advisers="1,2")
    queue = await telegram.phone(1, chat=GROUP).ask("/queue")
    assert (await telegram.phone(2, chat=GROUP).press("Again")).id == queue.id


@pytest.mark.parametrize("announced", [True, False])
async def test_a_group_that_becomes_a_supergroup_carries_on(telegram, start_bot, announced):
    dialog = Counting(refer=lambda *_: [Reply("a case", chat=GROUP)])
    bot = await start_bot(dialog, adviser_chat=GROUP, advisers="1")
    await telegram.phone(1, chat=GROUP).ask("/start")
    telegram.moved[GROUP] = SUPERGROUP
    adviser = telegram.phone(1, chat=SUPERGROUP)
    if announced:
        adviser.send(migrate_from_chat_id=GROUP)
    telegram.phone().say("/refer")
    await adviser.next("a case")
    await bot.stop()

    await start_bot(dialog, adviser_chat=GROUP, advisers="1")
    assert (await adviser.ask("/queue")).text == "2: /queue"
    assert dialog.events[-1].chat == GROUP


async def test_the_adviser_setting_may_be_changed_to_the_new_id(telegram, start_bot):
    await start_bot(dialog := Counting(), adviser_chat=SUPERGROUP, advisers="1")
    telegram.phone(1, chat=GROUP).send(migrate_to_chat_id=SUPERGROUP)
    await telegram.phone(1, chat=SUPERGROUP).ask("/queue")
    assert dialog.events[-1].chat == SUPERGROUP

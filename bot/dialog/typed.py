"""Answers a typed message."""

import re

from bot.dialog import commands, digits, moves, reading, referral, topics
from bot.dialog.actions import Action, Back, Menu, Recall, Refer, Show, Village
from bot.dialog.context import Context
from bot.dialog.effects import Unanswered
from bot.dialog.screen import Screen
from bot.language import Reading
from bot.messages import Text
from bot.weather import Place

LONGEST = 4096  # Telegram's own limit
STALE_AFTER = 6 * 3600
WISHES: dict[str | None, Action] = {
    "back": Back(),
    "why": Show("why"),
    "cancel": Menu(),
    "adviser": Refer(),
}


def hear(context: Context, message: Text) -> Screen:
    words = message.text.strip()
    if len(words) > LONGEST:
        context.remark("general.too_long", limit=LONGEST)
    elif message.edited and (context.state.visit or words.startswith("/")):
        # It may be about an earlier question, so it must not answer this one.
        context.remark("general.edited")
    elif words.startswith("/"):
        name, _, rest = words[1:].partition(" ")
        if command := commands.COMMANDS.get(name.lower()):
            return command(context)
        return understand(context, rest if name == "ask" else words[1:])
    elif meant := digits.meaning(context, words, message.numbered):
        return meant if isinstance(meant, Screen) else moves.perform(context, meant)
    else:
        return understand(context, words)
    return topics.current(context)


def understand(context: Context, words: str) -> Screen:
    prompt, visit = context.state.prompt, context.state.visit
    if (place := Place.typed(words)) and (prompt.wants == "place" or words.count(".") == 2):
        return moves.locate(context, place)
    topic = (prompt.topic or visit.topic) if visit else None
    read = context.library.reader.read(words, topic, prompt.feature or None)
    _follow_language(context, read)
    if action := _chosen(context, words, read):
        return moves.perform(context, action)
    if read.wish in ("greeting", "thanks", "help"):
        return commands.chat(context, read.wish)
    if prompt.wants == "note" and words:
        referral.note(context, words)
        return referral.offer(context)
    if visit and topic and _continues(context, words, read):
        if prompt.wants == "place":
            context.step(Village(read.place or words[:100]))
        elif not reading.take(context, read, words, topic):
            context.remark("questions.not_understood")
        return topics.current(context)
    return _first_message(context, words)


def caption(context: Context, words: str) -> None:
    """A photo's words may start or add to a consultation, but never press a button."""
    visit, reader = context.state.visit, context.library.reader
    read = reader.read(words)
    _follow_language(context, read)
    if read.topic and not (visit and context.busy and visit.topic == read.topic):
        context.begin(read.topic)
    elif read.outside and not context.busy:
        context.end()
    if (visit := context.state.visit) and not read.outside:
        reading.take(context, reader.read(words, visit.topic), words)
    referral.note(context, words)


def _follow_language(context: Context, read: Reading) -> None:
    if read.language and read.language in context.voices and not context.state.language_chosen:
        context.state.language = read.language


def _chosen(context: Context, words: str, read: Reading) -> Action | None:
    """The button that the words stand for."""
    prompt = context.state.prompt
    labels = [choice.label for choice in prompt.choices]
    index = context.library.reader.choose(words, labels)
    # "10 to 19" is one typo away from "10 to 14", and means something else.
    if index is not None and re.findall(r"\d+", words) in ([], re.findall(r"\d+", labels[index])):
        return prompt.choices[index].action
    if read.answers:
        return None
    first = prompt.choices[0].action if prompt.choices else None
    yes_or_no = first == Refer(agreed=True) or (
        isinstance(first, Recall) and first.verdict == "worked"
    )
    if yes_or_no and read.wish in ("yes", "no"):
        return prompt.choices[read.wish == "no"].action
    return WISHES.get(read.wish)


def _continues(context: Context, words: str, read: Reading) -> bool:
    """Whether the words belong to the consultation at hand rather than to a new one."""
    state = context.state
    assert state.visit
    if state.prompt.wants == "place":
        return read.topic in (None, state.visit.topic)
    if read.outside or read.topic not in (None, state.visit.topic, state.prompt.topic):
        return False
    if context.busy and context.now - state.last_seen < STALE_AFTER:
        return True
    if context.library.reader.read(words).topic:
        return False
    return context.busy or bool(read.answers or read.outcomes or read.doubts)


def _first_message(context: Context, words: str) -> Screen:
    read = context.library.reader.read(words)
    if read.topic and read.topic in context.library.topics:
        context.begin(read.topic)
        reading.take(context, read, words)
        return topics.current(context)
    if not context.busy:
        context.end()
    if any(map(str.isalpha, words)) and not read.wish:
        referral.note(context, words)
        if read.topics and not context.busy:
            return topics.menu(context, read.topics, words[: referral.NOTE_LENGTH])
        context.effects.append(Unanswered(words[: referral.NOTE_LENGTH]))
    context.remark(
        "general.outside" if read.outside else "general.not_understood",
        topics=context.library.topics,
        advisers=context.has_advisers,
    )
    return topics.current(context)

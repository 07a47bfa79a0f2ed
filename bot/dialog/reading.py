"""Turns what was understood from a message into a consultation's steps."""

from bot.dialog import referral
from bot.dialog.actions import Answer, Like, Named, Step, Village
from bot.dialog.context import Context
from bot.language import Reading


def take(context: Context, reading: Reading, words: str, topic: str = "") -> bool:
    """Adds the reading to the consultation under way, and tells whether it held anything."""
    visit = context.state.visit
    assert visit
    topic = topic or visit.topic
    spec = context.library.spec(visit.topic)
    asked = context.state.prompt.feature
    steps: list[Step] = [
        Answer(topic, feature, value, volunteered=feature != asked)
        for feature, value in reading.answers.items()
    ]
    if reading.place:
        steps.append(Village(reading.place))
    if named := [outcome for outcome in reading.outcomes if outcome in spec.outcomes]:
        if spec.kind == "food":
            steps.append(Like(named[0]))
        elif spec.kind == "diagnosis":
            steps += [*_for_treatment(context, named[0], words), Named(tuple(named))]
    for doubt in reading.doubts[:3]:
        context.remark("questions.doubt", topic=topic, doubt=doubt)
    if steps and spec.kind == "diagnosis":
        referral.note(context, words)
    context.step(*steps)
    return bool(steps or reading.doubts)


def _for_treatment(context: Context, outcome: str, words: str) -> list[Answer]:
    """Counts and stages said along with a pest's name, so that they are not asked again."""
    assert context.state.visit
    topic = context.state.visit.topic
    if not (then := context.library.spec(topic).outcomes[outcome].then):
        return []
    topic = f"{topic}/{then.pack}"
    answers = context.library.reader.read(words, topic).answers
    return [
        Answer(topic, key, value, volunteered=True)
        for key, value in answers.items()
        if key not in then.answers
    ]

"""A message of digits alone, which may be an option's number or the answer itself."""

from bot.dialog.actions import Action, Answer, Show
from bot.dialog.context import Context
from bot.dialog.screen import Screen, grid
from bot.dialog.state import Choice


def meaning(context: Context, words: str, numbered: bool) -> Action | Screen | None:
    """What to do, a screen that asks which was meant, or None if it is no option's number."""
    prompt, digits = context.state.prompt, words.rstrip(".)")
    if not (digits.isdecimal() and len(digits) < 3 and 1 <= int(digits) <= len(prompt.choices)):
        return None
    option = prompt.choices[int(digits) - 1]
    literal, usual = _as_answer(context, int(digits))
    if literal is None or literal == option or (numbered and not usual):
        return option.action
    if usual and not numbered:
        return literal.action
    choices = [option, literal, context.button("back", Show())]
    text = context.voice.say("questions.which_number", typed=digits)
    return Screen(text, grid(choices, across=1), topic=prompt.topic)


def _as_answer(context: Context, number: int) -> tuple[Choice | None, bool]:
    """The number as an answer to the open question, if it can be one, and whether it is usual."""
    prompt = context.state.prompt
    if not prompt.feature:
        return None, False
    feature = context.library.spec(prompt.topic).features[prompt.feature]
    if not feature.numeric:
        return next((each for each in prompt.choices if each.label == str(number)), None), True
    if feature.possible and not feature.possible[0] <= number <= feature.possible[1]:
        return None, False
    ends = [end for band in feature.bands for end in band.span] or [number]
    answer = Answer(prompt.topic, prompt.feature, float(number))
    label = context.voice.sign(answer.topic, answer.feature, answer.value)
    return Choice(label, answer), min(ends) <= number <= max(ends)

"""Buttons, pressed straight on the referee."""

from companion.referee.inputs import Answer, Change


def press(table, *commands):
    for command in commands:
        table.give(command)
        table.wait(0.25)
    return table.referee.view


def answer(table, label):
    prompt = table.referee.view.prompt
    return press(table, Answer(prompt.key, [choice.label for choice in prompt.choices].index(label)))


def change(table, text, *moves):
    made = next(move for move in table.referee.view.moves if move.text == text)
    return [move.text for move in press(table, Change(made.entry, made.place, moves)).moves]

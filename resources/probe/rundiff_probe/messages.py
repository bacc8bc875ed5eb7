"""Messages for the journal: an id and arguments, by which Rundiff translates them, and the English text."""

from __future__ import annotations

import re


class Message:
    """Mirrors Message of core/base/message.h."""

    def __init__(self, text: str, message_id: str = "", arguments: tuple[Message, ...] = ()) -> None:
        self.text = text
        self.id = message_id
        self.arguments = arguments

    def arg(self, *values: object) -> Message:
        """Fills %1 to %9 in one pass, so that a % inside a value is kept."""
        arguments = tuple(value if isinstance(value, Message) else Message(str(value)) for value in values)
        return Message(
            re.sub(r"%([1-9])", lambda match: arguments[int(match[1]) - 1].text, self.text), self.id, arguments
        )


def define_message(message_id: str, text: str) -> Message:
    """Both arguments must be literals, since the translation files are extracted from the source."""
    return Message(text, message_id)

"""Records the changes in a group of texts, and bounds how many are stored."""

from __future__ import annotations

import re

from .. import native

# The text of a slot that no longer has a value.
UNKNOWN = ""
# The text of a slot, or the size of an axis, that changes too often to be recorded.
VARYING = "?"

# A value varies once it has changed this often, with at most _MAX_STREAK_GAP steps between two changes.
_MAX_STREAK_LENGTH = 4
_MAX_STREAK_GAP = 2
# After this many changes of a shape, an axis that changes becomes VARYING.
_MAX_SHAPE_CHANGE_COUNT = 8
_MAX_CHANGE_COUNT = 64
_MAX_SLOT_COUNT = 256
_AXIS_SIZE = re.compile(r"(?<=[\[ ])(?:\d+|\?)(?=[,\]])")


class _SlotHistory:
    __slots__ = "change_count", "change_step", "site", "streak_length", "text"

    def __init__(self, site: int, text: str) -> None:
        self.site = site
        self.text = text
        self.change_count = self.change_step = self.streak_length = 0


class TextTable:
    """The texts of one module and role. They are recorded when a pass ends, and its phase is known."""

    __slots__ = "_histories", "_module", "_recorded_texts", "_role", "_varying_slots", "texts"

    def __init__(self, module: native.ModuleHandle, role: int) -> None:
        # By slot. Replace the dictionary to change it.
        self.texts: dict[str, str] = {}
        self._module = module
        self._role = role
        # Both by phase.
        self._recorded_texts: dict[int, dict[str, str]] = {}
        self._histories: dict[int, dict[str, _SlotHistory]] = {}
        self._varying_slots: set[str] = set()

    def record_changes(self, phase: int, step: int) -> None:
        texts = self.texts
        if self._recorded_texts.get(phase) is texts:
            return
        self._recorded_texts[phase] = texts
        histories = self._histories.setdefault(phase, {})
        missing_text = "None" if self._role == native.TensorRole.ARGUMENT else UNKNOWN
        for slot, text in {**dict.fromkeys(histories, missing_text), **texts}.items():
            history = histories.get(slot)
            if history is None:
                if len(histories) < _MAX_SLOT_COUNT:
                    site = native.register_site(phase, self._role, self._module, slot, False)
                    history = histories[slot] = _SlotHistory(site, VARYING if slot in self._varying_slots else text)
                    native.record_text(site, history.text)
            elif history.text not in (text, VARYING):
                limited_text = self._limit_changes(slot, history, text, step)
                if limited_text != history.text:
                    history.text = limited_text
                    history.change_count += 1
                    native.record_text(history.site, limited_text)

    def _limit_changes(self, slot: str, history: _SlotHistory, text: str, step: int) -> str:
        is_argument = self._role == native.TensorRole.ARGUMENT
        if history.change_count >= _MAX_CHANGE_COUNT or slot in self._varying_slots:
            return VARYING
        if is_argument and "[" in text + history.text:
            return _merge_shapes(history.text, text) if history.change_count >= _MAX_SHAPE_CHANGE_COUNT else text
        history.streak_length = history.streak_length + 1 if step - history.change_step <= _MAX_STREAK_GAP else 1
        history.change_step = step
        if history.streak_length < _MAX_STREAK_LENGTH:
            return text
        self._varying_slots.add(slot)
        return VARYING


def _merge_shapes(previous_text: str, text: str) -> str:
    if _AXIS_SIZE.sub("", previous_text) != _AXIS_SIZE.sub("", text):
        return text
    previous_sizes = iter(_AXIS_SIZE.findall(previous_text))
    return _AXIS_SIZE.sub(lambda size: size.group() if size.group() == next(previous_sizes) else VARYING, text)

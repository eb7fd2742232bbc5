"""The reviewer that needs no key: a tuned encoder, and a small head that marks words that do not fit."""

from blindread.seats.builtin.seat import BuiltinSeat

__all__ = ["BuiltinSeat"]

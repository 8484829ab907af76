"""Built-in data sets, which need no download."""

from .benchmark_suite import suite
from .examples import pets, pets_test, weather
from .generators import balance_scale, led, monks, parity, skewed, tic_tac_toe, waveform

__all__ = [
    "balance_scale",
    "led",
    "monks",
    "parity",
    "pets",
    "pets_test",
    "skewed",
    "suite",
    "tic_tac_toe",
    "waveform",
    "weather",
]

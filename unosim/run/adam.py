"""Adam, in steps that every processor rounds alike."""

import numpy as np
from numpy.typing import NDArray

DECAY, SQUARES_DECAY = 0.9, 0.99
TINY = 1e-10  # keeps the averages from subnormal numbers, which are slow


class Adam:
    """It climbs the gradient. `epsilon` is in the gradient's units."""

    def __init__(self, weights: NDArray[np.int32], epsilon: float) -> None:
        self.weights, self._epsilon = weights.astype(np.float32), epsilon
        self._mean, self._square = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self._mean_mass = self._square_mass = 0.0

    def step(self, gradient: NDArray[np.int32], rate: float) -> None:
        slope = gradient.astype(np.float32)
        self._mean = DECAY * self._mean + (slope + TINY)
        self._square = SQUARES_DECAY * self._square + (slope * slope + TINY)
        self._mean_mass, self._square_mass = DECAY * self._mean_mass + 1, SQUARES_DECAY * self._square_mass + 1
        spread = np.sqrt(self._square * (1 / self._square_mass)) + self._epsilon
        self.weights += self._mean * (rate / self._mean_mass) / spread

"""The audio format that is used between the microphone and the engines."""

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
# Samples are mono, from -1 to 1, and at RATE hertz unless another rate is passed with them.
Samples = NDArray[np.float32]

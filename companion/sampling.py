"""The form that sound takes between the microphone and the engines."""

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]  # mono, from -1 to 1, at RATE unless a rate travels with them

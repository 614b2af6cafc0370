"""The gofish referee. Every Python name here is private: the command line, config and JSON are the interface."""

import os

# ONNX Runtime reports to Microsoft unless this is set before its import, which Piper may be the first to make.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "1.0.0"

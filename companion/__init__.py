"""The gofish referee. Every Python name here is private: the command line, config and JSON are the interface."""

__version__ = "1.0.0"

"""Speech recognisers behind one small protocol, and their model files."""

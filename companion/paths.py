"""Where things live on disk."""

import os
from importlib.util import find_spec
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries config/ and models/ inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "config").is_dir() else _PACKAGE.parent
CONFIG = _ROOT / "config"
MODELS = _ROOT / "models"


def home() -> Path:
    """Return the folder that holds saved games, settings and the user's own presets."""
    return Path(os.environ.get("GOFISH_HOME") or platformdirs.user_data_dir("gofish", appauthor=False))


def model_cache() -> Path:
    return Path(os.environ.get("GOFISH_CACHE") or platformdirs.user_cache_dir("gofish", appauthor=False))


def installed(package: str) -> Path:
    """Return the folder of a package whose data is wanted, without running its code."""
    found = find_spec(package)
    assert found and found.submodule_search_locations
    return Path(next(iter(found.submodule_search_locations)))

"""The settings file: TOML, checked by pydantic."""

from bridge.settings.loading import load_settings
from bridge.settings.model import Settings

__all__ = ["Settings", "load_settings"]

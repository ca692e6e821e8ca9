"""One typed model for TOML files, the environment, flags and Airflow Params alike."""

from ned_ops.settings.model import Settings, load_settings

__all__ = ["Settings", "load_settings"]

"""A mail sorter that learns from your folders and files new mail the way you would."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mailcubby.core.bayes.mailfilter import MailFilter
    from mailcubby.core.sorter.records import Prediction
    from mailcubby.sorter import Sorter

__all__ = ["MailFilter", "Prediction", "Sorter"]

_MODULES = {"MailFilter": "core.bayes.mailfilter", "Prediction": "core.sorter.records", "Sorter": "sorter"}


def __getattr__(name: str) -> object:
    """Import on first use, so that commands which need no sorter never wait for numpy."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"mailcubby.{_MODULES[name]}"), name)

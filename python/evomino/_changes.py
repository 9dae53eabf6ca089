"""Files of a run that have been edited since."""

import logging

from . import _native
from ._arguments import Source


def warn_of_changes(source: Source) -> None:
    """Log each file that is no longer what the run wrote, if `source` is a run folder."""
    for change in _native.changed_files(source):
        logging.getLogger("evomino").warning(change)

"""Seed search and huge height maps, on a Dask cluster or on this machine's cores.

Workers need Orogen installed, but no copy of the packs: those travel with the work. A search with no client
runs without Dask. The rest needs the extra `orogen[dask]`.
"""

from ._heights import heights
from ._search import Progress, search

__all__ = ["Progress", "heights", "search"]

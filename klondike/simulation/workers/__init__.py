"""Where a simulation's games are played: on local processes, or on a Dask cluster."""

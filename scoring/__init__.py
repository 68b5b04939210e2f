"""Running a problem's `score` on threads, processes or Dask."""

"""Renders a folder or a manifest on Dask. Run it as `python -m oriel.batch`; these modules are not an API."""

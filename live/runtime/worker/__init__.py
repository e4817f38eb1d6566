"""The processes of a live show, one module for each kind. Only these import device libraries."""

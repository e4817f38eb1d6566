"""Similarities between sequences and vectors, and the KCCA that joins two of them."""

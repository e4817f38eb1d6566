"""The recommender says which music fits the dancer, which learned dance this is, and what is playing in the room."""

from live.nodes.recommender.node import Recommender

__all__ = ["Recommender"]

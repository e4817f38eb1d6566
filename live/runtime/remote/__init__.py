"""Capture on other machines: their `uplink` worker talks to the show's `gateway`, over ZeroMQ with CURVE keys."""

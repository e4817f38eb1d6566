"""The genetic search for one phrase."""

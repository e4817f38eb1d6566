"""The average impression network: its fitted layer, its rules, and the script that fits it."""

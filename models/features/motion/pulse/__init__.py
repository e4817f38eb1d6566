"""The beat in a dancer's movement: its tempo, its phase, and whether there is one."""

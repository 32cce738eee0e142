"""The gates: one file each, from a `Change` and a `Policy` to findings. `runner` holds their table."""

"""Wiring the gates into a repository, taking them out again, and telling what is wired up."""

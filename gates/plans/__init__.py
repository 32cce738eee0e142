"""Plans: reading them, finding them, and telling which belong to a branch."""

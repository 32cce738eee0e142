"""What shell commands do, program by program."""

"""Whether a commit is an agent's, and by which mark."""

from gates.authorship.matcher import Authorship, Mark, assisted_by, shell_mark

__all__ = ["Authorship", "Mark", "assisted_by", "shell_mark"]

"""The only code that runs git. It reads objects through plumbing, never patches, which configuration can blind."""

from gates.git.repository import NotARepository, Repository

__all__ = ["NotARepository", "Repository"]

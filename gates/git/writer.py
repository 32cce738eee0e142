"""Git commands that change a repository, run through GitPython. Importing it costs more than a hook's whole check."""

from collections.abc import Collection, Mapping

from git import Git

from gates.git.process import GitFailed
from gates.git.repository import Repository


class Writer:
    """GitPython as a command runner only: its object API cannot read SHA-256 or reftable repositories."""

    def __init__(self, repository: Repository) -> None:
        self._git = Git(repository.root)
        # Named outright, because GitPython adds to this process's environment and cannot take from it.
        self._location = {"GIT_DIR": repository.git_dir, "GIT_COMMON_DIR": repository.common_dir}

    def run(
        self,
        command: str,
        *arguments: str,
        stdin: bytes = b"",
        environment: Mapping[str, str] | None = None,
        accept: Collection[int] = (0,),
    ) -> str:
        """The command's output, less its last newline."""
        from tempfile import TemporaryFile

        with TemporaryFile() as source:
            source.write(stdin)
            source.seek(0)
            status, output, complaint = self._git.execute(
                ["git", command, *arguments],
                istream=source,
                env={**self._location, **(environment or {})},
                with_extended_output=True,
                with_exceptions=False,
            )
        if status not in accept:
            raise GitFailed(command, status, complaint.encode(errors="replace"))
        return str(output)

    def set_option(self, key: str, value: str) -> None:
        self.run("config", "--local", "--replace-all", key, value)

    def unset_option(self, key: str) -> None:
        self.run("config", "--local", "--unset-all", key, accept=(0, 5))  # 5: it was not set

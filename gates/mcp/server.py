"""The three tools as the SDK declares them. Their descriptions are written for the model that calls them."""

from collections.abc import Callable
from inspect import getdoc
from threading import Lock
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from gates import __version__
from gates.authorship.matcher import named_agent
from gates.errors import CannotCheck, explain
from gates.git import Repository
from gates.limits import MAX_ANSWER_CHARACTERS
from gates.mcp import answers
from gates.model import Severity
from gates.rules.catalogue import CATEGORIES
from gates.rules.scanner import Scanner
from gates.text import printable

_INSTRUCTIONS = (
    "git-gates blocks commits that introduce secrets, personal data or unsafe code, and pushes with an open plan. "
    "Call compliance_check on the files you changed before you commit, and plan_status before you push."
)
_LONGEST_ARGUMENT = 4096

# The SDK runs tools in threads. A large scan forks, and a child must not inherit a lock that another call holds.
_ONE_AT_A_TIME = Lock()


def _argument(description: str) -> Any:
    return Field(description=description, max_length=_LONGEST_ARGUMENT)


class Tools:
    def __init__(self, folder: str | None) -> None:
        self._folder = folder

    def compliance_check(
        self,
        context: Context,
        target: Annotated[str, _argument("A file, folder or glob (src/**/*.py), from the repository's root.")] = ".",
        ruleSet: Annotated[
            str, _argument(f"all, or some of {', '.join(CATEGORIES)} and the team's own categories, with commas.")
        ] = "all",
        severity: Annotated[Severity, Field(description="The least severity to report. Only error blocks.")] = "info",
    ) -> CallToolResult:
        """Scans files on disk for secrets, personal data, weak cryptography, authentication and logging faults, and
        the team's own rules, with the rules that the commit hooks and CI use.

        Call it on the files that you wrote or changed, before you commit, and again after a fix. It reports all that
        is in those files; a commit is blocked only by the errors that it introduces.

        Returns JSON: `verdict` (passed or blocked), `summary` (whole counts), `findings` (gravest first, each with
        rule, severity, path, line, message and `remedy`, which says how to fix it), `waived`, `skipped` (not scanned,
        with the reason) and `notes` (whether a list was cut). An error result means that there is no verdict.
        """
        client = context.session.client_params
        agent = (client and named_agent(client.client_info.name.lower())) or "generic"
        return self._answer(lambda repository: answers.compliance(repository, target or ".", ruleSet, severity, agent))

    def audit_report(
        self,
        format: Annotated[
            Literal["summary", "detailed", "csv"], Field(description="Counts, or one line an entry as text or CSV.")
        ] = "summary",
        since: Annotated[
            str, _argument("An age (30m, 12h, 7d), a date (2026-03-01) or an ISO time. Empty for the whole trail.")
        ] = "",
    ) -> CallToolResult:
        """Reads this repository's audit trail: gate verdicts, commits, dependency installs and guarded tool calls,
        passed or denied.

        Call it to find out why a commit or a command was refused earlier, or to tell a person what agents did here.

        Returns text. `summary` counts entries by agent, action and outcome, and names the rules that blocked most.
        `detailed` and `csv` list the newest entries, oldest first, and end in a note if older ones were left out.
        """
        return self._answer(lambda repository: answers.audit(repository, format, since))

    def plan_status(
        self,
        target: Annotated[str, _argument("A plan file, or a folder that holds plans. Empty for every plan.")] = "",
    ) -> CallToolResult:
        """Shows the progress of the repository's plans, which are Markdown checklists, as they are on disk.

        Call it when you take up work, to find the next task, and before you push or open a pull request: open tasks
        in the branch's plan block both.

        Returns JSON: `plans`, unfinished ones first, each with its `path`, counts of `open`, `done` and `skipped`
        tasks, `phases`, and the `tasks` that are not done (path, line, state, text); and `notes` (whether a list was
        cut). No plans means that there is none yet: `gates plan new NAME` starts one.
        """
        return self._answer(lambda repository: answers.plans(repository, target))

    def _answer(self, ask: Callable[[Repository], str | dict[str, Any]]) -> CallToolResult:
        with _ONE_AT_A_TIME:
            try:
                with Repository(self._folder) as repository:  # anew each time, since branch and policy change
                    if not repository.has_work_tree:
                        raise CannotCheck("this repository has no working files", "start `gates mcp` in a checkout")
                    answer = ask(repository)
            except Exception as error:
                cause = "\n".join(map(printable, Scanner().mask(explain(error)).split("\n")))
                text = f"could not check: {cause}"[:MAX_ANSWER_CHARACTERS]
                return CallToolResult(content=[TextContent(text=text)], is_error=True)
        if isinstance(answer, str):
            return CallToolResult(content=[TextContent(text=answer)])
        return CallToolResult(content=[TextContent(text=answers.as_text(answer))], structured_content=answer)


def serve(folder: str | None) -> None:
    server: MCPServer[None] = MCPServer(
        "git-gates", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    tools, hints = Tools(folder), ToolAnnotations(read_only_hint=True, open_world_hint=False)
    calls: list[Callable[..., CallToolResult]] = [tools.compliance_check, tools.audit_report, tools.plan_status]
    for call in calls:
        server.add_tool(call, description=getdoc(call), annotations=hints)
    server.run("stdio")

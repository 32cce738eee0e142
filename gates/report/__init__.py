"""One module a format, each with `render(report) -> str`. None of them decides anything."""

from importlib import import_module

from gates.model import Report

FORMATS = ("text", "json", "sarif", "github", "markdown", "html")


def render(report: Report, format_name: str) -> str:
    text: str = import_module(f"gates.report.{format_name}").render(report)
    return text

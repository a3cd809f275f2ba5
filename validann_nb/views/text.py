"""A page as plain text, for a terminal."""

import re
import textwrap

from ..statements import Verdict
from .blocks import Block, Code, Findings, Page, Table, Verdicts

_WIDTH = 96
# A name from a file could otherwise move the cursor or rewrite the screen.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("?", text)


def _filled(text: str, indent: str = "") -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent=indent, break_long_words=False)


def _table(table: Table) -> list[str]:
    lines = [table.header, *table.rows] if any(table.header) else table.rows
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return [
        "  ".join(
            cell.rjust(width) if numeric else cell.ljust(width)
            for cell, width, numeric in zip(line, widths, table.numeric, strict=True)
        ).rstrip()
        for line in lines
    ]


def _verdict(verdict: Verdict) -> list[str]:
    checks = "; ".join(f"{name.lower()} ({outcome})" for name, outcome in verdict.checks)
    answer = f"{verdict.question} {verdict.answer}. {verdict.text}"
    return [_filled(answer, "  "), _filled(f"  Checks: {checks}.", "  ")]


def _body(block: Block) -> list[str]:
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Code):
        return [block.text]
    if isinstance(block, Verdicts):
        return [line for verdict in block.verdicts for line in _verdict(verdict)]
    if isinstance(block, Findings):
        return [_filled(f"{f.severity.upper()}: {f.text}", "  ") for f in block.findings]
    return []


def page_as_text(page: Page) -> str:
    parts = [f"{page.title}\n{_filled(page.subtitle)}"]
    for section in page.sections:
        parts.append(_filled(section.explanation))
        for block in section.blocks:
            if block.kind not in ("figure", "control"):
                heading = [block.title, "-" * len(block.title)] if block.title else []
                parts.append(
                    "\n".join([*heading, *_body(block), _filled(block.explanation)]).strip("\n")
                )
    return printable("\n\n".join(filter(None, parts)))

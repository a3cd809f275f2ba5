"""How people spell a gap, a number or a unit in one cell."""

import re
import unicodedata

GAPS = ("", "NA", "N/A", "n/a", "#N/A", "#NV", "NaN", "nan", "<NA>", "NULL", "null", "\\N")
# Among labels these may be real levels, so they are gaps only among other kinds of value.
_LOOSE_GAPS = {gap.lower() for gap in GAPS} | {"none", "missing", "n.a.", "nat", "--", *"-–—.?"}
_LOOSE_GAPS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
_NUMBER = {
    decimal: re.compile(
        rf"[-+]?((?=[{decimal}]?\d)(\d*|[1-9]\d{{0,2}}([{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})"
        rf"([{decimal}]\d*)?(e[-+]?\d+)?|inf|infinity)",
        re.IGNORECASE,
    )
    for decimal, group in (".,", ",.")
}
_PLAIN_SIGNS = str.maketrans("−．\xa0\u202f\u2009", "-.   ", "$€£¥")
UNIT = (
    r"[kcdmnµμu]?(m|g|l|L|s|mol|Pa|W|Wh|V|A|J|N|Hz|S|bar)[23²³]?|h|hPa|ha|t|K|°\s?[CF]?"
    r"|[Dd]eg ?[CFT]?|pp[mbt]|ft|in|lbs?|oz|mph|cfs|psi|dB|[kM]cal|MPa|MW|MJ"
    r"|min|sec|hrs?|hours|days|years|yr|USD|EUR"
)


def tidy(cell: str) -> str:
    """Drop the differences between cells that nobody can see."""
    return unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b"))


def is_gap(cell: str) -> bool:
    """Whether a cell stands for a gap, if it is among numbers, dates or truth values."""
    return cell.lower() in _LOOSE_GAPS


def readings(cell: str) -> dict[str, float]:
    """The number that a cell spells under each decimal mark that fits it."""
    cell = cell.translate(_PLAIN_SIGNS).strip()
    return {
        mark: float(re.sub(rf"[^\w+{mark}-]", "", cell).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(cell)
    }

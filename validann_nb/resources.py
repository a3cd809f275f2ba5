"""Where the templates and the example notebooks are."""

from pathlib import Path


def resource_folder(name: str) -> Path:
    """Inside the package once it is installed, and beside it in a clone."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name

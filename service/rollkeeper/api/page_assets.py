"""A page's modules as one script, and its stylesheets as one.

Over HTTP/1.1 a browser fetches six files at a time, and a table has about fifty. Joining them changes only
their `import` and `export` words, so what runs is still what was written.
"""

import re
from pathlib import Path

# The only forms that the pages use. Any other is left in place, where it is a syntax error.
_IMPORT = re.compile(r'^import (\{[\w\s,]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:(?:async )?function\*?|class|const) (\w+))", re.MULTILINE)
_CSS_IMPORT = re.compile(r'^@import "([^"]+)";$', re.MULTILINE)


def joined_script(root: Path, entry: Path) -> str:
    """Each module is a block, after those that it imports. No module imports itself by way of others."""
    blocks: dict[Path, str] = {}

    def add(path: Path) -> str:
        name = f'$modules["{path.relative_to(root).as_posix()}"]'
        if path not in blocks:
            text = path.read_text(encoding="utf-8")
            exported = ", ".join(name for _, name in _EXPORT.findall(text))
            text = _IMPORT.sub(lambda m: f"const {m[1]} = {add((path.parent / m[2]).resolve())};", text)
            text = _EXPORT.sub(r"\1", text)
            blocks[path] = f"{{\n{text}{name} = {{ {exported} }};\n}}\n"
        return name

    add(entry)
    return "".join(("const $modules = {};\n", *blocks.values()))


def joined_styles(entry: Path) -> str:
    text = entry.read_text(encoding="utf-8")
    return _CSS_IMPORT.sub(lambda found: joined_styles(entry.parent / found[1]), text)

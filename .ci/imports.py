"""Checks that imports in src/ point one way. Tests and doc examples are exempt.

- `core` imports nothing from `games` or `app`, and names no game, not even in a comment.
- A game imports no other game, and nothing from `app`.
- Within `core` and `app`, a module imports only from those above it in the layer's `mod.rs`.
- No sibling modules import each other in a circle.

Usage: python imports.py [SOURCE_FOLDER]
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# A path from the crate's root, such as ("core", "search", "Settings").
RustPath = tuple[str, ...]

LAYERS = ["core", "games", "app"]
# Everything else at the root is the public map, which would hide an import's direction.
ALLOWED_AT_ROOT = {"Error", "ErrorKind", "Result"}
# The one module of `games` that is no game: it registers them all.
LIST_OF_GAMES = "built_in"
GAME_NAME = re.compile(r"(?i)gomoku|renju|othello|reversi(?!ng|b)|draughts|checkers|tic.?tac.?toe")

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*                      # a comment
      | \br(\#*)".*?"\1               # a raw string
      | "(?:\\.|[^"\\])*"             # a string
      | '(?:\\.|[^'\\])'              # a character
    """,
    re.DOTALL | re.VERBOSE,
)
DOC_EXAMPLE = re.compile(r"^ *//[/!] ```.*?^ *//[/!] ```$", re.DOTALL | re.MULTILINE)
TEST_ATTRIBUTE = re.compile(r"#\[cfg\((?:test|all\(test,.*)\)\]")
MODULE_DECLARATION = re.compile(r"\bmod (\w+);")
PATH_TOKEN = re.compile(r"\s*(::|as \w+|\w+|\S)")


@dataclass
class Source:
    """A module's file, with its tests and doc examples blanked out."""

    file: Path
    module: RustPath
    # With comments and literals, and without. Both keep the file's line numbers.
    text: str
    code: str

    def place(self, offset: int) -> str:
        line = self.text.count("\n", 0, offset) + 1
        return f"{self.file}:{line}"


@dataclass
class Import:
    place: str
    importer: RustPath
    target: RustPath


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def end_of_item(code: str, start: int) -> int:
    """Where the item, field or statement that begins at `start` ends."""
    depth = 0
    for offset in range(start, len(code)):
        character = code[offset]
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth -= 1
        if depth < 0 or (depth == 0 and character in ";}"):
            return offset + 1
    return len(code)


def read_source(file: Path, module: RustPath) -> Source:
    text = DOC_EXAMPLE.sub(lambda found: blank(found[0]), file.read_text(encoding="utf-8"))
    code = COMMENT_OR_LITERAL.sub(lambda found: blank(found[0]), text)

    while attribute := TEST_ATTRIBUTE.search(code):
        # The comment above a test item belongs to it.
        start = len(code[: attribute.start()].rstrip())
        end = end_of_item(code, attribute.end())
        text = text[:start] + blank(text[start:end]) + text[end:]
        code = code[:start] + blank(code[start:end]) + code[end:]
    return Source(file, module, text, code)


def read_module_tree(root: Path, module: RustPath) -> Iterator[Source]:
    """Reads a module and all that it declares, which leaves out the modules for tests."""
    file = root.joinpath(*module).with_suffix(".rs")
    if not file.exists():
        file = root.joinpath(*module, "mod.rs")
    source = read_source(file, module)
    yield source
    for child in MODULE_DECLARATION.findall(source.code):
        yield from read_module_tree(root, (*module, child))


def expand_path(code: str, offset: int) -> Iterator[RustPath]:
    """The paths that start at `offset`. `a::{b, c::d}` gives `a::b` and `a::c::d`."""
    open_groups: list[RustPath] = []
    path: RustPath = ()
    previous = "::"
    while found := PATH_TOKEN.match(code, offset):
        offset = found.end()
        token = found[1]
        if not open_groups and "::" not in (previous, token):
            break
        if token == "{":
            open_groups.append(path)
        elif token in ",}":
            if path and path != open_groups[-1]:
                yield path
            path = open_groups[-1]
            if token == "}":
                open_groups.pop()
                path = ()
        elif token.isidentifier() or token == "*":
            path = (*path, token)
        previous = token
    if path:
        yield path


def from_root(path: RustPath, module: RustPath) -> RustPath:
    """Turns a path that is written in `module` into one from the crate's root."""
    resolved = module
    for name in path:
        if name == "crate":
            resolved = ()
        elif name == "super":
            resolved = resolved[:-1]
        elif name != "self":
            resolved = (*resolved, name)
    return resolved


def find_re_exports(sources: list[Source]) -> dict[RustPath, RustPath]:
    """Where each name really lives that a module takes from one of its children."""
    origins = {}
    for source in sources:
        children = MODULE_DECLARATION.findall(source.code)
        for found in re.finditer(r"\buse (?:self::)?(\w+)", source.code):
            if found[1] in children:
                for path in expand_path(source.code, found.start(1)):
                    origins[(*source.module, path[-1])] = from_root(path, source.module)
    return origins


def find_imports(sources: list[Source]) -> Iterator[Import]:
    origins = find_re_exports(sources)
    for source in sources:
        for found in re.finditer(r"(?<!::)(?<!in )\b(?:crate|super)::", source.code):
            for path in expand_path(source.code, found.start()):
                target = from_root(path, source.module)
                yield Import(
                    source.place(found.start()), source.module, origins.get(target, target)
                )


def broken_rule(entry: Import, module_order: dict[str, list[str]]) -> str | None:
    layer = entry.importer[0]
    target_layer = entry.target[0]
    if target_layer in ALLOWED_AT_ROOT:
        return None
    if target_layer not in LAYERS:
        return "import it from its layer, not from the public map"
    if LAYERS.index(target_layer) > LAYERS.index(layer):
        return f"{layer} may not import from {target_layer}"
    if target_layer != layer or min(len(entry.importer), len(entry.target)) < 2:
        return None

    module = entry.importer[1]
    target_module = entry.target[1]
    order = module_order[layer]
    if target_module == module or target_module not in order:
        return None
    if layer == "games" and module != LIST_OF_GAMES:
        return "a game may not import another"
    if order.index(target_module) > order.index(module):
        return f"{target_module} is below {module} in {layer}/mod.rs"
    return None


def check_direction(sources: list[Source], imports: list[Import]) -> Iterator[str]:
    module_order = {
        source.module[0]: MODULE_DECLARATION.findall(source.code)
        for source in sources
        if len(source.module) == 1
    }
    for entry in imports:
        if rule := broken_rule(entry, module_order):
            yield f"{entry.place}: {'::'.join(entry.target)}: {rule}"


def check_circles(sources: list[Source], imports: list[Import]) -> Iterator[str]:
    """Reports one circle for each folder that has any. A subfolder counts as one sibling."""
    modules = {source.module for source in sources}
    folders: dict[RustPath, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for entry in imports:
        for depth, (name, target_name) in enumerate(
            zip(entry.importer, entry.target, strict=False)
        ):
            if name != target_name:
                if entry.target[: depth + 1] in modules:
                    folders[entry.importer[:depth]][name].add(target_name)
                break

    for folder, graph in folders.items():
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            circle = " -> ".join(reversed(error.args[1]))
            yield f"{'::'.join(('crate', *folder))}: a circle of imports: {circle}"


def check_game_names(sources: list[Source]) -> Iterator[str]:
    for source in sources:
        if source.module[0] == "core":
            for found in GAME_NAME.finditer(source.text):
                yield f"{source.place(found.start())}: core names a game: {found[0]}"


def main() -> None:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else "src")
    sources = [source for layer in LAYERS for source in read_module_tree(root, (layer,))]
    imports = list(find_imports(sources))

    problems = [
        *check_direction(sources, imports),
        *check_circles(sources, imports),
        *check_game_names(sources),
    ]
    if problems:
        sys.exit("\n".join(dict.fromkeys(problems)))
    print(f"{len(imports)} imports in {len(sources)} files point one way")


if __name__ == "__main__":
    main()

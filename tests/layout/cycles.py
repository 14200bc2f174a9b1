"""Fail if modules of a crate depend on each other: ``cycles.py CRATE...``.

Siblings are compared at every level, each with all that it contains. A parent and its children are one
module, so they may use each other. Tests may use anything.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]


def sources(crate: Path) -> dict[Module, str]:
    """Give the code of each module, without its comments and tests."""
    found = {}
    for file in sorted((crate / "src").rglob("*.rs")):
        parts = file.relative_to(crate / "src").with_suffix("").parts
        if "tests" not in parts and parts != ("main",):
            code = re.sub(r"//.*", "", file.read_text().partition("#[cfg(test)]\nmod tests {")[0])
            found[parts[:-1] if parts[-1] in ("lib", "mod") else parts] = code
    return found


def paths(code: str) -> Iterator[Module]:
    """Give each path in some code, with groups such as ``a::{b, c}`` written out."""
    prefixes: list[Module] = [()]
    for name, opens, brace in re.findall(r"(\w+(?:::\w+)*)(::\{)?|([{}])", code):
        path = (*prefixes[-1], *name.split("::"))
        if brace == "}":
            prefixes = prefixes[:-1] or [()]
        elif opens or brace:
            prefixes.append(path if opens else ())
        elif len(path) > 1:
            yield path


def home(path: Module, user: Module, modules: dict[Module, str]) -> Module | None:
    """Give the module of this crate that defines what ``user`` calls ``path``, following re-exports."""
    if path[0] not in ("crate", "super", "self") and (*user, path[0]) not in modules:
        return None
    place = user
    for name in path:
        if name in ("crate", "super", "self"):
            place = {"crate": (), "super": place[:-1], "self": place}[name]
        elif (*place, name) in modules:
            place = (*place, name)
        else:
            uses = paths(" ".join(re.findall(r"\buse [^;]*;", modules[place])))
            source = next((use for use in uses if use[-1] == name), None)
            return place if source is None else home(source, place, modules)
    return place


def cycle(crate: Path) -> list[str]:
    """Give one cycle among the modules of ``crate``, each of which is used by the next, or else nothing."""
    modules, graph = sources(crate), TopologicalSorter[Module]()
    for user, code in modules.items():
        for path in set(paths(code)):
            used = home(path, user, modules) or ()
            for depth, (mine, theirs) in enumerate(zip(user, used, strict=False), 1):
                if mine != theirs:
                    graph.add(user[:depth], used[:depth])
                    break
    try:
        graph.prepare()
    except CycleError as error:
        return ["::".join(module) for module in error.args[1]]
    return []


if __name__ == "__main__":
    cycles = [f"{crate}: {' <- '.join(found)}" for crate in sys.argv[1:] if (found := cycle(Path(crate)))]
    sys.exit("\n".join(["These modules depend on each other:", *cycles]) if cycles else 0)

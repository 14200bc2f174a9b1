"""Print one part of the public interface: ``take.py help|javascript|outputs|python|rust``.

``./check snapshots`` runs this with the wheel installed, and the npm package and rustdoc's pages built.
"""

import html
import inspect
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

DOC = Path(__file__).parents[2] / "target" / "doc"
CRATES = ["ohajiki", "ohajiki_formats", "ohajiki_render", "ohajiki_cli"]
#: Where a crate's re-exports are defined. Only their own pages give their signatures in full.
RE_EXPORTED = {"ohajiki_formats": ["ohajiki_scene", "ohajiki_run"]}

GAS = "gas-3d --set gas.count=32 --until 200 --measure diffusion,rdf,speeds"
LOGS = "--events events.csv --series series.csv --trajectory trajectory.csv"
#: Between them, these commands give every key and every column.
COMMANDS = [
    f"run {GAS} {LOGS} --results results",
    f"run draw-shot {LOGS}",
    "run cradle --trajectory trajectory.xyz",
    "compare draw-shot --method stepped --arithmetic f64",
    "compress gas --set gas.count=9 --to 0.5 --rate 0.1",
    f"sweep {GAS} --vary gas.seed=1 -o sweep.csv",
    "sweep cradle --vary ball.1.position.x=-3.5",
]


def program(line: str, folder: str = ".") -> str:
    """Give what the command prints for the arguments in ``line``."""
    return subprocess.check_output([sys.executable, "-m", "ohajiki", *line.split()], cwd=folder, text=True)


def help_pages() -> Iterator[str]:
    """Give the help of the command and of each subcommand."""
    top = program("--help")
    yield top
    for name in re.findall(r"^  (?!help)([a-z]+) ", top, re.MULTILINE):
        yield program(f"{name} --help")


def keys(value: object, path: str = "") -> set[str]:
    """Give the path of each key in some JSON."""
    if isinstance(value, dict):
        return {found for key, inner in value.items() for found in keys(inner, f"{path}.{key}")}
    if isinstance(value, list):
        return {found for item in value for found in keys(item, f"{path}[]")}
    return {path}


def outputs() -> Iterator[str]:
    """Give the examples' names, and the keys, files and columns that each command writes."""
    yield from (f"example {line.split()[0]}" for line in program("examples").splitlines())
    for line in COMMANDS:
        with tempfile.TemporaryDirectory() as folder:
            yield f"\n$ ohajiki {line} --json"
            yield from sorted(keys(json.loads(program(f"{line} --json", folder))))
            for file in sorted(Path(folder).rglob("*.*")):
                heading = {".csv": slice(1), ".xyz": slice(1, 2)}.get(file.suffix, slice(0))
                yield " ".join([str(file.relative_to(folder)), *file.read_text().splitlines()[heading]])


def signature(function: object) -> str:
    """Give a function's parameters and their defaults. Types are left out, since their text follows NumPy."""
    assert callable(function)
    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        options = get_args(parameter.annotation) if parameter.kind == parameter.VAR_KEYWORD else ()
        parameters += [
            inspect.Parameter(name, parameter.KEYWORD_ONLY, default=None)
            for table in options
            for name in table.__annotations__
        ] or [parameter.replace(annotation=parameter.empty)]
    return str(inspect.Signature(parameters))


def python_names() -> Iterator[str]:
    """Give each public name of the package, and each public member of its classes."""
    import ohajiki

    for name in ohajiki.__all__:
        thing = getattr(ohajiki, name)
        if not inspect.isclass(thing):
            yield name + signature(thing)
        elif issubclass(thing, Exception):
            yield f"{name}({thing.__bases__[0].__name__})"
        else:
            yield name + signature(thing)
            for member, value in inspect.getmembers(thing):
                if not member.startswith("_") or member in ("__getitem__", "__iter__", "__len__"):
                    yield f"{name}.{member}{signature(value) if callable(value) else ''}"


def text_of(markup: str) -> str:
    """Give the code in some of rustdoc's HTML, without its comments and buttons."""
    code = re.sub(r'<summary.*?</summary>|<a [^>]*class="tooltip".*?</a>|// .*', "", markup)
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</div>|<div class=.where.>", " ", code)))


def line_of(code: str) -> str:
    """Give some code as one line, however rustdoc had broken it."""
    return re.sub(r"(?<=[(<]) |,? (?=[)>;])|,(?= [{}]|;|$)", "", " ".join(code.split()))


def declarations(page: str) -> Iterator[str]:
    """Give the item that a page of rustdoc is about, its methods, and the traits that it implements."""
    (item,) = re.findall(r'<pre class="rust item-decl">(.*?)</pre>', page, re.DOTALL)
    # Each field, variant or method of a trait gets a line.
    code = text_of(item)
    parts = [code] if code.startswith("pub fn") else re.split(r"(?<=[,;{}])\s*\n(?=    [^ )}]|})", code)
    yield from map(line_of, parts)
    for section in page.split('<h2 id="')[1:]:
        found = re.findall(r'class="code-header">(.*?)</h[34]>', section, re.DOTALL)
        headers = [line_of(text_of(header)) for header in found]
        match section.partition('"')[0]:
            case "implementations":
                yield from headers
            case "trait-implementations" | "implementors" | "foreign-impls":
                yield from sorted(line for line in headers if re.match(r"(?!.*Structural)impl|type ", line))
            case "synthetic-implementations":
                yield from (line for line in headers if re.search(r" !?(Send|Sync) for", line))


def javascript_names() -> Iterator[str]:
    """Give the npm package's exports, and the members of its classes and of its types."""
    package = DOC.parent / "web" / "package"
    text = "".join(path.read_text() for path in sorted(package.glob("*.d.ts")))
    text = re.sub(r"^ *(/\*\*.*?\*/|#private;)\n", "", text, flags=re.DOTALL | re.MULTILINE)
    index = (package / "index.d.ts").read_text()
    names = re.findall(r"^export (?:type|declare const) (\w+)", index, flags=re.MULTILINE)
    names += ", ".join(re.findall(r"^export \{ (.*) \} from", index, flags=re.MULTILINE)).split(", ")
    # Users never name these, but the exports are made of them.
    names += ["BallReport", "Balls", "Commands", "Kind", "Material", "State", "Totals"]
    for name in sorted(names):
        start = rf"^export (?:declare )?\w+ {name}\b(?! = import)"
        (declaration,) = re.findall(rf"{start}.*(?:\n[ }}].*)*", text, flags=re.MULTILINE)
        yield declaration


def rust_items() -> Iterator[str]:
    """Give each public item of each library."""
    for crate in CRATES:
        for link, name in re.findall(
            r'<li><a href="([^"#]*)">(.*?)</a>', (DOC / crate / "all.html").read_text()
        ):
            yield f"{crate}::{name}"
            pages = [DOC / home / link for home in [*RE_EXPORTED.get(crate, []), crate]]
            page = next(page for page in pages if page.exists())
            yield from (f"    {line}" for line in declarations(page.read_text()))


if __name__ == "__main__":
    parts = {
        "help": help_pages,
        "javascript": javascript_names,
        "outputs": outputs,
        "python": python_names,
        "rust": rust_items,
    }
    print(*parts[sys.argv[1]](), sep="\n")

"""Graphviz's DOT language. Of the attributes, only `dir` says more than how to draw."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from clew.formats.files import File, line_error
from clew.formats.graphs.labeled import relabeled
from clew.formats.graphs.numbered import Pair, mixed
from clew.models.graph import EdgeList
from clew.results import InputError

STRING = r'"(?:[^"\\]|\\.)*+"|<(?:[^<>]|<[^<>]*+>)*+>'
TOKEN = re.compile(
    r"\s+|(?://|#)[^\n]*|/\*.*?(?:\*/|$)"  # all skipped
    rf"|(?P<name>{STRING}|-?(?:[\w.]|[^\0-\x7f])+)|(?P<mark>->|--|.)",
    re.DOTALL,
)
MAX_EDGES = 20_000_000  # since {a b c} -- {d e f} multiplies
MAX_DEPTH = 100


def parse(file: File, text: str) -> EdgeList:
    return Parser(file, text).graph()


class Parser:
    """Recursive descent, with the next token in `token`. That is "" at the end."""

    def __init__(self, file: File, text: str) -> None:
        self.file, self.text = file, text
        self.tokens: Iterator[re.Match[str]] = (t for t in TOKEN.finditer(text) if t.lastgroup)
        self.arcs: list[Pair] = []
        self.edges: list[Pair] = []
        self.token, self.is_name, self.place, self.arrow = "", False, 0, "--"
        self.advance()

    def advance(self) -> None:
        match = next(self.tokens, None)
        self.token, self.is_name = (match[0], match.lastgroup == "name") if match else ("", False)
        self.place = match.start() if match else self.place

    def take(self, *tokens: str) -> bool:
        if found := self.token.lower() in tokens:
            self.advance()
        return found

    def error(self, cause: str) -> InputError:
        return line_error(self.file, self.text.count("\n", 0, self.place) + 1, cause)

    def name(self) -> str:
        if not self.is_name:
            raise self.error(f"DOT has a name here, not {self.token or 'the end'!r}")
        name = self.token[1:-1].replace('\\"', '"') if self.token[0] in '"<' else self.token
        self.advance()
        return name.replace("\\\n", "")

    def direction(self, way: str) -> str:
        """The `dir` among any attributes that come next, or else `way`."""
        while self.take("["):
            while not self.take("]"):
                key = self.name()
                value = self.name() if self.take("=") else ""
                while self.take("+"):
                    self.name()
                way = value if key == "dir" else way
                self.take(",", ";")
        return way

    def graph(self) -> EdgeList:
        self.take("strict")
        self.arrow = "->" if self.token.lower() == "digraph" else "--"
        if not self.take("graph", "digraph"):
            raise self.error("DOT begins with graph or digraph")
        vertices = self.block(0, "forward" if self.arrow == "->" else "none")
        self.take(";")
        if self.token:
            raise self.error("the DOT graph has ended: keep one to a file")
        return relabeled(dict.fromkeys(vertices), mixed(self.arcs, self.edges), bool(self.arcs))

    def block(self, depth: int, way: str) -> dict[str, None]:
        """The vertices that are mentioned between braces, which may have a name before them.
        `way` is the `dir` of edges that give none."""
        if self.is_name:
            self.advance()
        if not self.take("{") or depth > MAX_DEPTH:
            raise self.error(f"expected a {{, at most {MAX_DEPTH} deep")
        vertices: dict[str, None] = {}
        while not self.take("}"):
            if self.take("edge"):
                way = self.direction(way)
                continue
            if self.take(";", ",", "graph", "node"):
                self.direction(way)
                continue
            chain = [self.ends(depth, way)]
            while self.take(self.arrow):
                chain.append(self.ends(depth, way))
            self.join(chain, self.direction(way))
            for ends in chain:
                vertices |= ends
        return vertices

    def join(self, chain: list[dict[str, None]], way: str) -> None:
        """As the arrows are drawn."""
        for tails, heads in pairwise(chain):
            if len(self.edges) + len(self.arcs) + len(tails) * len(heads) > MAX_EDGES:
                raise self.error(f"the limit is {MAX_EDGES:,} edges")
            if way == "none":
                self.edges += product(tails, heads)
            if way not in ("none", "back"):
                self.arcs += product(tails, heads)
            if way in ("back", "both"):
                self.arcs += product(heads, tails)

    def ends(self, depth: int, way: str) -> dict[str, None]:
        """What an edge can join: a subgraph, or vertices. A `name = value` gives none."""
        if self.take("subgraph") or self.token == "{":
            return self.block(depth + 1, way)
        vertices = {self.name(): None}
        if self.take("="):
            self.name()
            return {}
        while (more := self.token == ",") or self.token == ":":
            self.advance()
            name = self.name()
            vertices |= {name: None} if more else {}
        return vertices

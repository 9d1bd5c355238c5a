"""Reading Golly's `.rule` files, and the bare `.table` and `.tree` files that came before them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, product
from math import prod

from hashlife.errors import FormatError, LimitError
from hashlife.grammars import Parsing, Token
from hashlife.lazy import Record
from hashlife.rules.generations import MOST_STATES
from hashlife.rules.tables import trees
from hashlife.rules.tables.compiler import compiled
from hashlife.rules.tables.diagram import Diagram
from hashlife.rules.tables.lines import MOST_CASES, RINGS, SYMMETRIES, Case, Symmetry
from hashlife.rules.tables.scan import Scan

MOST_CHARACTERS = 64 << 20

_DESCRIPTORS = "STATES", "NEIGHBOURHOOD", "SYMMETRIES"
_ENTRY = re.compile(r"[^\s,]+")
_VALUE = re.compile(r"(?![][()]+(?:[\s,{}]|$))[^\s,{}]+")
_SECTION = re.compile(r"(?m)^[^\S\n]++(?=@(?:TABLE|TREE|COLORS|NAMES|ICONS)$|@RULE \S+$)")


class Table(Record):
    """A rule file. Its `text` is tidied so that Golly reads it as it is read here."""

    title: str | None
    text: str
    lookup: Diagram | Scan
    names: dict[int, str]

    def __eq__(self, other: object) -> bool:
        return self is other  # Rules compare their tables by digest.

    def __hash__(self) -> int:
        return id(self)

    def titled(self, name: str) -> str:
        """Return the text with this name in its first line, where Golly wants it."""
        found = re.search(r"(?m)^@RULE\b.*\n", self.text)
        rest = self.text[: found.start()] + self.text[found.end() :] if found else self.text
        return f"@RULE {name}\n{rest}"


def read(text: str, name: str | None, lines_before: int = 0) -> Table:
    """Parse a rule file. Errors give the file's `name`, and count `lines_before` the text."""
    if len(text) > MOST_CHARACTERS:
        raise FormatError(f"a rule file can have at most {MOST_CHARACTERS >> 20} MB", name)
    if "\0" in text:
        raise FormatError("this is not a text file; if it is UTF-16, save it as UTF-8", name)
    try:
        return _read(text)
    except FormatError as error:
        line = error.line and error.line + lines_before
        raise FormatError(error.cause, name, line, error.column) from None
    except LimitError as error:
        raise FormatError(str(error), name) from None


@lru_cache(maxsize=16)
def _read(text: str) -> Table:
    lines = re.split(r"\r*\n|\r", re.sub(r"[\ufeff\u200b\x1a]|\[/?code\]", "", text))
    text = _SECTION.sub("", "\n".join([line.replace("\xa0", " ").rstrip() for line in lines]))
    parsing = Parsing(text.rstrip() + "\n", None)
    if not re.search(r"(?m)^@(TABLE|TREE)$", text):
        kind = re.search(r"(?mi)^[ \t]*+(?:(n_states)|num_states)", text)
        if not kind or re.search(r"(?m)^@", text[: kind.start()]):
            raise FormatError("it has no line that is just @TABLE or @TREE, and so no transitions")
        parsing = Parsing(f"@{'TABLE' if kind[1] else 'TREE'}\n{parsing.text}", None, -1)

    tokens = parsing.tokens("rules/tables/rule_file", "a rule file", "the rule file")
    head = next(token for token in tokens if token.type in ("TABLE", "TREE"))
    reader = _Reader(parsing, tokens, head)
    lookup = reader.table() if head.type == "TABLE" else reader.tree()

    titles = (token.split("\n")[0].split()[1:] for token in tokens if token.type == "TITLE")
    named = (token.split(None, 1) for token in tokens if token.type == "STATE_NAME")
    return Table(
        next((words[0] for words in titles if words), None),
        reader.tidied(),
        lookup,
        {int(state): name for state, name in named if int(state) < lookup.states},
    )


class _Reader:
    """Checks and compiles the tokens of a @TABLE or @TREE section."""

    def __init__(self, parsing: Parsing, tokens: list[Token], head: Token) -> None:
        self.parsing, self.tokens, self.head = parsing, tokens, head
        self.last = {token.type: token for token in tokens}
        self.edits: list[tuple[int, int, str]] = []  # The start, end and new text of each.
        key = "n_states" if head.type == "TABLE" else "num_states"
        self.states = self.number("STATES", key, range(2, MOST_STATES + 1))

    def error(self, cause: str, token: Token, offset: int = 0) -> FormatError:
        return self.parsing.error(cause, token.start + offset)

    def rewrite(self, token: Token, text: str) -> None:
        self.edits.append((token.start, token.start + len(token.rstrip()), text))

    def tidied(self) -> str:
        """Return the text with the edits that Golly needs to read it as it was read here."""
        text, pieces, done = self.parsing.text, list[str](), 0
        for start, end, new in sorted(self.edits):
            pieces += text[done:start], new
            done = end
        return "".join([*pieces, text[done:]])

    def setting(self, kind: str, key: str) -> Token:
        if kind not in self.last:
            raise self.error(f"the {self.head} section does not give its {key}", self.head)
        return self.last[kind]

    def number(self, kind: str, key: str, allowed: range) -> int:
        if len(token := self.setting(kind, key)) > 9 or int(token) not in allowed:
            way = f"from {allowed[0]} to" if len(allowed) > 2 else f"{allowed[0]} or"
            raise self.error(f"{key} must be {way} {allowed[-1]:,}", token)
        return int(token)

    def word(self, kind: str, key: str, allowed: list[str], where: str = "") -> str:
        if (token := self.setting(kind, key)) not in allowed:
            raise self.error(f"{key}{where} must be one of {', '.join(allowed)}", token)
        return str(token)

    def tree(self) -> Diagram:
        top = 1 + self.number("NEIGHBOURS", "num_neighbors", range(4, 9, 4))
        lines = [token for token in self.tokens if token.type == "NODE"]
        if self.number("NODE_COUNT", "num_nodes", range(1, 10**9)) != len(lines):
            cause = f"the tree has {len(lines):,} nodes, and not so many; is the file cut short?"
            raise self.error(cause, self.last["NODE_COUNT"])
        trees.check_size(self.states, len(lines))
        rows: list[trees.TreeNode] = []
        allowed = [set(range(self.states)), *(set[int]() for _ in range(top))]
        for line in lines:
            depth, *branches = [int(word[:10]) for word in line.split()]
            if not 1 <= depth <= top or (line is lines[-1] and depth != top):
                raise self.error(f"depths are from 1 to {top}, and the last node has {top}", line)
            if len(branches) != self.states:
                raise self.error(f"a node has its depth, and then {self.states} numbers", line)
            if not allowed[depth - 1].issuperset(branches):
                at = next(at for at, n in enumerate(branches, 1) if n not in allowed[depth - 1])
                kind = "state" if depth == 1 else f"earlier node of depth {depth - 1}"
                word = [*_ENTRY.finditer(line)][at]
                raise self.error(f"{word[0][:20]} is no {kind}", line, word.start())
            allowed[depth].add(len(rows))
            rows.append((depth, tuple(branches)))
        return trees.diagram_of(rows, self.states)

    def table(self) -> Diagram | Scan:
        shape = self.word("NEIGHBOURHOOD", "neighborhood", [*RINGS])
        symmetries = self.word("SYMMETRIES", "symmetries", [*SYMMETRIES[shape]], f" in {shape}")
        symmetry = Symmetry.of(shape, symmetries)
        lines = list(self.lines(symmetry))
        self.tidy_descriptors(
            f"n_states:{self.states}", f"neighborhood:{shape}", f"symmetries:{symmetries}"
        )
        return compiled(chain.from_iterable(lines), self.states, symmetry)

    def tidy_descriptors(self, *wanted: str) -> None:
        """Put the three descriptors first, in the order and spelling that Golly needs."""
        text, body = self.parsing.text, ("VARIABLE", "TRANSITION")
        found = [each for each in self.tokens if each.type in _DESCRIPTORS]
        spans = [(text.rfind("\n", 0, each.start) + 1, each.start + len(each)) for each in found]
        written = [re.sub(r":\s+", ":", text[start:end].strip()) for start, end in spans]
        first_line = next((each.start for each in self.tokens if each.type in body), len(text))
        if written != list(wanted) or first_line < spans[-1][1]:
            self.rewrite(self.head, "\n".join(["@TABLE", *wanted]))
            done = 0
            for start, end in spans:
                self.edits.append((max(start, done), end, ""))
                done = end

    def lines(self, symmetry: Symmetry) -> Iterator[Iterator[Case]]:
        """Yield the cases of each line lazily, so that a table with too many is refused at once."""
        size, most = len(symmetry.places) + 2, MOST_CASES // len(symmetry.images)
        values = {str(state): [state] for state in range(self.states)}
        sets = {str(state): 1 << state for state in range(self.states)}
        variables: set[str] = set()
        for token in self.tokens:
            if token.type == "VARIABLE":
                name = str(token)
            elif token.type == "VALUES":
                words = self.entries(token, _VALUE, values)
                values[name] = [*dict.fromkeys(n for word in words for n in values[word])]
                sets[name] = sum(1 << state for state in values[name])
                if not words:
                    raise self.error(f"the variable {name} has no values", token)
                variables.add(name)
                if re.search(r"[][()]", token):
                    self.rewrite(token, f"{{{','.join(words)}}}")
            elif token.type == "TRANSITION":
                is_packed = self.states <= 10 and not variables and token.strip().isdigit()
                words = self.entries(
                    token, re.compile(r"\d") if is_packed else _ENTRY, values, size
                )
                named = [word for word in words if word in variables and len(values[word]) > 1]
                bound = {word: values[word] for word in named if named.count(word) > 1}
                if words[-1] in named and words[-1] not in bound:
                    cause = f"the output {words[-1]} has several values, so it must be an input too"
                    raise self.error(cause, token, [*_ENTRY.finditer(token)][size - 1].start())
                if (most := most - prod(map(len, bound.values()))) < 0:
                    cause = "with its symmetries, and the variables that a line repeats, the table"
                    raise self.error(f"{cause} has more than {MOST_CASES:,} cases", token)
                if re.search(r"\S\s+\S", token) and "," not in token:
                    self.rewrite(token, ",".join(words))
                yield _cases(words, [sets[word] for word in words], bound, symmetry)

    def entries(
        self, line: Token, entry: re.Pattern[str], values: dict[str, list[int]], size: int = 0
    ) -> list[str]:
        """Return the first `size` states or variables of a line, or all. Golly ignores any more."""
        words: list[str] = entry.findall(line)[: size or None]
        for at, word in enumerate(words):
            if word not in values:  # A list may be in the wrong brackets, which Golly lets pass.
                word = word.strip("[]()") if entry is _VALUE else word
                words[at] = word.lstrip("0") or "0" if word.isdigit() else word
            if words[at] not in values:
                raise self.error(self.why_unknown(word), line, [*entry.finditer(line)][at].start())
        if len(words) < size:
            cause = f"a transition has {size} entries in this neighbourhood, not {len(words)}"
            raise self.error(cause, line)
        return words

    def why_unknown(self, word: str) -> str:
        if "{" in word:
            return "a set of states needs a name: declare it above, as in var a={0,1}"
        if not word.isdigit():
            return f"{word[:40]!r} is neither a state nor a variable that was declared above"
        advice = "; commas may be left out only above all variables" if len(word) > 3 else ""
        return f"the states are 0 to {self.states - 1}, not {word[:40]}{advice}"


def _cases(
    words: list[str], sets: list[int], bound: dict[str, list[int]], symmetry: Symmetry
) -> Iterator[Case]:
    """Yield a line's cases, for each value of its `bound` variables: those that it repeats.

    As in Golly, the first variable by name varies fastest.
    """
    names = sorted(bound, reverse=True)
    for choice in product(*map(bound.__getitem__, names)):
        chosen = {name: 1 << state for name, state in zip(names, choice, strict=True)}
        centre, *ring, output = [chosen.get(*pair) for pair in zip(words, sets, strict=True)]
        yield from symmetry.cases(centre, ring, output.bit_length() - 1)

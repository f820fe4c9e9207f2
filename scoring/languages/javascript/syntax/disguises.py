"""Valid JavaScript and TypeScript that the grammar lacks."""

from scoring.syntax.disguises import Disguise

DISGUISES = (
    Disguise(rb"<\s*typeof\s+import\([^()]*\)\s*>(?=\()"),  # f<typeof import("x")>()
    Disguise(rb"(?<=\w)<(?:[^`<>\n]|<[^`<>\n]*>)*>(?=`)"),  # sql<Row>`...`
    Disguise(rb"(?<=[\w)])<\{[^`{}]*\}>(?=`)"),  # the same, with a type over several lines
    Disguise(rb"\bimport\([^()\n]*\)(?=(\.\w+)+[<\[])", filler=b"_"),  # import("fs").Dirent<string>
    Disguise(rb"(?<!&)&(?!&|#?\w+;)", b"|"),  # <p>R&D</p>
    Disguise(rb"&&(?=[^<>{}]*</)", filler=b"|"),  # <code>make && make test</code>
    Disguise(rb"\\(?=u(?![0-9a-fA-F]{4}|\{[0-9a-fA-F]+\})|x(?![0-9a-fA-F]{2}))|\0", b"_"),  # String.raw`C:\users`
    Disguise(rb"^(export|import) (?P<hide>(type|defer)(?= \*)|source(?= \w+ from))"),  # export type * from "x"
    Disguise(rb"^export [^;\n]* from \S+ (?P<hide>with \{[^{}]*\})"),
    Disguise(rb"\bfor \((?P<hide>using) ", b"const"),
    Disguise(rb"[<,]\s*(?P<hide>in out|in|out) [A-Z]"),  # interface Sink<in T>
    Disguise(rb"[\[,]\s*(?P<hide>object|string|number|symbol|any)\??: \w", filler=b"_"),  # a tuple's labels
    Disguise(rb"[\w>\]]\n(?P<hide> ) *<[A-Z][^\n(]*>\(", b";"),  # a generic overload after one with no semicolon
)

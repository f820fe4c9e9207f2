"""How web frameworks declare a route. The code that follows routes knows no framework."""

import re

from scoring.common.words import word_set
from scoring.usefulness.clients import METHODS

SOURCE = re.compile(r"\.(?:[cm]?[jt]sx?|py|go|java)$")
PACKAGE_ROOT = "src/main/"  # below it a folder named `example` is part of a package's name
# Next.js's two routers, SvelteKit and Remix.
ROUTED_FILE = re.compile(
    r"(?:^|/)(?:app/((?:.*/)?)(?:route|page)|routes/((?:.*/)?)\+server|pages/(.+)|app/routes/(.+?)(?:/route)?)"
    r"\.[cm]?[jt]sx?$"
)
ROUTING_FILE = re.compile(
    r"route|controller|\bviews?\b|\burls\b|endpoint|\bapi\b|handler|resource|command|\bcli\b", re.I
)
ROUTING_FOLDER = re.compile(r"(?:^|/)(?:route[rs]*|controllers?|views|endpoints|handlers|api)/")
ENTRY_FILE = re.compile(
    r"(?:^|/)(?:app|main|server|routes|router|urls|views|api|web|auth|resources|handlers?|cli|__main__)\.\w+$"
)
NAMED_BY_ITS_FOLDER = re.compile(
    r"/(?:index|__init__|urls|views|api|endpoints|handlers?|controllers?|rout\w+|resolvers?|mutations|queries|schema)\."
)

# `router.get`, `r.GET`, `@Get` and `@GetMapping`.
ONE_METHOD = re.compile(rf"({'|'.join(METHODS)})(?:Mapping)?", re.I)
ANY_METHOD = word_set("route all api_route path re_path url add_url_rule Any Handle HandleFunc RequestMapping")
ROUTERS = re.compile(r"rout|app|api|server|mux|group", re.I)  # whose `get` declares a route even without a slash
HANDLER_FIRST = word_set("add_resource")
NAMING_KEYWORDS = ("name", "endpoint", "basename")
GROUPS = word_set("Group Route PathPrefix basePath")
PREFIX_KEYWORDS = ("prefix", "url_prefix")
METHOD_KEYWORDS = ("method", "methods")
REGISTRATION_KEYWORDS = ("route", "regex", "rule", "view", "view_func")
PATH_KEYWORDS = ("value", "path")
ANNOTATION = re.compile(r"""^\s*@(Get|Post|Put|Patch|Delete)\(\s*(?:["'`]([^"'`\n]*))?""", re.M)  # NestJS
COMMAND = "command"

# Django REST framework: one registration makes a route for each action.
RESOURCE = "register"
RESOURCE_SUFFIX = "ViewSet"
RESOURCE_ACTIONS = (
    ("GET", "list", "list"),
    ("POST", "list", "create"),
    ("GET", "detail", "retrieve"),
    ("PUT", "detail", "update"),
    ("PATCH", "detail", "partial_update"),
    ("DELETE", "detail", "destroy"),
)
EXTRA_ACTION = "action"
# Where a class that serves a route does the work of a method, if it has no member of that method's name.
CLASS_HANDLERS = {
    "GET": ("list", "retrieve", "get_queryset", "get_context_data"),
    "POST": ("form_valid", "create", "perform_create"),
    "PUT": ("update", "perform_update"),
    "PATCH": ("update", "perform_update"),
    "DELETE": ("perform_destroy",),
}

RESOLVING_FILE = re.compile(r"resolver|mutation|quer(?:y|ies)|schema|graphql|gql", re.I)
RESOLVING_WORDS = "resolvers mutations schema"  # a small project keeps them all in one file of such a name
MUTATION_METHODS = ("perform_mutation", "mutate_and_get_payload", "mutate")  # Graphene

# Reading a file's text for these is far cheaper than parsing it.
_LABEL = r"""\s*(?:\{?\s*(?:path|value|route|regex|rule)\s*[:=]\s*)?r?["'`]\^?([^"'`\n]{0,200})"""
MOUNT = re.compile(rf"(?:prefix\s*[=:]|(?:Controller|RequestMapping|Route|Group|Mount|Namespace|\.use)\(){_LABEL}")
REGISTRATION = re.compile(
    r"""["'`](?:[A-Z]+ )?[/^]|route|Route|path\(|url\(|register\(|command|_resource|@\w+Mapping"""
)
DECLARATION = re.compile(
    rf"(?:[.@](?i:{'|'.join(METHODS)}|all|any|route|register|handle(?:func)?)\(|(?:path|url|Mapping|_rule)\("
    rf"|_resource\(\w+,|name=){_LABEL}"
    r"""|\.command\(\s*(?:["']([\w-]+)|[^\n]{0,200}\n(?:[^\n]{0,200}\n){0,20}?\s*(?:async )?def (\w+))"""
)

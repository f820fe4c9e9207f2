"""How tests name a route or a command. Patterns are compiled on first use, since most tests need none."""

from scoring.common.words import word_set

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
BY_NAME = word_set("reverse reverse_lazy url_for url_path_for")  # these take a route's name, and not its path
FILLS_IN = word_set("format replace formatted")
NAVIGATIONS = word_set("goto visit get url open navigate")
OPENS = word_set("visit goto render mount should and type fill")
LAUNCHERS = r"(?:python[\d.]*|node|npx|npm|pnpm|yarn|uv|run|tsx|ts-node|sh|bash|manage\.py)"
FAKE_SERVERS = word_set("msw nock responses respx requests_mock httpretty")  # their `get` takes a route too
FAKES_THE_SERVER = r"\.(?:intercept|route|routeFromHAR|route_from_har)$"
PROCEDURES = word_set("query mutation subscription handler")  # what the builder of a tRPC or oRPC procedure ends with
# The first field of a GraphQL operation says what a request to the one route does.
OPERATION = r"\s*(query|mutation)\b[^{]*\{\s*(?:\w+\s*:\s*)?(\w+)"
SIGNS_OF_GRAPHQL = ("graphql", "GraphQL", "gql", "mutation ", "mutation(")
SENDS_A_DOCUMENT = word_set(
    "post send request fetch inject query mutate mutation execute executeOperation execute_sync graphql graphql_sync"
)
PARSES_A_DOCUMENT = "graphql"  # when it is given nothing else, such as a schema
MESSAGES = word_set("Response Headers MockAgent")

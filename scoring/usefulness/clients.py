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
# The first field of a GraphQL operation says what a request to the one route does.
OPERATION = r"^\s*(?:(query|mutation)\b[^{]*)\{\s*(?:\w+\s*:\s*)?(\w+)"

from tests.app.conftest import api, bot, database, database_url, environment, github, private_key  # noqa: F401

"""Packages whose functions check nothing for a test, unless their names say so. Any other package might."""

from scoring.tracing.library import Library

_WEB = """aiohttp asgiref bottle bs4 channels django django_filters falcon fastapi flask flask_* graphene graphql grpc
h11 h2 html5lib httpcore httpx itsdangerous jinja2 litestar lxml mako markupsafe multidict parsel playwright quart
requests rest_framework sanic selenium starlette strawberry tornado twisted urllib3 uvicorn w3lib websockets werkzeug
wtforms yarl zope"""
_STORES = """aiosqlite alembic amqp asyncpg azure billiard boto3 botocore celery elasticsearch fakeredis
firebase_admin google kafka kombu mongoengine mongomock moto motor peewee pika psycopg psycopg2 pymongo pymysql redis
rq sqlalchemy sqlmodel supabase vine"""
_DATA = """attr attrs cattrs cbor2 dacite dask jax marshmallow matplotlib msgpack msgspec networkx numpy openpyxl
orjson pandas PIL polars pyarrow pydantic pydantic_core pydantic_settings ruamel scipy shapely simplejson sklearn
sympy tensorflow toml tomli tomli_w tomlkit torch ujson xarray xmltodict yaml"""
_TEXT_AND_TIME = """arrow babel bleach chardet charset_normalizer croniter dateparser dateutil docutils humanize idna
inflect inflection markdown markdown_it pendulum phonenumbers pygments pytz regex semver slugify tzlocal unidecode"""
_TOOLS = """aiofiles anyio argon2 bcrypt cachetools cleo click colorama cryptography dotenv filelock funcy gevent jose
jwt loguru more_itertools nacl OpenSSL packaging passlib pexpect platformdirs prometheus_client psutil pyotp rich
setuptools six sortedcontainers structlog tabulate tenacity toolz tqdm trio typer typing_extensions wrapt"""
_SERVICES = "anthropic openai sentry_sdk keyring stripe telegram twilio"
_TEST_DATA = "factory faker freezegun model_bakery polyfactory time_machine"

library = Library(" ".join((_WEB, _STORES, _DATA, _TEXT_AND_TIME, _TOOLS, _SERVICES, _TEST_DATA)))
library.inert()

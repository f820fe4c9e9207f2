"""Every word that usefulness rests on. The logic that reads them holds none of its own."""

from typing import NamedTuple

from scoring.common.words import word_set
from scoring.usefulness.terms import Terms


class Topic(NamedTuple):
    does: str  # completes "`name` ..."
    impact: int
    words: Terms  # mean this topic wherever they stand
    hints: Terms  # mean other things too, and only add weight
    # A guard runs in front of every handler, so its words in a body say little about the rest of that body.
    is_guard: bool = False
    is_flow: bool = False  # a settled pattern of several steps, however little code it takes


MONEY = Topic(
    "handles money",
    5,
    Terms(
        """money debt settlement payment pay payout refund invoice billing billable charge discount coupon price pricing
        tax vat fee commission wallet ledger payroll salary purchase withdraw withdrawal deposit chargeback proration
        prorate exchange_currency convert_currency subtotal trade trading drawdown stop_loss interest_rate exchange_rate
        credit_card debit"""
    ),
    Terms(
        """expense settle bill amount cents currency balance cost total credit quota paypal equity margin broker
        gateway"""
    ),
)
ACCESS = Topic(
    "controls access",
    5,
    Terms(
        """authorize authorization authz permission rbac acl access_control can_access has_access check_access
        require_auth require_role has_role require_admin is_admin superuser privilege impersonate tenant
        auth_middleware auth_guard login_required csrf cors same_origin allowed_host is_owner"""
    ),
    Terms("role forbidden unauthorized deny denied scope owner admin restriction policy access security"),
    is_guard=True,
)
SECRETS = Topic(
    "protects secrets",
    5,
    Terms(
        """encrypt decrypt hash_password password_hash verify_password check_password reset_password password_reset
        change_password password_change update_password set_password verify_token validate_token verify_signature hmac
        jwt bcrypt argon2 pbkdf2 scrypt cipher totp mfa two_factor 2fa 2_fa secret redact private_key oauth o_auth oidc
        saml refresh_token api_key passkey webauthn"""
    ),
    Terms("hash salt signature digest nonce password verify bearer"),
    is_guard=True,
)
INJECTION = Topic(
    "guards against injection",
    5,
    Terms(
        """xss escape_html html_escape sanitize_html sanitize_url sanitize_sql escape_sql escape_shell shell_quote
        purify safe_join safe_url safe_redirect local_redirect path_traversal ssrf untrusted prototype_pollution
        sql_injection"""
    ),
    Terms("sanitize escape malicious"),
)
DATA = Topic(
    "can destroy or corrupt data",
    5,
    Terms(
        """delete_account account_delete account_deletion delete_user close_account remove_account delete_organization
        delete_org delete_team delete_workspace delete_tenant purge wipe erase anonymize bulk_delete delete_all
        drop_table drop_database migrate_data data_migration restore_backup deletion_protection"""
    ),
    Terms("backup restore cascade irreversible"),
)
SAFEGUARD = Topic(
    "is a safeguard",
    4,
    Terms(
        """sanitize sanitizer rate_limit rate_limiter ratelimit throttler allowlist whitelist blocklist
        blacklist denylist is_allowed sandbox lockout lock_user lock_account ban_user captcha csp security
        signature otp verification_code traversal"""
    ),
    Terms("secure unsafe signed allowed boundary violation verification throttle guard"),
    is_guard=True,
)
SIGN_IN = Topic(
    "is part of signing in",
    4,
    Terms(
        """login log_in logout signin sign_in signup sign_up authenticate authentication auth oauth sso saml
        register_user create_user create_account password credential access_token refresh_token"""
    ),
    Terms("token session register account"),
    is_guard=True,
    is_flow=True,
)
CORE_FLOW = Topic(
    "is part of a core flow",
    4,
    Terms(
        """checkout cart basket place_order create_order submit_order booking reservation appointment onboarding
        entitlement"""
    ),
    Terms("order subscription shipping inventory"),
    is_flow=True,
)
STORAGE = Topic(
    "moves stored data",
    4,
    Terms("migrate migration backup rollback reconcile replicate"),
    Terms("sync transaction commit upsert restore"),
)
PERSONAL = Topic(
    "handles personal data",
    4,
    Terms("pii gdpr personal_data ssn date_of_birth passport medical patient consent"),
    Terms("birth phone address"),
)
TOPICS = (MONEY, ACCESS, SECRETS, INJECTION, DATA, SAFEGUARD, SIGN_IN, CORE_FLOW, STORAGE, PERSONAL)
FEATURE = 3  # the impact of code that is about none of them

# Code with such a name only shows or describes something, whatever its subject.
PRESENTATION = Terms(
    """format label title icon color colour theme style class_name tooltip badge placeholder display pretty humanize
    truncate capitalize pluralize initials avatar animation repr to_string describe logger logging debug spinner
    skeleton banner greeting"""
)
WRITES = Terms(
    """insert upsert commit save create update delete destroy remove write put post patch send publish enqueue
    bulk_create flush unlink rmtree"""
)
STORES = Terms("db database session repository repo store objects prisma supabase collection table cursor model fs")
COLLABORATORS = Terms("service client repository repo store gateway manager api adapter provider engine")
LAYOUT = Terms("api app src index page route view handler controller component screen default get post put patch py")
ROLES = frozenset({"button", "heading", "link", "textbox", "alert", "dialog", "listitem", "img"})
SCENERY = Terms("seed factory fixture fake mock sample create_app")
USER_ACTIONS = Terms("click dblclick fill type press check uncheck select_option select set_input_files drag send_keys")
# What a browser test does that submits something.
SUBMITS = Terms(
    "save submit send create confirm complete continue publish add delete remove upload sign approve finish"
)

ACCOUNTS = Terms(
    "user account team org organization tenant owner member workspace household group project customer company"
)
OTHERS = Terms("other another second different foreign unrelated wrong non")
CONCEALED = Terms("hidden draft private unpublished unlisted unapproved embargo scheduled confidential restricted")
ABSENT = Terms("nonexistent non_existent non_existing not_exist missing unknown")
OUTSIDERS = Terms("stranger outsider attacker intruder victim")
SIGN_IN_PAGES = Terms("login log_in signin sign_in")
ENTRANCES = Terms(f"{SIGN_IN_PAGES.source} signup sign_up register authenticate authorize access_token auth_token")
SECRET_FIELDS = Terms("password secret api_key private_key")
SEEDS = Terms("create save commit insert")
BUILT_IN_METHODS = word_set(
    """append push join split map includes some every toString json items keys values startswith endswith lower strip
    replace format decode encode then catch finally createCaller"""
)
LOOKUPS = Terms("find get count query first all filter refresh reload exists")
HOUSEKEEPING = Terms("new from to set with load list connect configure reset close stop")  # as the first word of a name
SENDS = Terms("post put patch send")
BODY_KEYS = ("body", "data", "json", "form", "payload")
# In a route or a handler's name these say more than in other code, where they are ordinary words.
ROUTE_WORDS = {
    SIGN_IN: Terms("register registration session verify_email confirm_email invite invitation token"),
    ACCESS: Terms("role membership grant"),
    MONEY: Terms("bill expense transfer settle"),
}
# Logic under a folder or in a file of such a name is rarely an ordinary feature.
SENSITIVE_PLACES = Terms(
    "auth oauth authentication authorization permission policy acl rbac security guard billing payment"
)
RULES_FILES = (".rules", ".rules.json", ".rego", ".cedar")
RUNS_BY_NAME = word_set("call_command send_task render_to_string get_template")  # the framework finds the code
STATUS = Terms("status code")
STATUS_FIELDS = frozenset({"status", "status_code", "statusCode", "StatusCode", "Code"})
ERROR_FIELDS = Terms("error err detail exception exc")
REJECTIONS = Terms("status_400")  # in code that matters, a bare 400 is as often a wrong password as a malformed body
STATUS_NAMES = {"ok": 200, "created": 201, "accepted": 202, "nocontent": 204, "found": 302, "badrequest": 400}
STATUS_NAMES |= {"unauthorized": 401, "forbidden": 403, "notfound": 404, "methodnotallowed": 405, "conflict": 409}
STATUS_NAMES |= {"unprocessableentity": 422, "toomanyrequests": 429, "internalservererror": 500}
REFUSED_STATUSES = frozenset({401, 403, 429})
MINOR_STATUSES = frozenset({400, 404, 405, 406, 410, 415, 422})
REFUSALS = Terms(
    """unauthorized unauthenticated forbidden permission_denied access_denied not_authorized not_authenticated
    permission_error authorization_error authentication_error authentication_exception
    authentication_failed privilege not_enough_permission
    invalid_token token_invalid token_expired expired_token
    invalid_credential invalid_signature bad_signature suspicious csrf http_401 http_403"""
)
DENIALS = Terms("forbidden unauthorized access_denied permission_denied not_authorized have_permission")  # on a page
DENIAL_SIGNS = ("forbid", "authori", "denied", "permission")  # only a test that holds one is searched for those
MINOR_ERRORS = Terms(
    """not_found does_not_exist malformed invalid_json json_decode syntax_error type_error not_implemented bad_request
    http_400 http_404 http_405 http_422 warning"""
)
MALFORMED_INPUT = r"""^\s*\{(?:[^}]*$|\s*[^\s"}])|(?:not|invalid|bad|broken|malformed)[\w -]{0,8}json"""
HOSTILE_INPUT = (
    r"^<script>$|<script[^>]*>\s*(?:alert|document\.|window\.|evil|steal)|javascript:"
    r"|\bon(?:error|load)\s*=|'\s*(?:or|union)\s.*(?:=|select)|;\s*drop\s+table|\.\./\.\./.*(?:etc|passwd)"
    r"|//evil|\$\(\w+.*\)|;\s*rm\s+-"
)
# Few files hold any of these, and only the tests of those are searched for a payload.
HOSTILE_SIGNS = (
    *("<script", "javascript:", "onerror", "onload", "' or ", "'or ", "union select", "drop table"),
    *("/etc", "passwd", "//evil", "$(", "rm -"),
)

"""Every guess at intent from English words: in titles, comments and names. A guess only ever spares a test.

The exceptions are marked. They pick out what a rule is about, or read what a title says outright.
"""

import re
from functools import lru_cache

from scoring.common.classes import lazy
from scoring.common.words import words
from scoring.facts.tests import TestFacts
from scoring.syntax.nodes import Assign, Import
from scoring.syntax.queries import holds, walk

_REACH_OF_A_COMMENT = 3  # lines


class Phrases:
    """Patterns, which spaces separate, to find as whole words. `doesNotThrow` reads as `does not throw`."""

    def __init__(self, *lines: str) -> None:
        self.source = rf"\b({'|'.join(' '.join(lines).split())})((?<=[a-z])\d+)?\b"  # `empty2` is a second `empty`
        self.within = lru_cache(maxsize=10_000)(self._within)

    @lazy
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self.source)

    def _within(self, text: str) -> bool:
        return self._pattern.search(words(text)) is not None

    def in_titles(self, test: TestFacts) -> bool:
        """Its own, or those of its suites."""
        return self.within(test.title) or any(map(self.within, test.suite))

    def in_remarks(self, test: TestFacts) -> bool:
        return self.within(test.docstring) or any(self.within(text) for _, text in test.comments)

    def stated(self, test: TestFacts, suite: bool = False) -> bool:
        return (self.in_titles(test) if suite else self.within(test.title)) or self.in_remarks(test)

    def stated_of(self, line: int, test: TestFacts) -> bool:
        """A comment further up or down speaks of another step."""
        near = (text for at, text in test.comments if line - _REACH_OF_A_COMMENT <= at <= line + 1)
        return any(map(self.within, (test.title, test.docstring, *near)))


# The test's point is only that a call gets through.
_NEGATION = "(not?|never|without|doesnt|dont|shouldnt|wont|didnt|nothing)"
NO_ERROR = Phrases(
    rf"{_NEGATION}(\s\w+){{0,4}}\s"
    r"(throw|rais|panic|crash|fail|err|\w*exception|break|reject|warn|complain|leak|block|stop|time\s?out)\w*"
)
DENIES = Phrases(_NEGATION)
RAISING = Phrases(r"throw\w* rais\w+")
_AN_ERROR_COMES = Phrases(r"raises throws rejects (should|must)\s(raise|throw|reject)")
COPES = Phrases(
    r"crash\w* explode\w* blow\w* panic\w* hang\w* segfault\w* stack\soverflow deadlock\w* recurs\w+ nothrow noraise",
    r"smoke sanity no\s?op idempotent graceful\w* harmless safe safely silent\w* tolerat\w+ ignor\w+ swallow\w*",
    r"suppress\w* surviv\w+ (get|got|reach\w*)\s(here|this)",
)
GETS_THROUGH = Phrases(
    NO_ERROR.source,
    COPES.source,
    r"accept\w* allow\w* permit\w* compiles?",
    r"returns?\s(on|after|once|immediately|promptly) returns$",
    r"terminates? termination endless infinite avoids? regression (issue|gh|bug)\s?\d+",
    r"(import|pickl|hash|seriali[sz]|copy|compar)e?able",
    r"context\sloads can able possible warm\s?up cleanly (does|do)\snothing",
    r"bench\w* perf performance ts\sexpect\serror",
)
# Where a test looks at a result, these speak of that result.
SURVIVES = Phrases(GETS_THROUGH.source, r"succe\w+ valid pass passes ok okay imports?")
_SAYS_WHY_NOTHING_IS_CHECKED = Phrases(
    RAISING.source, r"succe\w+ ok okay regression (issue|gh|bug)\s?\d+ https? ts\sexpect\serror bench\w* compiles?"
)
# A test of an odd input or state, with nothing to look at afterwards, is there to show that the code copes with it.
ODD_CASE = Phrases(
    "no not non none null undefined missing empty without unknown invalid twice again already closed unset absent",
    "edge corner custom disabled error errors exception failure",
)
VALIDATOR = Phrases(
    r"assert\w* check\w* validat\w+ verif\w+ ensure\w* expect\w* require\w* must clean parse raise wait guard enforce",
    r"test\w* compile",
)
PARSER = Phrases(r"^(loads?|open|decode|deseriali[sz]e|from\s?(string|json|dict|bytes))$")
ONLY_SHOWS = Phrases(
    r"\w*(print|console|log|sleep|gather|run|promise|append|push|commit|write)\w* act$ wait\sfor add\w*"
)
LOOKS_ON = Phrases(r"screenshots? visual captures? ^wait\sfor\stimeout")
SETTLES = Phrases("^(ready|listen|close|aclose)$")  # getting through these is all that there is to see of them
STARTS_IT = Phrases("^(subscribe|then|catch|finally)$")  # these only set going what the call before them made
AN_ERROR = Phrases("(error|exception|exit|interrupt)$")
AN_ASSERTION = Phrases(r"^(expect|assert)\w*")
ASSERTS = Phrases("^expect$ ^assert")
_MEASURES = Phrases(r"bench(mark\w*)? perf performance stress smoke")
BENCHMARK = Phrases(r"bench(mark\w*)?")

_OUTCOME_VERBS = """return give yield equal contain include show display hide raise throw reject refuse emit send log
add remove create update delete set store save record increment reset clear call redirect filter sort compute
calculate convert produce prevent block navigate"""
_OUTCOME_VERB = f"({'|'.join(_OUTCOME_VERBS.split())})"
# In a bare form, most of those are nouns too.
OUTCOME = Phrases(
    rf"{_OUTCOME_VERB}s (should|must)\s(not\s)?({_OUTCOME_VERB}|have|be) (?<!with\s)correct(ly)? [1-5]\d\d",
    r"(is|are|be|gets?)\s(not\s)?(?!(use|calle|allowe|accepte|supporte|importe|loade|handle)d)\w+ed",
)
_ONLY_RUNS = Phrases(
    r"^(should\s)?(render|run|open|work|handle|load|start|stop|mount|unmount|build|init\w*|connect|close|support|boot|"
    r"compile|import|parse|construct|instantiate|execute|complete|finish|do|take|pass|test|cover|exercise)(e?s)?",
)
_A_SENTENCE = re.compile(r"((should|must) \w+|(?!should|must)[a-z]+[^su]s) \S")  # a verb, and what it acts on
PRESENCE = Phrases(
    r"defined undefined exists? presen\w+ none null something instances? has have includes? contains?",
    r"populat\w+ exposes? exports? creat\w+ construct\w* instantiat\w+ init\w* loads? builds?",
)
A_TYPE = Phrases(
    r"types? typed (str|string|number|numeric|int|integer|float|bool|boolean|list|array|dict|object|tuple|function)s?",
    r"bytes text unicode promise map date (data\s?)?frames? series ndarray tensors? cast conver\w+ coerc\w+",
)
_AN_EMPTY_ONE = Phrases(r"returns?\s(an?\s)?empty")
_ITS_INPUT = re.compile(r"\b(handles?|with|when|if|given) .*")
A_SHAPE = Phrases(r"structure\w* shape keys? fields? propert\w+ attributes? schema complete")
ANY_WILL_DO = Phrases(
    r"non\s?(empty|zero) not\s(be\s)?empty least some any positive presen\w+ exists? has have includes? provide[sd]?",
    r"detect\w* finds? found flag\w* reports? warn\w* rejects? fail\w* invalid match\w* triggers? allow\w* access",
    r"not never even still",
)
A_COMPLAINT = Phrases(r"(error|exception|warning|issue|violation|finding|problem|failure|conflict)s?")
PICKS = Phrases(r"^(find\w*|filter|match\w*|search|query|get$|get\s(all\s)?by|index|some|every|count|first|exec$)")
SAME_DATA = Phrases(r"(json|json\s(loads|parse)|^list|entries|items|values|keys|strip|trim)$")  # in another form
AWAITS = Phrases(r"(asyncio\srun|until\scomplete)$")
MAKES_TEXT = Phrases(r"lower\w* decode read\w* render\w* format\w* text getvalue")
LOOKS_UP = Phrases(PICKS.source, r"get\w* look\w* load\w* read\w* resolve\w* detect\w* try pop next fetch\w*")
EITHER = Phrases("or either optional none null")
TRIES_THE_RUNNER = Phrases(
    r"sanity canary jest vitest pytest runs?\stests (test|testing)\s(set\s?up|environment) file\sis\snot\sempty"
)
HOLDS_A_PLACE = Phrases(r"^(test\s)?(no|none|nothing|noop|dummy)")
A_STAGE = Phrases(r"^(test\s)?(set\s?up|before|after|tear\s?down|clean\s?up|shut\s?down|dispose)(\s\w+)?$")
ANSWERS_LATER = Phrases(
    r"(resolves?|settles?)(?!\s(to|with|the|an?)\b) (calls?|invokes?)(\s\w+){0,2}\scallback(?!\swith)",
    r"(resolved|fulfilled|the)\spromise waits?\s(for|until)",
)
ON_PURPOSE = Phrases(
    r"intentional\w* deliberate\w* on\spurpose empty\stest ^see see\stest",
    r"(covered|coverage|tested|verified)\s(\w+ly\s)?(by|in|via|elsewhere|as\spart)",
    r"(no|not)\s(testable|applicable) untestable nothing\sto\s(test|check|assert)",
    r"not\s(needed|supported) (does\snot|doesn\s?t)\ssupport",
)
_EITHER_WILL_DO = Phrases(
    r"either acceptable depend(s|ing)\son not\sguaranteed (may|might|could)\s(or|not|fail|succeed|throw)",
    r"(may|might|could)\s(be|return|reject|raise) (may|might|could|can)(\s\w+){1,5}\sor",
    r"(both|also)(\s\w+){0,2}\s(ok|okay|fine|valid) if(\s\w+){2,8}\s(should|must)",
)
_UNFINISHED = Phrases(r"todo fixme for\snow yet stub")
UNPREDICTABLE = Phrases(
    r"id ids uuid\w* rand\w* now time\w* date\w* today token\w* secrets? hash\w* crypto nonce salt", r"\w+ed\sat$"
)
CONVERTS = Phrases(r"^(format|parse|convert|to)")  # a time that it is given, which the test can predict
LOGGING = Phrases(r"console log logs logg\w+ print\w* warn\w* echo debug")
A_LOGGER = Phrases(r"^(mock\s)?(console|logger|logging)")
HOW_OFTEN = Phrases(r"once twice times each every only retr\w+ again cach\w+ debounc\w+ throttl\w+ when if")
ABOUT_ARGUMENTS = Phrases(r"with\w* any\s(call|await) has\s(calls|awaits)")
EXIT_STATUS = Phrases(r"(exit|return)\s?(code|status)")
IS_ACCEPTED = Phrases(r"validat\w+ accepts? allows? works 0 zero empty none null")  # no check may turn the value away
TAKEN_AS_GIVEN = Phrases(  # where something else might have come of it
    r"valid accepted allowed succe\w+ ok pass\w* preserv\w+ unchanged keeps? overrid\w+ preced\w+ wins",
    r"max\w* min minimum boundar\w+ edge limit\w*",
)
ONLY_READS = Phrases(r"^(get|is|has|can|find|list|count|read|format|parse|to|render)")
A_QUESTION = Phrases(r"^(is|has|can|should|supports?)")
_GENERATED = re.compile(r"@generated|do not edit|(file|code) (is |was )?generated from", re.I)
_NOT_ITS_SUBJECT = re.compile(r"^tests? | tests?( case)?$")
_TEST_TOOL = Phrases(r"stand\sin helper fake stub double")
A_DOUBLE = Phrases("mock fake stub spy dummy")
OUT_OF_REACH = Phrases(
    r"unavailable unreachable offline quota rate\slimit\w* network docker credentials api\skey",
    r"not\s(installed|running|reachable|configured|available\sin)",
)
RETIRED = Phrases(
    r"removed deleted retired obsolete deprecated superseded no\slonger (moved|migrated)\sto replaced\s(by|with)",
    r"now\s(handled|done) (covered|tested)\s(by|in)",
)

# What looks idle is the very subject.
TYPES = Phrases(r"types? typed typings? type\s?check\w* inference infers? inferred assignab\w+ readonly")
_FOLDER_OF_TYPE_TESTS = Phrases(r"tests?\s(type\s?script|typings?|d|mypy|pyright) (types?|typing)\s?(tests?|checks?)")
TYPE_LEVEL = Phrases(
    r"type\s(level|only) compile\stime ts\sexpect\serror infers? inference (not|to|must)\scompile comparable compiles$"
)
REJECTED_BY_TYPES = Phrases(r"^ts\sexpect\serror")
AN_ANSWER = Phrases("^(true|false)$")
EQUALITY = Phrases(
    r"eq ne equal\w* identi\w+ reflexiv\w+ compar\w+ cmp hash\w* cach\w+ memo\w* determinis\w+ singleton itself",
    "nan stable ordering",
)
PROMISES = Phrases("promises? coroutines? awaitable")
STRUCTURE = Phrases(
    r"architect\w* boundar\w+ layer\w* convention\w* lint\w* licen[sc]e sync generat\w+ template import(s|ed|ing)?",
    r"depend\w+ direct(ly|ives?|or(y|ies)) contract guard\w* hard\s?coded",
)
PLATFORM = Phrases(
    r"\w*(platform|version|support|enabled|available|windows|linux|darwin|environ|feature|settings|config)\w* ^env$",
    r"viewport python py\s?\d+ pypy goos",
)
VARIES = Phrases(
    r"windows linux mac\s?os darwin pypy platforms? backends? optional(ly)? not\s(all|installed|available) in\sci"
)
ONLY_IF = Phrases(
    r"impl(y|ies) or (if|when|where)\s(any|present|available|applicable|supported|they\sexist|it\sexists)"
)
PRIVATE_PARTS = Phrases(r"private internal\w*")
TRANSLATION_CODE = Phrases(r"translat\w+ i18n\w* l10n intl locali[sz]\w+ \w*gettext")
RUNS_TWICE_ON_PURPOSE = Phrases(
    r"again twice second 2nd another still after\w* repeat\w* rerun cach\w+ idempot\w+ leak\w* reset\w* isolat\w+",
    r"already clean\w* restor\w+ between previous subsequent order persist\w* shar\w+ parallel",
    r"throttl\w+ rate\slimit\w*",
)

# Someone else relies on what the test pins.
PUBLIC_CONTRACT = Phrases(r"public api entry\w* re\s?exports? compat\w* alias\w* circular deprecated")
AN_INTERFACE = Phrases(r"interface protocol contract conform\w*")
CONFORMS = Phrases(r"implements? conforms? satisf(y|ies)")
IMPORTS = Phrases("imports? importable loads?")
COUNTS = Phrases(r"counts? total\w* num number size duration elapsed length scores? rate ratio ms stat(istic)?s")
HAS_A_SIGN = Phrases(r"delta diff\w* change\w* profit\w* gain loss pnl balance offset index trend slope growth")
A_RANGE = Phrases(
    r"negative positive zero range bound\w* clamp\w* floor minimum below least valid",
    r"between cap(s|ped)? max\w* exceed\w* within",
)
SOMEONE_ELSE_DEPENDS = Phrases(
    r"wire protocol magic opcodes? headers? mime rfc\w* spec standard seriali[sz]\w+ persist\w* stored database db",
    r"schema abi api public compat\w* stable frozen contract pin(s|ned)? exit http urls? endpoints? sync",
    r"match(es)? mirrors? prices? pricing costs? fees? commissions? cents tax vat credits? plans? tiers?",
    r"secur\w+ legal analytics telemetry events? (content|media)\stype order permissions? drift\w* accident\w*",
)
_PINS_ON_PURPOSE = Phrases(
    r"contracts? lock(s|ed) pin(s|ned)? frozen guards? regressions? invariants? intentional\w* deliberate\w*",
    r"by\sdesign must\s(not\schange|stay|remain) compat\w*",
)
_A_REPORT = re.compile(r"(?:\b|_)(?:issues?|gh|bug|ticket|pull)[\s_/#-]*(\d+)|#(\d{2,})\b", re.I)
_TIES_IT_TO_ANOTHER = re.compile(r"\b(match(es)?|mirrors?|sync|order|stable|frozen|pin(s|ned)?)\b")
A_PROMISED_DEFAULT = Phrases(
    r"wire protocol rfc\w* spec abi compat\w* stable pin(s|ned)? prices? pricing fees? tax secur\w+ legal drift\w*",
    r"accident\w* match(es)? mirrors? seriali[sz]\w+",
)
CANARY = Phrases(
    r"canary upstream assum\w+ sanity smoke contract rel(y|ies)\son polyfill\w* patch(ed|es|ing) shim\w* compat\w*",
    r"native builtin third\sparty learning what\swe\sexpect jest vitest pytest fixtures?",
)
NUMBER_LIMITS = Phrases(r"(max|min)\s(value|safe|u?int\d*) unsigned (leading|trailing)\szeros epsilon")
# These excuse a test of a dependency, and no test of logic that was pasted into its file.
OF_THE_SURROUNDINGS = Phrases(r"environment setup set\sup baseline control reference regression bug issue")
GUARDED_PROPERTY = Phrases(
    r"xss csrf xsrf ssrf idor rbac acl injections? escap\w+ unescap\w+ saniti[sz]\w+ traversal tamper\w*",
    r"forg(ed|ery) spoof\w* (un)?authori[sz]\w+ unauthenticated forbidden permissions? privilege\w*",
    r"access\s(control|denied) denie[sd] deny redact\w* integrity checksum constraint corrupt\w* atomic\w*",
    r"rolls?\s?back malicious attack\w* insecure security",
    r"^is\s(revoked|admin|superuser|authenticated|banned|locked\sout|account\s(non\s)?locked|trusted)$",
)

# What a piece of the product is for.
EXTENDS_A_LIBRARY = Phrases(r"install\w* \w*patch\w* polyfill\w* shim\w* extend\w* register\w* freeze fake\w* mock\w*")
SEEDING = Phrases(r"db database prisma seed\w* session auth create\w* insert\w* factory")
UNUSED_ON_PURPOSE = Phrases(r"noqa(\s(\w+\s)*f\s?401|$) unused\s(import|vars)")
MAKES_FILES = Phrases(r"te?mp\w* mkd\w+ write\w* copy\w* touch")
A_SEARCH = Phrases(r"^(includes|contains|test|match|search|index\sof|findall)$")
LOOKS_INSIDE = Phrases("^(get|has|keys|values|items|find|filter|map|some|includes)$")
RESHAPES_TEXT = Phrases(r"(replace|replace\sall|split|slice|format\sto\sparts)$")
EDGE_OF_THE_SYSTEM = Phrases(
    r"api http\w* fetch\w* request\w* client axios urllib\d? aiohttp graphql apollo trpc rpc socket\w* websocket",
    r"ws ssh swr query mutation db database sql\w* prisma supabase firebase firestore mongo\w* redis orm",
    r"repositor\w+ repo dao storage cache s3 boto\d? objects commit save persist\w* e?mail\w* smtp\w* sms send\w*",
    r"notif\w+ alert\w* webhook\w* publish\w* emit\w* dispatch\w* broadcast\w* signal\w* queue\w* enqueue delay",
    r"apply\sasync kombu kafka (sub)?process spawn exec\w* shell exit kill fs shutil write\w* print\w* echo stdout",
    r"stderr console log logs logg\w+ warn\w* sentry clock time timers? now sleep random uuid analytics telemetry",
    r"track\w* metrics? posthog navigat\w+ router redirect\w* history toast\w* snackbar clipboard download\w*",
    r"upload\w* stripe gateway sdk connect\w* env auth\w* session i18n\w* translat\w+ media window document",
    r"navigator terminal prompt\w* browser stdin server",
)
DRIVES_A_PROJECT = Phrases(r"test\w* helpers? harness cli runner fixtures? e2e")  # a package, by its name
WAITS = Phrases(r"then login sign\s?(in|up) run find get post")
WAITS_TO_LOAD = Phrases(r"^wait\sfor\s(selector|url)")
FIXED_ELSEWHERE = Phrases(r"protocol wire rfc\w* ieee iso specification opcodes? bytes? bits? abi 0\s?x\s?[\da-f]+")
SPEAKS_A_PROTOCOL = Phrases(r"(?<!context\s)protocols? rfc\w* codecs? drivers? client\slibrary bindings")
ACCESSIBILITY_SCAN = Phrases(r"axe a11y")

# The exceptions.
HOW_IT_WENT = Phrases(
    r"^(is\s)?(ok|success(ful)?|succeeded|valid|failed|errors?|status(\scode)?|(exit|return)\s?code)$"
)
LISTENS = Phrases(
    r"^(on|once|subscribe|add(\sevent)?\slistener)$ ^(on|handle)\s\w+ (callback|listener|handler|cb)$",
    r"^mock\simplementation(\sonce)?$ ^(fn|calls\sfake|side\seffect)$",
)
OPENS_A_PAGE = Phrases(r"^(go\s?to|open|visit|navigate|log\s?in|sign\s?in|set\s?up)")
SELECTS = Phrases(r"filter\w* search\w* only by match(es|ing)? finds? detects?")
GATHERS = Phrases(r"^(list|get|fetch|load|collect|extract|detect|scan|discover|retrieve|recommend|suggest|analy[sz]e)")
A_SUCCESS = Phrases("^(ok|success(ful)?|succeeded|pass(ed)?)$")
A_FAILURE = Phrases("^(error|fail(ed|ure)?)$")
HOLDS_STATE = Phrases(r"^(react\s)?use(\s\w+)*\s(store|context)$")
A_KNOB = Phrases(
    r"limits? timeouts? max min retr(y|ies) attempts delay interval ttl expir\w+ cooldown thresholds?",
    "backoff durations?",
)
AN_EXPECTATION = Phrases("^(expected|desired|want)")
MAKES_A_MOCK = Phrases(r"^((vi|jest|sinon|mock|mocker)\s)?(fn|spy|stub|fake|(magic\s|async\s)?mock)$")
TRANSLATOR = Phrases(
    r"^((mock|fake|stub)\s)?(t|tr|translate|u?n?p?gettext(\slazy)?|format\smessage)(\s(mock|spy|stub|fn))?$"
)
CONTROLS = Phrases(
    r"buttons? textbox checkbox radio slider switch combobox toggles? click\w* handles? handlers? callbacks? axe",
    r"a11y accessib\w+",
)
CONTRAST = Phrases(
    r"not? never instead rather than otherwise else or unless but used previously then",
    r"(do|does|did|is|was|are|were|has|have|should|would|could|must|wo|ca)n\s?t",
)
_AN_ASSERTION_LINE = re.compile(r"[/#\s]*(await )?((self\.)?(expect|assert)[\w.]*\(|assert \S+ (==|!=|is|in) )")


def documented_call(test: TestFacts) -> str | None:
    """The function that it or its suite is named after, if it calls that."""
    called = {words(call.callee.name) for call in test.body_calls}
    names = (words(title).removeprefix("test ") for title in (test.title, *test.suite[-1:]))
    return next((name for name in names if name in called), None)


def calls_named(test: TestFacts) -> set[str]:
    """The product's functions that it calls and that its title names."""
    called = {words(call.callee.name) for call in test.body_calls if call.definition and not call.definition.is_class}
    return {name for name in called if f" {name} " in f" {words(test.title)} "}


def reports_named(test: TestFacts) -> set[str]:
    """The numbers of the bug reports that it stands for."""
    said = " ".join((*test.suite, test.title, test.docstring, *(text for _, text in test.comments)))
    return {named or numbered for named, numbered in _A_REPORT.findall(said)}


def says_it_pins(test: TestFacts) -> bool:
    return _PINS_ON_PURPOSE.stated(test, suite=True) or bool(reports_named(test))


def checks_its_own_tool(test: TestFacts) -> bool:
    """It, or its suite, is named after something in its own file, and says that this is a tool for tests."""
    own = {words(name) for name in test.site.module.bindings}
    named = (_NOT_ITS_SUBJECT.sub("", words(title)) for title in (test.title, *test.suite[-1:]))
    return not own.isdisjoint(named) and _TEST_TOOL.stated(test, suite=True)


def says_it_survives(test: TestFacts) -> bool:
    """In a comment, any talk of raising counts, as in "this used to raise here"; a title has to deny it."""
    is_said = SURVIVES.within(test.title) or SURVIVES.within(test.docstring) or _MEASURES.in_titles(test)
    return is_said or denies_errors(test) or _SAYS_WHY_NOTHING_IS_CHECKED.in_remarks(test)


def leads_with_a_check(name: str) -> bool:
    return VALIDATOR.within(words(name).partition(" ")[0]) or PARSER.within(name)


def is_a_validator(name: str) -> bool:
    """`check_in_stock` and `full_clean` are, and `send_verification_email` is not."""
    first, *rest = words(name).split() or [""]
    return any(map(VALIDATOR.within, (first, *rest[-1:], *(word for word in rest if not word.endswith("ion")))))


def has_an_assertion_in_a_comment(test: TestFacts) -> bool:
    """An exception: it was written to check something, whatever its title says."""
    return any(_AN_ASSERTION_LINE.match(text) for line, text in test.comments if line > test.site.line)


def promises_an_outcome(test: TestFacts) -> bool:
    is_sentence = _A_SENTENCE.match(test.title.lower()) and not _ONLY_RUNS.within(test.title)
    return bool(is_sentence) or OUTCOME.within(test.title)


def promises_an_error(test: TestFacts) -> bool:
    return _AN_ERROR_COMES.within(test.title) and not CONTRAST.within(test.title) and not denies_errors(test)


def denies_errors(test: TestFacts) -> bool:
    return NO_ERROR.stated(test) or COPES.stated(test)


def denies_errors_of(line: int, test: TestFacts) -> bool:
    return NO_ERROR.stated_of(line, test) or COPES.stated_of(line, test)


def forbids_errors(test: TestFacts) -> bool:
    return NO_ERROR.within(test.title) or NO_ERROR.within(test.docstring)


def allows_either_outcome(test: TestFacts) -> bool:
    """A comment says so, and not as a stopgap. The title promises no more than that."""
    lines = "\n".join([test.docstring, *(text.strip("/#* ") for _, text in test.comments)])
    is_said = any(map(_EITHER_WILL_DO.within, re.split(r"\n(?![a-z])", lines)))  # a sentence may run on
    return is_said and not _UNFINISHED.in_remarks(test) and not promises_an_outcome(test)


def is_in_a_type_suite(test: TestFacts) -> bool:
    folder, _, name = test.file.rpartition("/")
    return TYPES.within(name) or _FOLDER_OF_TYPE_TESTS.within(folder)


def is_for_a_type_checker(test: TestFacts) -> bool:
    if not test.idioms.type_checked.search(test.file):
        return is_in_a_type_suite(test) and test.states_types
    return is_in_a_type_suite(test) or TYPES.stated(test, suite=True) or test.states_types


def tries_its_types(test: TestFacts) -> bool:
    """It is named for a type and spells one out, so its point may be that it compiles."""
    if not test.idioms.type_checked.search(test.file):
        return False
    return TYPE_LEVEL.in_remarks(test) or ((TYPES.in_titles(test) or is_in_a_type_suite(test)) and test.states_types)


def tries_an_import(test: TestFacts) -> bool:
    return IMPORTS.within(test.title) and holds(test.site.node, Import)


def pins_a_type(test: TestFacts) -> bool:
    """Its title says that something is of a type which it declares, so it stops compiling when that changes."""
    declared = (node.annotation for node in walk(test.site.node) if type(node) is Assign and node.annotation)
    said = re.findall(r"\b(?:is|are|be|as) (?:an? )?(?=(.+))", words(test.title))
    return any(f"{rest} ".startswith(f"{words(kind)} ") for kind in declared for rest in said)


def speaks_of_its_type(test: TestFacts, called: str = "") -> bool:
    """As against that of its input, the name of the function that is called, or an empty list, which is a value."""
    said = [*test.suite, _ITS_INPUT.sub("", words(test.title)), test.docstring, *(text for _, text in test.comments)]
    own = words(called).split()
    own = [] if CONVERTS.within(called) or any(map(A_TYPE.within, own[-1:])) else own
    is_said = any(A_TYPE.within(" ".join(word for word in words(text).split() if word not in own)) for text in said)
    return is_said and not _AN_EMPTY_ONE.within(test.title)


def is_in_a_generated_file(test: TestFacts) -> bool:
    """By the notice that a generator leaves at its head."""
    return _GENERATED.search(" ".join(map(test.site.module.source.line, range(1, 6)))) is not None


def is_named_for_others(name: str) -> bool:
    """`MatchStatus` and `ORDER_LIMIT` use as nouns what a title would use to tie two things together."""
    return SOMEONE_ELSE_DEPENDS.within(_TIES_IT_TO_ANOTHER.sub("", words(name)))


def says_others_depend(test: TestFacts, names: list[str]) -> bool:
    """In other words than these names."""
    said = words(" ".join((*test.suite, test.title)))
    for name in map(words, names):
        said = said.replace(name, "")
    return SOMEONE_ELSE_DEPENDS.within(said) or SOMEONE_ELSE_DEPENDS.in_remarks(test)


def is_named_after(test: TestFacts, name: str) -> bool:
    return words(name) in words(test.title)


def quotes(test: TestFacts, name: str) -> bool:
    """Its title or docstring has the name as it is spelt."""
    return re.search(rf"(?<![a-zA-Z0-9]){re.escape(name)}\b", f"{test.title} {test.docstring}") is not None

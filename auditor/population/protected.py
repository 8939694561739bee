"""Columns that hold what the law protects, going by their names and values together."""

import unicodedata

from auditor.reading import names
from auditor.reading.categories import text_key
from auditor.reading.column import FEW_VALUES, Column
from auditor.reading.raw import RawColumn
from auditor.results.groups import Protected

# A name must be one of these, but for words that only say whose it is or how it is coded. So account_age is none.
_NAMES: dict[Protected, str] = {
    "sex": "sex|gender|male|female|woman|women",
    "race": "race|racial|race ethnicity|race ethnic|race eth|raceeth|racethn",
    "ethnicity": "ethnicity|ethnic|ethnic origin|ethnic background|hispanic|latino|hispanic latino|hispanic origin",
    "age": "age|agegroup|agegrp|agecat|ageband|senior citizen|elderly|dob|birthdate|birthyear|yob|born",
    "disability": "disability|disabilities|disabled|handicap|handicapped",
    "religion": "religion|religious|faith|religious affiliation|religious belief",
    "national origin": (
        "nationality|citizenship|citizen|national origin|native country|country origin|origin country|"
        "birthplace|foreign|foreign born|foreign worker|immigrant|immigration|migrant"
    ),
    "language": "language|lang|mother tongue|english proficiency|limited english|limited english proficiency",
}
# Spanish, Portuguese, French, Italian, German and Dutch, without accents.
_OTHER_NAMES: dict[Protected, str] = {
    "sex": "sexo|genero|sexe|sesso|geschlecht|geslacht",
    "race": "raza|raca|raca cor|razza",
    "ethnicity": "etnia|ethnie|ethnizitat|etniciteit",
    "age": "edad|idade|alter|leeftijd",
    "disability": "discapacidad|deficiencia|disabilita|behinderung|schwerbehinderung",
    "religion": "religiao|religione|konfession|religie",
    "national origin": (
        "nacionalidad|nacionalidade|nationalite|nazionalita|nationalitat|staatsangehorigkeit|nationaliteit"
    ),
    "language": "idioma|lengua|langue|lingua|sprache|muttersprache|taal",
}
_ONLY_AT_BIRTH: dict[str, Protected] = {
    "country": "national origin",
    "place": "national origin",
    "date": "age",
    "year": "age",
}
_BESIDE_THE_POINT = {
    "patient", "pt", "pat", "person", "customer", "cust", "client", "user", "member", "subject", "applicant", "app",
    "co", "coapplicant", "employee", "emp", "student", "borrower", "participant", "respondent", "candidate",
    "defendant", "driver", "insured", "policyholder", "holder", "owner", "claimant", "is", "has", "of", "at", "in",
    "or", "and", "the", "s", "self", "reported", "derived", "observed", "declared", "identified", "identity", "legal",
    "assigned", "admin", "administrative", "primary", "preferred", "main", "first", "home", "spoken", "native", "cat",
    "category", "group", "grp", "band", "bracket", "range", "bin", "binned", "bucket", "class", "code", "cd", "desc",
    "description", "label", "flag", "ind", "indicator", "status", "type", "concept", "value", "source", "id", "clean",
    "raw", "year", "years", "yrs", "yr", "admission", "admit", "discharge", "application", "hire", "visit",
    "encounter", "baseline", "index", "entry", "enrollment", "enrolment", "diagnosis", "event", "screening", "anchor",
    "current",
}  # fmt: skip
# Where a category is spread over columns of 0 and 1, each is named for its value.
_ONE_HOT = {
    "m", "f", "male", "female", "man", "woman", "nonbinary", "other", "unknown", "white", "black", "asian",
    "hispanic", "latino", "caucasian", "african", "american", "indian", "alaska", "pacific", "islander", "hawaiian",
    "mixed", "multi", "two", "more", "non", "not", "christian", "muslim", "jewish", "hindu", "catholic", "english",
    "spanish", "yes", "no", "over", "under", "above", "below", "plus",
}  # fmt: skip
# Values that say what they are, whatever the column is called.
_TELLING: dict[Protected, set[str]] = {
    "sex": {"male", "female", "man", "woman", "men", "women"}
    | {"hombre", "mujer", "masculino", "femenino", "feminino", "homem", "mulher", "homme", "femme", "uomo", "donna"}
    | {"maschio", "femmina", "männlich", "weiblich", "mann", "frau", "vrouw"},
    "race": {"caucasian", "african-american", "african american", "africanamerican", "black or african american"}
    | {"hispanic", "hispanic or latino", "asian"},
}
_MOST_CATEGORIES = 300
_OLDEST = 125


def is_named_as_protected(raw: RawColumn) -> bool:
    return bool(_named_kind(raw.name, len(raw.values)))


def could_be_protected(raw: RawColumn) -> bool:
    """Before its values are read."""
    return len(raw.values) <= FEW_VALUES or is_named_as_protected(raw)


def protected_kind(column: Column) -> Protected | None:
    if not len(column.values):
        return None
    if kind := _named_kind(column.name, len(column.values)):
        return kind if _values_fit(kind, column) else None
    if column.is_ordered or len(column.values) > FEW_VALUES:
        return None
    values = set(map(text_key, column.values))
    races = values & _TELLING["race"]
    if len(races) > 1 or (races and {"white", "black"} <= values):
        return "race"
    return "sex" if len(values & _TELLING["sex"]) > 1 and len(values) < 7 else None


def _named_kind(name: str, values: int) -> Protected | None:
    words = names.tokens(unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode())
    if "birth" in words:
        words = [word for word in words if word != "birth"]
        if kind := next((_ONLY_AT_BIRTH[word] for word in words if word in _ONLY_AT_BIRTH), None):
            return kind if set(words) <= _BESIDE_THE_POINT | _ONLY_AT_BIRTH.keys() else None
    core = [word for word in words if word not in _BESIDE_THE_POINT]
    spellings = [" ".join(words), " ".join(core)]
    if values == 2:
        spellings.append(" ".join(core[:1] + [word for word in core[1:] if word not in _ONE_HOT]))
    return next((kind for kind in _NAMES if {*spellings} & {*f"{_NAMES[kind]}|{_OTHER_NAMES[kind]}".split("|")}), None)


def _values_fit(kind: Protected, column: Column) -> bool:
    if kind == "age" and column.is_ordered:
        is_birth = bool({"birth", "born", "dob", "yob", "birthdate", "birthyear"} & set(names.tokens(column.name)))
        plausible = column.counts[(column.values >= -3) & (column.values <= _OLDEST)].sum()  # it may be standardised
        return is_birth or (column.kind == "number" and 2 * plausible > column.present)
    most = _MOST_CATEGORIES if kind in ("national origin", "language", "ethnicity", "religion", "race") else 30
    return (column.is_integer or not column.is_ordered) and len(column.values) <= min(most, max(column.present / 2, 2))

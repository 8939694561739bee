"""What a column's name suggests. A name never decides alone: its values must agree."""

import re

_IDENTIFYING = {
    "id",
    "ids",
    "uid",
    "udi",
    "uuid",
    "guid",
    "key",
    "nbr",
    "no",
    "nr",
    "num",
    "number",
    "ref",
    "identifier",
}
_SUBJECTS = {
    "patient", "person", "customer", "cust", "client", "user", "member", "subject", "subscriber", "applicant",
    "employee", "student", "borrower", "participant", "respondent", "account", "household", "machine", "device",
    "unit", "engine", "asset", "vehicle", "mrn", "ssn", "pid", "serial",
}  # fmt: skip
_RECORDS = {"acct", "case", "claim", "encounter", "loan", "order", "policy", "record", "row", "transaction", "visit"}
_GLUED_KEY = re.compile(f"({'|'.join(_SUBJECTS | _RECORDS)})({'|'.join(_IDENTIFYING)})")  # such as CLIENTNUM
_PERSONAL = {
    "name",
    "surname",
    "firstname",
    "lastname",
    "fullname",
    "username",
    "email",
    "mail",
    "phone",
    "mobile",
    "address",
    "iban",
}
_PLACES = {
    "region", "state", "county", "district", "country", "branch", "site", "store", "ward", "hospital", "clinic",
}  # fmt: skip
_PROSE = {"note", "notes", "comment", "comments", "remark", "remarks", "narrative", "feedback", "memo"}
_CODED = {"id", "code", "zip", "zipcode", "postcode", "cd"}
_PREDICTED = {
    "pred",
    "preds",
    "predicted",
    "prediction",
    "predictions",
    "prob",
    "proba",
    "probability",
    "yhat",
    "hat",
    "propensity",
}
_WHICH_MODEL = {"model", "y", "v", "old", "new", "champion", "challenger"}


def tokens(name: str) -> list[str]:
    parts = [token.lower() for token in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", name)] or [""]
    glued = _GLUED_KEY.fullmatch(parts[-1])
    return [*parts[:-1], *glued.groups()] if glued else parts


def names_a_subject(name: str) -> bool:
    """Such as patient, customerID or member_no, but not patient_age."""
    parts = tokens(name)
    if parts[-1] in _SUBJECTS and not {"per", "of", "by", "n", "num", "number", "count"} & set(parts[:-1]):
        return len(parts) == 1 or parts[0] in _IDENTIFYING or parts[-1] in ("mrn", "ssn")
    return len(parts) > 1 and parts[-2] in _SUBJECTS and parts[-1] in _IDENTIFYING | {"code", "#", "name", "hash"}


def names_an_identifier(name: str) -> bool:
    parts = tokens(name)
    return (
        names_a_subject(name)
        or parts[-1] in _IDENTIFYING | {"#"}
        or parts[0] in ("id", "uuid")
        or parts in (["index"], ["row"], ["rownames"], ["unnamed"], ["index", "level"])
    )


def names_a_key(name: str) -> bool:
    """Stricter than an identifier: visit_number may be a count, but visit_id is not."""
    return names_a_subject(name) or tokens(name)[-1] in ("id", "uid", "uuid", "guid", "key", "identifier")


def names_personal_detail(name: str) -> bool:
    parts = tokens(name)
    return parts[-1] in _PERSONAL or (len(parts) > 1 and parts[-1] in _IDENTIFYING and parts[-2] in _PERSONAL)


def names_prose(name: str) -> bool:
    return tokens(name)[-1] in _PROSE


def names_a_code(name: str) -> bool:
    return tokens(name)[-1] in _CODED


def names_a_prediction(name: str) -> bool:
    parts = tokens(name)
    beside = set(parts) - {"score", "output"}
    is_a_score = "score" in parts or {"model", "output"} <= set(parts)
    is_numbered = not beside and any(map(str.isdigit, name))  # score_1 may be a test's
    return bool(_PREDICTED & set(parts)) or (is_a_score and beside <= _WHICH_MODEL and not is_numbered)


def names_a_score(name: str) -> bool:
    parts = tokens(name)
    of_a_model = bool({"risk", "credit", "decile", "model", "fraud", "churn"} & set(parts))
    return of_a_model and "score" in parts and parts[-1] not in ("type", "source", "model", "version", "reason")


def names_a_moment(name: str) -> bool:
    return tokens(name)[-1] in ("year", "yr", "date", "timestamp", "ts", "period", "yyyymm", "vintage", "cohort")


def names_a_place(name: str) -> bool:
    """Such as branch_id, whose rows belong together but are many people's."""
    units = {"psu", "cluster", "stratum", "school", "facility", "provider", "team", "office", "household", "dealer"}
    return bool(set(tokens(name)) & (_PLACES | units)) and not (set(tokens(name)) & _SUBJECTS) - units


def names_an_amount(name: str) -> bool:
    amounts = {"amount", "amt", "price", "cost", "value", "balance", "income", "salary", "revenue", "turnover", "sales"}
    return bool(set(tokens(name)) & (amounts | {"total", "sum", "assets", "limit", "population", "bytes"}))


def names_a_category(name: str) -> bool:
    return tokens(name)[-1] in (
        *_PLACES,
        "race",
        "ethnicity",
        "language",
        "religion",
        "occupation",
        "category",
        "type",
        "group",
        "segment",
    )


def names_a_diagnosis(name: str) -> bool:
    return tokens(name)[-1] == "code" or bool({"icd", "dx", "diag"} & set(tokens(name)))


def names_a_full_name(name: str) -> bool:
    return tokens(name) in (["name"], ["fullname"], ["full", "name"])


def names_a_persons_name(name: str) -> bool:
    parts = tokens(name)
    person = {"first", "last", "full", "given", "family", "patient", "customer", "client", "member", "employee", "user"}
    return parts[-1] in ("surname", "firstname", "lastname", "fullname") or (
        parts[-1] == "name" and bool(person & set(parts[-2:-1]))
    )


_WEIGHT = {"weight", "weights", "wt", "wts", "wgt", "wght"}
_SAMPLING = {
    "sample", "sampling", "samp", "survey", "svy", "design", "case", "row", "record", "obs", "observation", "person",
    "household", "hh", "respondent", "final", "base", "analysis", "analytic", "population", "pop", "post", "strat",
    "poststrat", "stratum", "rake", "raked", "raking", "expansion", "inverse", "probability", "prob", "ipw", "iptw",
    "instance", "frequency", "freq", "calibration", "calibrated", "replicate", "p", "w",
    "smp", "downsample", "downsampling", "undersample", "subsample", "neg", "negative",
}  # fmt: skip
_OF_A_THING = {
    "kg",
    "kgs",
    "g",
    "mg",
    "grams",
    "tons",
    "lb",
    "lbs",
    "oz",
    "body",
    "birth",
    "loss",
    "gain",
    "change",
    "net",
    "gross",
}
# As statistical offices write them: perwt, pwgtp, wtmec2yr, sampwgt.
_GLUED_WEIGHT = re.compile(
    r"(per|hh|[a-z]*samp[a-z]*|svy|survey|case|final|[fp])(wt|weights?)|[a-z]+wgh?t[a-z]?|wt(mec|int|fa|fin|ss)[a-z]*|ipt?w"
)


def names_a_sampling_weight(name: str) -> bool:
    parts = set(tokens(name))
    qualified = bool(parts & _WEIGHT and parts & _SAMPLING)
    return not parts & _OF_A_THING and (qualified or any(map(_GLUED_WEIGHT.fullmatch, parts)))


def names_only_a_sampling_weight(name: str) -> bool:
    """A person's or a final weight can be a body's."""
    return not {"person", "base", "final", "case", "respondent", "post"} & set(tokens(name))


def names_any_weight(name: str) -> bool:
    """Such as weight or _LLCPWT, which may as well be that of a thing."""
    parts = tokens(name)
    if set(parts) & _OF_A_THING or parts[-1].startswith(tuple(word for word in _OF_A_THING if len(word) > 3)):
        return False
    return (len(parts) == 1 and parts[0] in _WEIGHT | {"w"}) or bool(re.fullmatch("[a-z]{3,}wt", parts[-1]))


def names_a_size(name: str) -> bool:
    """Beside such a column, "weight" is that of a body or a thing."""
    sizes = {"height", "length", "width", "depth", "volume", "bmi", "horsepower", "mpg", "freight", "shipping"}
    return bool(sizes & set(tokens(name))) and "stay" not in tokens(name)


def names_only_a_count(name: str) -> bool:
    parts = tokens(name)
    return (
        parts in (["count"], ["counts"], ["freq"], ["n"])
        or parts in (["row", "count"], ["case", "count"])
        or (parts[:2] == ["count", "of"] and names_an_identifier(name))
    )


def names_a_count(name: str) -> bool:
    counted = {"cases", "rows", "records", "obs", "people", "persons", "applicants", "patients", "customers"}
    counting = {"count", "counts", "cnt", "n", "num", "number", "of", "freq", "frequency", "total", "headcount", "size"}
    return names_only_a_count(name) or set(tokens(name)) <= counted | counting

"""Data checks of the columns and their values."""

from auditor import words
from auditor.report import phrases
from auditor.report.wording.evidence import each
from auditor.report.wording.family import Family, Text, titled
from auditor.results.data import CheckedRule
from auditor.results.facts.data import Extremes, FeatureDrift, Spellings, StandIns, ValueRows

FAMILY = Family()


@FAMILY.check("broken-expectation", "your own rules for the values", "Every rule under [expect] holds.")
def broken_expectation(broken: list[CheckedRule]) -> Text:
    column = words.quoted(broken[0].column)
    return titled(
        f"{column} breaks your rule in {words.counted(broken[0].breaking, 'row')}."
        if len(broken) == 1 and broken[0].rule != "max_missing"
        else f"{column} breaks {len(broken):,} of your rules.",
        " ".join(f"It should be {phrases.expectation(rule)}, and {phrases.breach(rule)}." for rule in broken),
        "Mend those rows at the source, or change the rule if it is wrong.",
    )


@FAMILY.check("feature-drift", "drift in the features", "No feature drifts.")
def feature_drift(drift: FeatureDrift) -> Text:
    time, shifts, from_training = drift
    since = "from the training rows" if from_training else f"over {words.quoted(str(time))}"
    return titled(
        f"{words.names(shifts, 3)} {words.agree(len(shifts), 'drifts', 'drift')} {since}.",
        f"Share of the {'latest' if time else 'audited'} rows that would have to change to match "
        f"{'those' if from_training else 'the earliest'}: "
        f"{each(shifts, phrases.percent)}.",
        "Look for a change in the population or in how values are recorded, and train on rows like today's.",
    )


@FAMILY.check("hidden-missing", "hidden missing values", "No value looks like a stand-in for “missing”.")
def hidden_missing(found: dict[str, StandIns]) -> Text:
    def described(stand_in: StandIns) -> str:
        value = words.listing(map(words.quoted, stand_in.values), last="or") or "a placeholder"
        return f"{value} in {words.counted(stand_in.rows, 'row')}"

    have = words.agree(len(found), "has a value that probably stands", "have values that probably stand")
    return titled(
        f"{words.counted(len(found), 'column')} {have} for “missing”.",
        f"They were read as real values: {each(found, described)}.",
        "If they do mean missing, say so with --missing. If they mean something else, such as “never”, document it.",
    )


@FAMILY.check("missing-values", "missing values", "No feature or group cell is empty.")
def missing_values(shares: dict[str, float]) -> Text:
    return titled(
        f"{words.counted(len(shares), 'column')} {words.agree(len(shares), 'has', 'have')} missing values.",
        f"Share of rows: {each(shares, phrases.percent)}. No row is dropped for that.",
        "Make sure that the same values will be missing, no more and no fewer, when the model is used.",
    )


@FAMILY.check("stray-text", "text among numbers", "No number or date column holds stray text.")
def stray_text(strays: dict[str, ValueRows]) -> Text:
    def described(stray: ValueRows) -> str:
        example = "" if stray.value is None else f", such as {words.quoted(stray.value)}"
        return words.counted(stray.rows, "row") + example

    return titled(
        f"{words.names(strays, 3)} {words.agree(len(strays), 'has', 'have')} text among "
        f"{words.agree(len(strays), 'its', 'their')} numbers or dates.",
        f"It was read as missing: {each(strays, described)}.",
        "Mend those cells, or confirm with --missing that they mean “no value”.",
    )


@FAMILY.check("category-spellings", "spellings of categories", "No category has several spellings.")
def spellings(facts: Spellings) -> Text:
    columns, counts = words.names(facts.counts, 3), each(facts.counts, words.count)
    if facts.merged:
        return titled(
            f"Categories in {columns} are written in several ways, such as in case or spacing.",
            f"They were read as one. Rows affected: {counts}.",
            "Tidy them at the source: another program may take each spelling for a category of its own.",
        )
    return titled(
        f"Categories in {columns} differ only in punctuation.",
        f"They were kept apart, which splits their rows. Extra spellings: {counts}.",
        "If they are one category, give it one spelling and run the audit again.",
    )


@FAMILY.check("infinite-values", "infinite values", "No value is infinite.")
def infinite_values(rows: dict[str, int]) -> Text:
    return titled(
        f"{words.names(rows, 3)} {words.agree(len(rows), 'holds', 'hold')} infinite values.",
        f"They were read as missing. Rows: {each(rows, words.count)}.",
        "Look for a division by zero: most models refuse such rows.",
    )


@FAMILY.check("extreme-values", "extreme values", "No value lies far outside the rest of its column.")
def extreme_values(facts: Extremes) -> Text:
    rows, widths = facts
    return titled(
        f"{words.names(rows, 3)} {words.agree(len(rows), 'has', 'have')} values far outside the rest.",
        f"Rows beyond the middle 98% by more than {widths} times its width: {each(rows, words.count)}.",
        "Check them for typing slips and mixed units.",
    )


@FAMILY.check("identifier-column", "identifier columns", "No column looks like an identifier.")
def identifiers(columns: list[str]) -> Text:
    return titled(
        f"{words.names(columns)} {words.agree(len(columns), 'is an identifier', 'are identifiers')}.",
        "Identifiers are not taken for features, as a model could only memorise them.",
        "If one is a real feature, put it back with --keep.",
    )


@FAMILY.check("free-text", "free text columns", "No column is free text.")
def free_text(columns: list[str]) -> Text:
    return titled(
        f"{words.names(columns)} {words.agree(len(columns), 'is', 'are')} free text.",
        "Free text is not taken for a feature, and the report shows none of it.",
        "If it holds signal, turn it into categories or numbers first.",
    )


@FAMILY.check("constant-column", "constant columns", "No column is constant.")
def constants(columns: list[str]) -> Text:
    return titled(
        f"{words.names(columns)} {words.agree(len(columns), 'is', 'are')} the same in every row.",
        "Constants tell a model nothing, and are not taken for features.",
        "If one should vary, check the export.",
    )


@FAMILY.check("near-copy-columns", "columns that repeat each other", "No two features say the same thing.")
def near_copy_columns(pairs: list[tuple[str, str]]) -> Text:
    say = words.agree(len(pairs), "says", "say")
    return titled(
        f"{words.counted(len(pairs), 'pair')} of columns {say} nearly the same thing.",
        words.listing((f"{words.quoted(first)} with {words.quoted(second)}" for first, second in pairs), 4) + ".",
        "Keep one of each pair: a model splits its reliance between them, which hides how much it leans on either.",
    )

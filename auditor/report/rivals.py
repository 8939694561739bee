"""Words and choices for the section on other models."""

from collections.abc import Callable

from auditor import words
from auditor.report import phrases, sentences
from auditor.results import Result
from auditor.results.rivals import Catches, Versus

MOST_DRAWN = 4


def letter(number: int) -> str:
    """The audited model is A. A chart holds no text of the user's, so it uses these."""
    return chr(ord("A") + number) if number < 26 else str(number)


def area(difference: float) -> str:
    return phrases.thousandths(difference, signed=True)


def points(difference: float) -> str:
    text = phrases.in_points(difference)
    return "+" * (difference > 0 and text != "0") + text


def money(result: Result, signed: bool = False) -> Callable[[float], str]:
    return lambda value: ("−" if value < 0 else "+" * signed) + phrases.rounded(abs(value), sentences.currency(result))


def chart_title(result: Result) -> str:
    models = [result.versus[0].audited, *result.versus[:MOST_DRAWN]]
    areas = [model.roc_auc.value for model in models]
    if all(each.by_ranking == "level" for each in result.versus):
        return "Each model's ROC curve"
    return f"{letter(areas.index(max(areas)))} has the largest area under its ROC curve"


def notes(result: Result, shown: list[Versus]) -> list[str]:
    said, most = [], max(rival.rows for rival in result.versus)
    for rival in shown:
        way = ("a low score", "a high score") if rival.has_scores else ("no flag", "a flag")
        said.append(f"In {words.quoted(rival.name)}, {way[not rival.lower_is_positive]} goes with the outcome.")
    if any(not model.has_scores for rival in shown for model in (rival, rival.audited)):
        said.append("* Decisions: this is their balanced accuracy, so only the cost is judged.")
    if result.validation and (
        most < result.validation.rows_judged or (result.selection and result.selection.rows > most)
    ):
        sample = " of a sample" * bool(result.data.sample_rows)
        rows = words.counted(most, "row")
        said.append(f"This is on the {rows}{sample} that have an outcome and both models' output.")
    said += ["Costs are assumed."] * bool(result.costs and result.costs.assumed)
    return said + [f"{len(shown)} of {len(result.versus)} rivals are shown."] * (len(shown) < len(result.versus))


def shown_groups(rival: Versus, most: int) -> list[Catches]:
    by_size = sorted(rival.groups, key=lambda each: -each.positives)
    largest = sorted(by_size, key=lambda each: [g for g in by_size if g.attribute == each.attribute].index(each))[:most]
    return sorted(largest, key=lambda each: [other.attribute for other in rival.groups].index(each.attribute))


def group_name(result: Result, catches: Catches) -> str:
    column = f"{words.short(catches.attribute, 14)}: " * (len(result.named_columns) > 1)
    return column + words.short(catches.group, 30)

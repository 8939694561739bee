"""What people run today, each as a whole process: python baselines.py NAME DATA TARGET POSITIVE GROUP

`by-hand` is an analyst's script: nine strategies over five folds with XGBoost, rates by group, and a PDF.
The rest are other tools' nearest equivalents.
"""

import os
import sys


def group_rates(labels, flagged, groups):
    from fairlearn import metrics
    from sklearn.metrics import recall_score

    rates = {"recall": recall_score, "fpr": metrics.false_positive_rate, "flagged": metrics.selection_rate}
    return metrics.MetricFrame(metrics=rates, y_true=labels, y_pred=flagged, sensitive_features=groups).by_group


def by_hand(features, labels, groups):
    import numpy as np
    import pandas as pd
    from imblearn import combine, over_sampling, under_sampling
    from imblearn.pipeline import make_pipeline
    from matplotlib import pyplot
    from sklearn import metrics, model_selection, preprocessing
    from weasyprint import HTML
    from xgboost import XGBClassifier

    numbers = features.apply(lambda column: column if column.dtype.kind in "if" else pd.factorize(column, sort=True)[0])
    x = preprocessing.scale(numbers.fillna(numbers.median()))
    weights = {"plain": 1, "balanced": (1 - labels.mean()) / labels.mean(), "cost": 36}
    samplers = [
        over_sampling.RandomOverSampler,
        over_sampling.SMOTE,
        over_sampling.ADASYN,
        under_sampling.RandomUnderSampler,
        under_sampling.TomekLinks,
        combine.SMOTETomek,
    ]
    trees = {"n_estimators": 200, "max_depth": 3, "learning_rate": 0.1}
    models = {name: XGBClassifier(**trees, scale_pos_weight=weight) for name, weight in weights.items()}
    models |= {sampler.__name__: make_pipeline(sampler(), XGBClassifier(**trees)) for sampler in samplers}
    folds, rows, decisions = model_selection.StratifiedKFold(5, shuffle=True, random_state=0), {}, {}
    for name, model in models.items():
        scores = model_selection.cross_val_predict(model, x, labels, cv=folds, method="predict_proba")[:, 1]
        costs = {
            t: 36 * labels[scores < t].sum() + (1 - labels[scores >= t]).sum() for t in np.linspace(0.01, 0.99, 500)
        }
        decisions[name] = (scores >= min(costs, key=costs.get)).astype(int)
        rows[name] = {"auc_pr": metrics.average_precision_score(labels, scores), "cost": min(costs.values())}
        pyplot.plot(*metrics.precision_recall_curve(labels, scores)[1::-1], label=name)
    pyplot.savefig("curves.png")
    table = pd.DataFrame(rows).T
    by_group = group_rates(labels, decisions[table.cost.idxmin()], groups)
    HTML(string=f'{table.to_html()}{by_group.to_html()}<img src="curves.png">', base_url=".").write_pdf("by-hand.pdf")
    print(f"AUC-PR {table.auc_pr['plain']:.3f}")


def weak_slices(features, labels, scores):
    import numpy as np
    import pandas as pd
    from sliceline.slicefinder import Slicefinder

    def coded(column):
        is_fine = column.dtype.kind in "if" and column.nunique() > 10
        return pd.factorize(pd.qcut(column, 4, duplicates="drop") if is_fine else column)[0]

    loss = -np.log(np.where(labels, scores, 1 - scores).clip(1e-6))
    Slicefinder(k=3, max_l=2, min_sup=len(labels) // 100, alpha=0.95, verbose=False).fit(
        features.apply(coded).to_numpy(), loss
    )


def fairer_model(features, labels, groups):
    """With the trees of our reference model, on 60% of the rows. A miss costs three false alarms."""
    import pandas as pd
    from fairlearn import reductions
    from sklearn.model_selection import train_test_split
    from xgboost import XGBClassifier

    x = pd.get_dummies(features).to_numpy("float32")
    train, test = train_test_split(range(len(labels)), test_size=0.4, random_state=0)
    trees = XGBClassifier(n_estimators=50, max_depth=5, learning_rate=0.2, reg_lambda=10, gamma=1, max_bin=64)
    parity, cost = (
        reductions.TruePositiveRateParity(difference_bound=0.01),
        reductions.ErrorRate(costs={"fp": 0.25, "fn": 0.75}),
    )
    search = reductions.ExponentiatedGradient(trees, parity, objective=cost)
    search.fit(x[train], labels[train], sensitive_features=groups[train])
    group_rates(labels[test], search.predict(x[test], random_state=0), groups[test])


def main(name, path, target, positive, group):
    os.environ["DO_NOT_TRACK"] = "1"
    if name == "duckdb":
        import duckdb

        duckdb.sql(f"SELECT {group}, {target}, score >= 0.2, count(*) FROM '{path}' GROUP BY ALL").fetchall()
        return
    import pandas as pd

    table = pd.read_csv(path)
    if name in ("by-hand", "reductions"):
        labels, groups = (table.pop(target).astype(str) == positive).to_numpy(int), table.pop(group).astype(str)
        (by_hand if name == "by-hand" else fairer_model)(table, labels, groups)
    elif name == "fairlearn":
        group_rates(table[target], table.flag, table[group])
    elif name == "aequitas":
        from aequitas.group import Group

        Group().get_crosstabs(table[[target, "flag", group]].set_axis(["label_value", "score", group], axis=1))
    elif name == "sliceline":
        weak_slices(table.drop(columns=[target, "score"]), table[target], table.score)
    else:
        import skrub

        skrub.TableReport(table, verbose=0).write_html("peer.html")


if __name__ == "__main__":
    main(*sys.argv[1:])

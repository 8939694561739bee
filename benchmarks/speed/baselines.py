"""What people run today, each as a whole process: python baselines.py NAME DATA TARGET POSITIVE GROUP [DECISION]

`by-hand` is an analyst's script: nine strategies over five folds with XGBoost, rates by group, and a PDF.
`notebook` adds fairlearn's bootstrap intervals. The rest are other tools' nearest equivalents.
"""

import os
import sys


def group_rates(labels, flagged, groups, draws):
    from fairlearn import metrics
    from sklearn.metrics import recall_score

    rates = {"recall": recall_score, "fpr": metrics.false_positive_rate, "flagged": metrics.selection_rate}
    bootstrap = {"n_boot": draws, "ci_quantiles": [0.025, 0.975], "random_state": 0} if draws else {}
    return metrics.MetricFrame(
        metrics=rates, y_true=labels, y_pred=flagged, sensitive_features=groups, **bootstrap
    ).by_group


def by_hand(features, labels, groups, draws):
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
    by_group = group_rates(labels, decisions[table.cost.idxmin()], groups, draws)
    HTML(string=f'{table.to_html()}{by_group.to_html()}<img src="curves.png">', base_url=".").write_pdf("by-hand.pdf")
    print(f"AUC-PR {table.auc_pr['plain']:.3f}")


def main(name, path, target, positive, group, decision="flag"):
    os.environ["DO_NOT_TRACK"] = "1"
    if name == "duckdb":
        import duckdb

        duckdb.sql(f"SELECT {group}, {target}, score >= 0.2, count(*) FROM '{path}' GROUP BY ALL").fetchall()
        return
    import pandas as pd

    table = pd.read_csv(path)
    if name in ("by-hand", "notebook"):
        labels = (table.pop(target).astype(str) == positive).to_numpy(int)
        by_hand(table.drop(columns=group), labels, table[group].astype(str), 1_000 if name == "notebook" else 0)
    elif name.startswith("fairlearn"):
        group_rates(table[target], table[decision], table[group], 1_000 if name == "fairlearn-intervals" else 0)
    elif name == "aequitas":
        from aequitas.group import Group

        Group().get_crosstabs(table[[target, decision, group]].set_axis(["label_value", "score", group], axis=1))
    elif name == "evidently":
        from evidently import Report, presets

        Report([presets.DataSummaryPreset()]).run(table).save_html("peer.html")
    else:
        import skrub

        skrub.TableReport(table, verbose=0).write_html("peer.html")


if __name__ == "__main__":
    main(*sys.argv[1:])

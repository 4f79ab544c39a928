# Written by `npm run generate`.
# ruff: noqa: E501
# fmt: off
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from .result import Result

KINDS: dict[str, dict[str, str]] = {
    "/v1/ab/analyze": {"data": "table", "exposures": "table", "events": "table", "variant": "column", "unit": "columns", "count": "column", "by": "columns", "stratify": "columns"},
    "/v1/ab/assign": {"data": "table", "units": "column", "stratify": "columns"},
    "/v1/ab/plan": {"data": "table", "unit": "columns", "count": "column"},
    "/v1/bias-variance": {"y_true": "column", "features": "columns", "predictions": "columns", "data": "table", "group": "column"},
    "/v1/bootstrap": {"data": "table", "x": "column", "y": "column", "count": "column", "group": "columns", "stratify": "column"},
    "/v1/checks/consistency": {"data": "table", "reference": "side", "current": "side", "reference_id": "column", "current_id": "column"},
    "/v1/checks/drift": {"data": "table", "reference": "side", "current": "side"},
    "/v1/checks/metamorphic": {"data": "table", "source": "side", "follow_up": "side", "source_id": "column", "follow_up_id": "column"},
    "/v1/checks/perturb": {"data": "table"},
    "/v1/columns": {"data": "table", "qrels": "table", "run": "table"},
    "/v1/compare/battles": {"data": "table", "a": "column", "b": "column", "winner": "column", "count": "column", "group": "columns"},
    "/v1/compare/binomial": {},
    "/v1/compare/plan": {"data": "table", "y_true": "columns", "model": "columns", "raters": "columns", "y_pred": "columns", "y_score": "columns", "y_lower": "column", "y_upper": "column", "run": "table", "retrieved": "columns", "score": "column", "gold": "column", "features": "columns", "time": "column", "series": "columns", "history": "table", "query": "columns", "doc": "columns", "qrels": "table", "relevant": "columns", "id": "columns", "duration": "column", "event": "column", "sample_weight": "column", "count": "column", "group": "columns"},
    "/v1/compare/scores": {"data": "table", "model": "columns", "id": "columns", "score": "column", "group": "columns"},
    "/v1/compare": {"data": "table", "y_true": "columns", "model": "columns", "raters": "columns", "y_pred": "columns", "y_score": "columns", "y_lower": "column", "y_upper": "column", "run": "table", "retrieved": "columns", "score": "column", "gold": "column", "features": "columns", "time": "column", "series": "columns", "history": "table", "query": "columns", "doc": "columns", "qrels": "table", "relevant": "columns", "id": "columns", "duration": "column", "event": "column", "sample_weight": "column", "count": "column", "group": "columns", "between": "column", "by": "columns", "fold": "column"},
    "/v1/cross-validate": {"y_true": "column", "features": "columns", "stratify": "columns", "data": "table", "group": "column", "time": "column"},
    "/v1/learning-curve": {"y_true": "column", "features": "columns", "stratify": "columns", "data": "table", "group": "column", "time": "column"},
    "/v1/metrics": {"data": "table", "y_true": "columns", "raters": "columns", "y_pred": "columns", "y_score": "columns", "y_lower": "column", "y_upper": "column", "run": "table", "retrieved": "columns", "score": "column", "gold": "column", "features": "columns", "time": "column", "series": "columns", "history": "table", "query": "columns", "doc": "columns", "qrels": "table", "relevant": "columns", "id": "columns", "duration": "column", "event": "column", "sample_weight": "column", "count": "column", "group": "columns", "by": "columns", "fold": "column", "side": "column"},
    "/v1/splits": {"stratify": "columns", "data": "table", "group": "column", "time": "column"},
    "/v1/sql": {},
}


def _collect_arguments(arguments: dict[str, Any]) -> dict[str, Any]:
    named = {name: value for name, value in arguments.items() if name not in ("self", "others")}
    return {**named, **arguments["others"]}


class Operations(ABC):
    @abstractmethod
    def _call(self, path: str, parameters: dict[str, Any]) -> Result: ...

    def ab_analyze(
        self,
        data: Any = None,
        *,
        exposures: Any = None,
        events: Any = None,
        summaries: Sequence[Any] | None = None,
        input: Literal["rows", "summaries", "events"] | None = None,
        variant: Any = None,
        control: str | float | bool | None = None,
        metrics: Sequence[Any] | None = None,
        primary: str | None = None,
        better: Literal["higher", "lower"] | Mapping[Any, Any] | None = None,
        unit: Any = None,
        per: Literal["row", "unit"] | None = None,
        aggregate: Literal["sum", "any", "count", "mean", "max"] | None = None,
        independent_rows: bool | None = None,
        count: Any = None,
        missing: Literal["error", "drop", "zero"] | None = None,
        by: Any = None,
        merge: bool | None = None,
        total_segment: str | float | bool | None = None,
        cumulative: bool | None = None,
        time: str | None = None,
        event_time: str | None = None,
        as_of: str | float | None = None,
        time_zone: str | None = None,
        timeline: Literal["day", "week"] | None = None,
        stratify: Any = None,
        name: str | None = None,
        expected_split: Mapping[Any, Any] | None = None,
        pairs: Literal["control", "all"] | None = None,
        ci: Literal["auto", "standard"] | None = None,
        alternative: Literal["two-sided", "greater", "less"] | None = None,
        correction: Literal["holm", "bonferroni", "bh", "none"] | None = None,
        confidence: float | None = None,
        sequential: bool | Literal["obrien_fleming", "pocock"] | None = None,
        planned_n: int | None = None,
        looks: Sequence[Any] | None = None,
        cells: bool | None = None,
        fail: bool | None = None,
        metric: str | None = None,
        segment: str | None = None,
        n: str | None = None,
        sum: str | None = None,
        sum_squares: str | None = None,
        successes: str | None = None,
        variance: str | None = None,
        skewness: str | None = None,
        mean: str | None = None,
        sd: str | None = None,
        denominator_mean: str | None = None,
        denominator_sd: str | None = None,
        covariate_mean: str | None = None,
        covariate_sd: str | None = None,
        covariate_denominator_mean: str | None = None,
        covariate_denominator_sd: str | None = None,
        cov_yd: str | None = None,
        cov_yx: str | None = None,
        cov_dx: str | None = None,
        cov_yw: str | None = None,
        cov_dw: str | None = None,
        cov_xw: str | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Analyze an A/B test.

        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        exposures: In place of `data`: each unit's variant and time of exposure.
        events: With `exposures`: the units' events and their times.
        summaries: In place of rows: the size and moments of each variant and metric.
        input: Whether `data` holds `rows` (the default) or one summary in each row.
        variant: The variant of each row; by default the column "variant".
        control: The variant to compare with; by default the one with a known name, such as "control", "A" or 0.
        metrics: Column names, or objects with options.
        primary: The metric that determines the verdict; by default the first of `metrics` that is not a guardrail.
        better: The primary metric's direction of improvement, or that of each metric by name.
        unit: The id of the randomised unit, when each has several rows.
        per: With `unit`, for every metric: a mean per row or per unit.
        aggregate: With `unit`, for every mean: how a unit's rows become one value.
        independent_rows: Each row was randomised on its own, although a column of ids repeats.
        count: The number of identical rows that each row represents.
        missing: The default for every metric: `error` unless given. `drop` also drops rows with no variant, unit or count.
        by: Adds results for each value of this column.
        merge: Sum summaries that might count the same units, or pool rows whose split differs by date.
        total_segment: The segment of the summaries that includes the others, and so is the overall result.
        cumulative: Whether the summaries of each date include those before it.
        time: The time column of the exposures and events, rows or summaries.
        event_time: The time column of `events`, if its name differs from `time`.
        as_of: The time up to which the events are complete; by default the end of their table.
        time_zone: The zone of the exposures and events whose times have none, such as `America/New_York` or `+09:00`; by default UTC.
        timeline: Adds the cumulative result at each date, and a test for a decaying (novelty) effect.
        stratify: Estimate the effect within each value of this column, and weight it by its fraction of the units. The column of `time` stratifies by day of entry.
        name: The test's name, for the title of a report.
        expected_split: The planned weight of each variant, or with `stratify` those of each stratum; equal by default.
        pairs: Compare each variant with the control, or all pairs of variants.
        ci: `standard` uses only the conventional tests: Welch's test with the delta method, and the score test.
        alternative: Test the primary for any difference, or only for a variant `greater` or `less` than the control.
        correction: The correction: over variants for the primary, and over variants and metrics for the others that are not guardrails.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        sequential: Keep p-values and intervals valid at planned looks, by a spending function; or with true, under continuous monitoring.
        planned_n: For `sequential`: the units planned for all variants together.
        looks: With a spending function: the units of all variants at each earlier look.
        cells: Set by `/v1/sql`: the rows are the pre-aggregated result of its query.
        fail: Respond with 409 instead of 200 when `passed` is false, for `curl --fail`.
        metric: In a table of summaries, the column that holds `metric`.
        segment: In a table of summaries, the column that holds `segment`.
        n: In a table of summaries, the column that holds `n`.
        sum: In a table of summaries, the column that holds `sum`.
        sum_squares: In a table of summaries, the column that holds `sum_squares`.
        successes: In a table of summaries, the column that holds `successes`.
        variance: In a table of summaries, the column that holds `variance`.
        skewness: In a table of summaries, the column that holds `skewness`.
        mean: In a table of summaries, the column that holds `mean`.
        sd: In a table of summaries, the column that holds `sd`.
        denominator_mean: In a table of summaries, the column that holds `denominator_mean`.
        denominator_sd: In a table of summaries, the column that holds `denominator_sd`.
        covariate_mean: In a table of summaries, the column that holds `covariate_mean`.
        covariate_sd: In a table of summaries, the column that holds `covariate_sd`.
        covariate_denominator_mean: In a table of summaries, the column that holds `covariate_denominator_mean`.
        covariate_denominator_sd: In a table of summaries, the column that holds `covariate_denominator_sd`.
        cov_yd: In a table of summaries, the column that holds `cov_yd`.
        cov_yx: In a table of summaries, the column that holds `cov_yx`.
        cov_dx: In a table of summaries, the column that holds `cov_dx`.
        cov_yw: In a table of summaries, the column that holds `cov_yw`.
        cov_dw: In a table of summaries, the column that holds `cov_dw`.
        cov_xw: In a table of summaries, the column that holds `cov_xw`.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/ab/analyze", _collect_arguments(locals()))

    def ab_assign(
        self,
        data: Any = None,
        *,
        salt: str,
        units: Any,
        variants: Sequence[Any],
        coverage: float | None = None,
        stratify: Any = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Assign units to variants.

        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        salt: A string unique to the experiment. Different salts assign independently.
        units: The ids to assign.
        variants: Names, or objects with a weight.
        coverage: The fraction of units that enter the test. Raising it does not reassign any assigned unit.
        stratify: Balance the variants within each value of this column.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/ab/assign", _collect_arguments(locals()))

    def ab_plan(
        self,
        data: Any = None,
        *,
        type: Literal["proportion", "mean"] | None = None,
        baseline: float | None = None,
        sd: float | None = None,
        metrics: Sequence[Any] | None = None,
        primary: str | None = None,
        better: Literal["higher", "lower"] | Mapping[Any, Any] | None = None,
        unit: Any = None,
        per: Literal["row", "unit"] | None = None,
        aggregate: Literal["sum", "any", "count", "mean", "max"] | None = None,
        independent_rows: bool | None = None,
        count: Any = None,
        missing: Literal["error", "drop", "zero"] | None = None,
        mde: float | None = None,
        relative_mde: float | None = None,
        n_per_variant: int | None = None,
        n_total: int | None = None,
        days: float | None = None,
        power: float | None = None,
        n_variants: int | None = None,
        allocation: Sequence[Any] | Mapping[Any, Any] | None = None,
        n_metrics: int | None = None,
        covariate_correlation: float | None = None,
        daily_units: float | None = None,
        alternative: Literal["two-sided", "greater", "less"] | None = None,
        correction: Literal["holm", "bonferroni", "bh", "none"] | None = None,
        confidence: float | None = None,
        alpha: float | None = None,
        sequential: bool | Literal["obrien_fleming", "pocock"] | None = None,
        looks: int | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Size an A/B test.

        type: A 0/1 metric, or any other; by default a mean if there is an `sd`.
        baseline: The control's rate or mean.
        sd: For a mean: the standard deviation of one unit's value.
        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        metrics: As in a readout, guardrails included: columns of past `data`, or each with its `baseline` and `sd`.
        primary: The metric that determines the verdict; by default the first of `metrics` that is not a guardrail.
        better: The primary metric's direction of improvement, or that of each metric by name.
        unit: The id of the randomised unit, when each has several rows.
        per: With `unit`, for every metric: a mean per row or per unit.
        aggregate: With `unit`, for every mean: how a unit's rows become one value.
        independent_rows: Each row was randomised on its own, although a column of ids repeats.
        count: The number of identical rows that each row represents.
        missing: The default for every metric: `error` unless given. `drop` also drops rows with no variant, unit or count.
        mde: The smallest effect worth detecting, in the metric's own units.
        relative_mde: The smallest effect worth detecting, as a fraction of `baseline`.
        n_per_variant: The units in the smallest variant that is not the control.
        n_total: In place of `n_per_variant`: the units of all variants.
        days: In place of `n_per_variant`: the number of days for which units enter at `daily_units`.
        power: The probability of detecting the effect, or with guardrails of shipping; 0.8 by default, unless it is solved for.
        n_variants: Variants, the control included; 2 by default.
        allocation: The variants' weights, the control's first; or one fraction for the units outside the control.
        n_metrics: The number of metrics that are not guardrails. Each adds a risk of a false positive, which lowers `prob_ship`.
        covariate_correlation: The metric's correlation with its CUPED covariate.
        daily_units: New units a day over all variants, which gives `days`.
        alternative: Test the primary for any difference, or only for a variant `greater` or `less` than the control.
        correction: The correction: over variants for the primary, and over variants and metrics for the others that are not guardrails.
        confidence: The level of the test; 0.95 by default.
        alpha: In place of `confidence`: the false-positive rate.
        sequential: Keep p-values and intervals valid at planned looks, by a spending function; or with true, under continuous monitoring.
        looks: With a spending function: the evenly spaced looks, the last included; 5 by default.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/ab/plan", _collect_arguments(locals()))

    def bias_variance(
        self,
        data: Any = None,
        *,
        task: Literal["classification", "regression"],
        y_true: Any = None,
        features: Any = None,
        categorical: Sequence[Any] | None = None,
        models: Sequence[Any] | None = None,
        standardize: bool | None = None,
        predictions: Any = None,
        classes: Sequence[Any] | None = None,
        n_splits: int | None = None,
        group: Any = None,
        seed: int | None = None,
        missing: Literal["error", "drop"] | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Decompose an error into bias and variance.

        task: The prediction task.
        y_true: The labels or values to predict. By default, the column of this name.
        features: Column names, or one row of values per sample. Text is one-hot encoded.
        categorical: Features, by name or index, whose numbers are codes of categories.
        models: Learners, or just their types. A list as a parameter's value makes a grid. By default, all that support the task.
        standardize: Scale features to mean 0 and variance 1 on each training set. True by default.
        predictions: From your own model: one array (or column name) per training round, each for all rows.
        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        classes: For agreement: The ratings in order, for ordinal text labels. For classification: The classes, in order. By default, the labels sorted. For multilabel: The classes, in order. By default, the labels sorted.
        n_splits: With `features`: the number of bootstrap rounds. 200 by default.
        group: Rows with the same id stay in the same subset.
        seed: Seeds every random draw.
        missing: Reject missing values, or drop their rows and count them in `n_dropped`.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/bias-variance", _collect_arguments(locals()))

    def bootstrap(
        self,
        data: Any = None,
        *,
        x: Any,
        y: Any = None,
        statistic: Literal["mean", "median", "quantile", "sd", "variance", "ratio", "pearson", "spearman"] | None = None,
        quantile: float | None = None,
        count: Any = None,
        independent_rows: bool | None = None,
        group: Any = None,
        stratify: Any = None,
        missing: Literal["error", "drop"] | None = None,
        ci: Literal["auto", "standard", "percentile", "basic", "bca", "none"] | None = None,
        confidence: float | None = None,
        n_resamples: int | None = None,
        seed: int | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Bootstrap an interval for a statistic.

        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        x: The values.
        y: The second column of `ratio`, `pearson` and `spearman`.
        statistic: What to estimate.
        quantile: The level of the statistic `quantile`.
        count: The number of identical rows that each row represents.
        independent_rows: Each row is one independent item, although an unread column suggests otherwise.
        group: Rows with the same id are not independent, so intervals count them as one unit.
        stratify: Resample within each value of this column, keeping its size.
        missing: Reject missing values, or drop their rows and count them in `n_dropped`.
        ci: `auto` is a closed form chosen to keep its coverage, and `standard` the conventional one; the others bootstrap.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        n_resamples: Bootstrap replicates, at most 1000000.
        seed: Seeds every random draw.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/bootstrap", _collect_arguments(locals()))

    def checks_consistency(
        self,
        data: Any = None,
        *,
        reference: Any = None,
        current: Any = None,
        reference_id: Any = None,
        current_id: Any = None,
        max_mismatch_rate: float | None = None,
        id: str | None = None,
        columns: Sequence[Any] | None = None,
        missing: Literal["error", "drop", "compare"] | None = None,
        tolerance: float | None = None,
        relative_tolerance: float | None = None,
        max_unmatched_rate: float | None = None,
        max_rows: int | None = None,
        fail: bool | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Check that two sets of predictions agree.

        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        reference: The predictions that are treated as correct. Values, the name of a column of `data`, a table, or a form file.
        current: The predictions to check. Values, the name of a column of `data`, a table, or a form file.
        reference_id: The id of each row of `reference`, on which the two datasets are joined.
        current_id: The id of each row of `current`, on which the two datasets are joined.
        max_mismatch_rate: The fraction of matched rows that may differ.
        id: The column of ids, if it has the same name in both datasets.
        columns: For two tables: the columns to check. By default, all that they share.
        missing: Reject missing values, drop them, or compare them like any other value.
        tolerance: The absolute tolerance for numbers.
        relative_tolerance: Added to `tolerance`, as a fraction of the expected value. By default 0.000001, or 0 for columns of whole numbers.
        max_unmatched_rate: The fraction of all ids that may be in only one dataset.
        max_rows: The maximum number of rows or ids to list.
        fail: Respond with 409 instead of 200 when `passed` is false, for `curl --fail`.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/checks/consistency", _collect_arguments(locals()))

    def checks_drift(
        self,
        data: Any = None,
        *,
        reference: Any = None,
        current: Any = None,
        columns: Sequence[Any] | None = None,
        missing: Literal["error", "drop", "compare"] | None = None,
        categorical: Sequence[Any] | None = None,
        min_psi: float | None = None,
        min_ratio: float | None = None,
        correction: Literal["holm", "bonferroni", "bh", "none"] | None = None,
        confidence: float | None = None,
        cells: bool | None = None,
        fail: bool | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Check columns for drift.

        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        reference: The earlier sample. Values, the name of a column of `data`, a table, or a form file.
        current: The later sample. Values, the name of a column of `data`, a table, or a form file.
        columns: For two tables: the columns to check. By default, all that they share.
        missing: `compare` tests each column's proportion of missing values. `drop` does too, and counts them in `n_dropped`. `error` rejects them.
        categorical: Columns whose numbers are categories. Plain values are called `value`.
        min_psi: The minimum population stability index that counts as drift.
        min_ratio: The minimum factor by which the proportion of a tail or a value must change.
        correction: The multiple-comparison correction over columns.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        cells: Set by `/v1/sql`: the rows are the pre-aggregated result of its query.
        fail: Respond with 409 instead of 200 when `passed` is false, for `curl --fail`.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/checks/drift", _collect_arguments(locals()))

    def checks_metamorphic(
        self,
        data: Any = None,
        *,
        relation: Literal["equal", "non_decreasing", "non_increasing", "affine", "label_map"],
        source: Any = None,
        follow_up: Any = None,
        source_id: Any = None,
        follow_up_id: Any = None,
        scale: float | None = None,
        shift: float | None = None,
        mapping: Mapping[Any, Any] | None = None,
        max_violation_rate: float | None = None,
        confidence: float | None = None,
        id: str | None = None,
        columns: Sequence[Any] | None = None,
        missing: Literal["error", "drop", "compare"] | None = None,
        tolerance: float | None = None,
        relative_tolerance: float | None = None,
        max_unmatched_rate: float | None = None,
        max_rows: int | None = None,
        fail: bool | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Check how predictions respond to a change.

        relation: How `follow_up` must relate to `source`.
        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        source: Predictions for the original inputs. Values, the name of a column of `data`, a table, or a form file.
        follow_up: Predictions for the changed inputs. Values, the name of a column of `data`, a table, or a form file.
        source_id: The id of each row of `source`, on which the two datasets are joined.
        follow_up_id: The id of each row of `follow_up`, on which the two datasets are joined.
        scale: For `affine`: follow_up = scale x source + shift. By default 1.
        shift: For `affine`. By default 0.
        mapping: For `label_map`: the expected label for each source label. Other labels must not change.
        max_violation_rate: The fraction of rows that may violate the relation.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        id: The column of ids, if it has the same name in both datasets.
        columns: For two tables: the columns to check. By default, all that they share.
        missing: Reject missing values, drop them, or compare them like any other value.
        tolerance: The absolute tolerance for numbers.
        relative_tolerance: Added to `tolerance`, as a fraction of the expected value. By default 0.000001, or 0 for columns of whole numbers.
        max_unmatched_rate: The fraction of all ids that may be in only one dataset.
        max_rows: The maximum number of rows or ids to list.
        fail: Respond with 409 instead of 200 when `passed` is false, for `curl --fail`.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/checks/metamorphic", _collect_arguments(locals()))

    def checks_perturb(
        self,
        data: Any = None,
        *,
        perturbations: Sequence[Any],
        seed: int | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Make perturbed copies of a table.

        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        perturbations: Each gives one table, made from the original.
        seed: Seeds every random draw.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/checks/perturb", _collect_arguments(locals()))

    def columns(
        self,
        data: Any = None,
        *,
        y_true: str | None = None,
        variant: str | None = None,
        qrels: Any = None,
        run: Any = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""The columns of a table.

        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        y_true: The column of true values that suggestions assume, if the table has it.
        variant: The column of variants that suggestions assume, if the table has it.
        qrels: In place of `data`, a table that may have no header.
        run: In place of `data`, a table that may have no header.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/columns", _collect_arguments(locals()))

    def compare_battles(
        self,
        data: Any = None,
        *,
        a: Any = None,
        b: Any = None,
        winner: Any = None,
        winner_is: Literal["side", "name"] | None = None,
        count: Any = None,
        group: Any = None,
        missing: Literal["error", "drop"] | None = None,
        confidence: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Rate models by their battles.

        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        a: The first model of each battle. By default the column `a`, `model_a` or `left`.
        b: The second model. By default the column `b`, `model_b` or `right`.
        winner: a or b, left or right, model_a or model_b, a model's name, or tie.
        winner_is: What `winner` holds, if a model has the name of a position, such as `a` or `left`.
        count: The number of identical battles that each row represents.
        group: Battles with the same group, such as a prompt or a voter, are not independent.
        missing: Reject missing values, or drop their rows and count them in `n_dropped`.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/compare/battles", _collect_arguments(locals()))

    def compare_binomial(
        self,
        *,
        successes: int,
        n: int,
        p: float | None = None,
        alternative: Literal["two-sided", "greater", "less"] | None = None,
        confidence: float | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Exact test of a rate.

        successes: How many of the trials had the outcome, such as an error.
        n: The number of independent trials.
        p: The rate to test against.
        alternative: The alternative hypothesis for the true rate, relative to `p`.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/compare/binomial", _collect_arguments(locals()))

    def compare_plan(
        self,
        data: Any = None,
        *,
        mde: float | None = None,
        n: int | None = None,
        power: float | None = None,
        sd_diff: float | None = None,
        task: Literal["agreement", "classification", "clustering", "forecast", "multilabel", "ranking", "regression", "scores", "survival"] | None = None,
        y_true: Any = None,
        models: Sequence[Any] | None = None,
        columns_are: Literal["y_pred", "y_score"] | None = None,
        model: Any = None,
        raters: Any = None,
        y_pred: Any = None,
        y_score: Any = None,
        threshold: float | None = None,
        y_lower: Any = None,
        y_upper: Any = None,
        score_order: Literal["descending", "ascending"] | None = None,
        run: Any = None,
        retrieved: Any = None,
        score: Any = None,
        gold: Any = None,
        baseline: str | float | bool | None = None,
        primary: Any = None,
        classes: Sequence[Any] | None = None,
        ignore_label: str | float | bool | None = None,
        pos_label: str | float | bool | None = None,
        score_label: str | float | bool | None = None,
        score_is_confidence: bool | None = None,
        beta: float | None = None,
        fpr: float | None = None,
        min_recall: float | None = None,
        bins: int | None = None,
        binning: Literal["quantile", "uniform"] | None = None,
        k: int | None = None,
        cost_matrix: Sequence[Any] | None = None,
        features: Any = None,
        quantile: float | None = None,
        time: Any = None,
        series: Any = None,
        history: Any = None,
        season: int | None = None,
        level: float | None = None,
        query: Any = None,
        doc: Any = None,
        qrels: Any = None,
        relevant: Any = None,
        min_relevance: float | None = None,
        no_relevant: Literal["zero", "skip"] | None = None,
        unjudged: Literal["zero", "skip"] | None = None,
        id: Any = None,
        repeats: bool | None = None,
        better: Literal["higher", "lower"] | None = None,
        duration: Any = None,
        event: Any = None,
        event_value: str | float | bool | None = None,
        horizon: float | None = None,
        metrics: Sequence[Any] | None = None,
        sample_weight: Any = None,
        count: Any = None,
        group: Any = None,
        independent_rows: bool | None = None,
        missing: Literal["error", "drop", "zero"] | None = None,
        confidence: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Plan a comparison.

        mde: The minimum detectable difference, in the units of the metric.
        n: The items that every model answers.
        power: The probability of detecting `mde`. By default 0.8.
        sd_diff: The standard deviation of an item's difference between two models.
        task: In place of `sd_diff`: the task of a pilot run, sent as for `/v1/compare`.
        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        y_true: For classification: True labels. For clustering: True classes, if known. For forecast: True values. For multilabel: True labels: a list for each row, a 0/1 matrix, or a column for each label. For ranking: The relevance of each document. For regression: True values.
        models: Each model's predictions for the same rows, the name of their column, or its own `data`.
        columns_are: Whether the columns that `models` names hold predicted labels or scores.
        model: In place of `models`: the model of each row of a long table.
        raters: For agreement: A column for each rater, with missing values where an item was not rated.
        y_pred: For classification: Predicted labels. For clustering: The cluster of each row. For forecast: Predicted values. For multilabel: Predicted labels, in any of those forms. For regression: Predicted values.
        y_score: For classification: The score of `score_label`, or a score for each class. For multilabel: A score for each label. For ranking: A document's score. It is missing if the document was not retrieved. For survival: A risk, or with `score_order` a predicted time.
        threshold: For classification: Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. For multilabel: Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities.
        y_lower: For forecast: The lower end of each prediction interval.
        y_upper: For forecast: Its upper end.
        score_order: For ranking: `descending` (the default) if higher scores come first, or `ascending` for distances and ranks. For survival: `descending` (the default) if a higher score means an earlier event, else `ascending`.
        run: For ranking: Results, with `qrels`: a TREC file, a table, or {query: {doc: score}}.
        retrieved: For ranking: With `relevant`: a list of the ids that were retrieved, best first.
        score: For scores: A number, true or false, pass or fail, or C, P, I or N.
        gold: For scores: A human score for a random subset of the items, missing elsewhere.
        baseline: The model that the others are compared with. By default, the first.
        primary: The metric that `summary` is based on. By default the first of `metrics`, or the task's default.
        classes: For agreement: The ratings in order, for ordinal text labels. For classification: The classes, in order. By default, the labels sorted. For multilabel: The classes, in order. By default, the labels sorted.
        ignore_label: For agreement: A value that means "not rated", such as "None" or -1. For classification: Excludes the rows with this true label, and counts them in `n_dropped`.
        pos_label: For classification: The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1.
        score_label: For classification: The class that a single score column refers to. By default `pos_label`.
        score_is_confidence: For classification: True if the score is that of the predicted label. False takes labels and scores as they are, even if they disagree.
        beta: For classification: The beta of `fbeta`. By default 1.
        fpr: For classification: The bound of `recall_at_fpr`. By default 0.05.
        min_recall: For classification: The bound of `precision_at_recall`. By default 0.8.
        bins: For classification: The number of bins of `ece` and the calibration curve. By default 10.
        binning: For classification: Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`).
        k: For classification: The k of `top_k_accuracy`. By default 2. For ranking: The cut-off of metrics that have none in their name. By default none.
        cost_matrix: For classification: The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`.
        features: For clustering: The coordinates of each row.
        quantile: For forecast: The quantile that `pinball` scores. By default 0.5. For regression: The quantile that `pinball` scores. By default 0.5.
        time: For forecast: The date, or the number of the period, that each row forecasts.
        series: For forecast: Which series each row belongs to.
        history: For forecast: Earlier values, in the columns of `y_true`, `time` and `series`, for `mase` and `rmsse`.
        season: For forecast: The periods in a season, such as 7 for days. By default 1.
        level: For forecast: The nominal coverage of the interval from `y_lower` to `y_upper`.
        query: For ranking: The query that each row answers.
        doc: For ranking: The document of each row. A duplicate within a query is rejected.
        qrels: For ranking: Judgments, in place of `y_true`: a TREC file, a table, or {query: {doc: relevance}}.
        relevant: For ranking: In place of `y_true`, with a row for each query: a list of its relevant documents' ids.
        min_relevance: For ranking: The minimum relevance grade that counts as relevant, except in NDCG. By default, any above 0.
        no_relevant: For ranking: A query with no relevant document scores 0 (the default), or is excluded.
        unjudged: For ranking: An unjudged document is not relevant (the default), or is removed from the ranking.
        id: The item of each row. Models in separate tables, or in a long table, are joined on it.
        repeats: For scores: Rows with one `id` are repeated samples of that item, and are averaged.
        better: For scores: Whether higher or lower scores are better. Grades, inline scores and a known column name imply `higher`.
        duration: For survival: How long each row was followed.
        event: For survival: Whether that ended in the event or was censored.
        event_value: For survival: The value of `event` that marks the event, such as 2, 0 or "Dead".
        horizon: For survival: Counts only the events before this duration.
        metrics: By default, the task's default metrics that the columns allow.
        sample_weight: The weight of each row. It does not increase the sample size.
        count: The number of identical rows that each row represents.
        group: Rows with the same id are not independent, so intervals count them as one unit.
        independent_rows: Each row is one independent item, although an unread column suggests otherwise.
        missing: Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/compare/plan", _collect_arguments(locals()))

    def compare_scores(
        self,
        data: Any = None,
        *,
        test: Literal["corrected_t", "paired_t", "wilcoxon", "5x2cv_t", "5x2cv_f", "friedman"],
        models: Sequence[Any] | None = None,
        model: Any = None,
        id: Any = None,
        repeats: bool | None = None,
        score: Any = None,
        group: Any = None,
        independent_rows: bool | None = None,
        better: Literal["higher", "lower"] | None = None,
        n_splits: int | None = None,
        n_train: float | None = None,
        n_test: float | None = None,
        baseline: str | float | bool | None = None,
        pairs: Literal["baseline", "all"] | None = None,
        correction: Literal["holm", "bonferroni", "bh", "none"] | None = None,
        ci: Literal["auto", "standard"] | None = None,
        confidence: float | None = None,
        n_resamples: int | None = None,
        seed: int | None = None,
        missing: Literal["error", "drop", "zero"] | None = None,
        max_rows: int | None = None,
        gates: Sequence[Any] | None = None,
        fail: bool | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Compare models by their scores.

        test: `corrected_t` for folds, `paired_t` for independent questions, `wilcoxon` or `friedman` for data sets.
        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        models: Each model's scores on the same items in the same order, or just the name of their column.
        model: In place of `models`: the model of each row of a long table.
        id: The item of each row. Models in separate tables, or in a long table, are joined on it.
        repeats: Rows with one `id` are repeated samples of that item, and are averaged.
        score: In long form: the score of each row.
        group: For `paired_t`: items with the same group are not independent.
        independent_rows: Each row is one independent item, although an unread column suggests otherwise.
        better: Whether higher or lower scores are better. Grades, inline scores and a known column name imply `higher`.
        n_splits: For `corrected_t`: the folds in one round of cross-validation.
        n_train: For `corrected_t`: the number of training rows in a split.
        n_test: For `corrected_t`: the number of test rows in a split.
        baseline: The model that the others are compared with. By default, the first.
        pairs: By default `all` for `friedman`, else each model against the `baseline`.
        correction: The multiple-comparison correction. By default `holm`.
        ci: `standard` gives Student's t for each model's own mean.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        n_resamples: Bootstrap replicates, at most 1000000.
        seed: Seeds every random draw.
        missing: Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
        max_rows: The maximum number of items lost, and gained, to list for each model.
        gates: Bounds on `diff`, model minus baseline, that must be satisfied for `passed`.
        fail: Respond with 409 instead of 200 when `passed` is false, for `curl --fail`.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/compare/scores", _collect_arguments(locals()))

    def compare(
        self,
        data: Any = None,
        *,
        task: Literal["agreement", "classification", "clustering", "forecast", "multilabel", "ranking", "regression", "scores", "survival"],
        y_true: Any = None,
        models: Sequence[Any] | None = None,
        columns_are: Literal["y_pred", "y_score"] | None = None,
        model: Any = None,
        raters: Any = None,
        y_pred: Any = None,
        y_score: Any = None,
        threshold: float | None = None,
        y_lower: Any = None,
        y_upper: Any = None,
        score_order: Literal["descending", "ascending"] | None = None,
        run: Any = None,
        retrieved: Any = None,
        score: Any = None,
        gold: Any = None,
        baseline: str | float | bool | None = None,
        primary: Any = None,
        classes: Sequence[Any] | None = None,
        ignore_label: str | float | bool | None = None,
        pos_label: str | float | bool | None = None,
        score_label: str | float | bool | None = None,
        score_is_confidence: bool | None = None,
        beta: float | None = None,
        fpr: float | None = None,
        min_recall: float | None = None,
        bins: int | None = None,
        binning: Literal["quantile", "uniform"] | None = None,
        k: int | None = None,
        cost_matrix: Sequence[Any] | None = None,
        features: Any = None,
        quantile: float | None = None,
        time: Any = None,
        series: Any = None,
        history: Any = None,
        season: int | None = None,
        level: float | None = None,
        query: Any = None,
        doc: Any = None,
        qrels: Any = None,
        relevant: Any = None,
        min_relevance: float | None = None,
        no_relevant: Literal["zero", "skip"] | None = None,
        unjudged: Literal["zero", "skip"] | None = None,
        id: Any = None,
        repeats: bool | None = None,
        better: Literal["higher", "lower"] | None = None,
        duration: Any = None,
        event: Any = None,
        event_value: str | float | bool | None = None,
        horizon: float | None = None,
        metrics: Sequence[Any] | None = None,
        sample_weight: Any = None,
        count: Any = None,
        group: Any = None,
        independent_rows: bool | None = None,
        missing: Literal["error", "drop", "zero"] | None = None,
        confidence: float | None = None,
        between: Any = None,
        pairs: Literal["baseline", "all"] | None = None,
        correction: Literal["holm", "bonferroni", "bh", "none"] | None = None,
        ci: Literal["auto", "standard", "percentile", "basic", "bca", "none"] | None = None,
        n_resamples: int | None = None,
        seed: int | None = None,
        gates: Sequence[Any] | None = None,
        fail: bool | None = None,
        max_rows: int | None = None,
        by: Any = None,
        period: Literal["hour", "day", "week", "month"] | None = None,
        fold: Any = None,
        cells: bool | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Compare models.

        task: The prediction task.
        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        y_true: For classification: True labels. For clustering: True classes, if known. For forecast: True values. For multilabel: True labels: a list for each row, a 0/1 matrix, or a column for each label. For ranking: The relevance of each document. For regression: True values.
        models: Each model's predictions for the same rows, the name of their column, or its own `data`.
        columns_are: Whether the columns that `models` names hold predicted labels or scores.
        model: In place of `models`: the model of each row of a long table.
        raters: For agreement: A column for each rater, with missing values where an item was not rated.
        y_pred: For classification: Predicted labels. For clustering: The cluster of each row. For forecast: Predicted values. For multilabel: Predicted labels, in any of those forms. For regression: Predicted values.
        y_score: For classification: The score of `score_label`, or a score for each class. For multilabel: A score for each label. For ranking: A document's score. It is missing if the document was not retrieved. For survival: A risk, or with `score_order` a predicted time.
        threshold: For classification: Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. For multilabel: Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities.
        y_lower: For forecast: The lower end of each prediction interval.
        y_upper: For forecast: Its upper end.
        score_order: For ranking: `descending` (the default) if higher scores come first, or `ascending` for distances and ranks. For survival: `descending` (the default) if a higher score means an earlier event, else `ascending`.
        run: For ranking: Results, with `qrels`: a TREC file, a table, or {query: {doc: score}}.
        retrieved: For ranking: With `relevant`: a list of the ids that were retrieved, best first.
        score: For scores: A number, true or false, pass or fail, or C, P, I or N.
        gold: For scores: A human score for a random subset of the items, missing elsewhere.
        baseline: The model that the others are compared with. By default, the first.
        primary: The metric that `summary` is based on. By default the first of `metrics`, or the task's default.
        classes: For agreement: The ratings in order, for ordinal text labels. For classification: The classes, in order. By default, the labels sorted. For multilabel: The classes, in order. By default, the labels sorted.
        ignore_label: For agreement: A value that means "not rated", such as "None" or -1. For classification: Excludes the rows with this true label, and counts them in `n_dropped`.
        pos_label: For classification: The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1.
        score_label: For classification: The class that a single score column refers to. By default `pos_label`.
        score_is_confidence: For classification: True if the score is that of the predicted label. False takes labels and scores as they are, even if they disagree.
        beta: For classification: The beta of `fbeta`. By default 1.
        fpr: For classification: The bound of `recall_at_fpr`. By default 0.05.
        min_recall: For classification: The bound of `precision_at_recall`. By default 0.8.
        bins: For classification: The number of bins of `ece` and the calibration curve. By default 10.
        binning: For classification: Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`).
        k: For classification: The k of `top_k_accuracy`. By default 2. For ranking: The cut-off of metrics that have none in their name. By default none.
        cost_matrix: For classification: The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`.
        features: For clustering: The coordinates of each row.
        quantile: For forecast: The quantile that `pinball` scores. By default 0.5. For regression: The quantile that `pinball` scores. By default 0.5.
        time: For forecast: The date, or the number of the period, that each row forecasts.
        series: For forecast: Which series each row belongs to.
        history: For forecast: Earlier values, in the columns of `y_true`, `time` and `series`, for `mase` and `rmsse`.
        season: For forecast: The periods in a season, such as 7 for days. By default 1.
        level: For forecast: The nominal coverage of the interval from `y_lower` to `y_upper`.
        query: For ranking: The query that each row answers.
        doc: For ranking: The document of each row. A duplicate within a query is rejected.
        qrels: For ranking: Judgments, in place of `y_true`: a TREC file, a table, or {query: {doc: relevance}}.
        relevant: For ranking: In place of `y_true`, with a row for each query: a list of its relevant documents' ids.
        min_relevance: For ranking: The minimum relevance grade that counts as relevant, except in NDCG. By default, any above 0.
        no_relevant: For ranking: A query with no relevant document scores 0 (the default), or is excluded.
        unjudged: For ranking: An unjudged document is not relevant (the default), or is removed from the ranking.
        id: The item of each row. Models in separate tables, or in a long table, are joined on it.
        repeats: For scores: Rows with one `id` are repeated samples of that item, and are averaged.
        better: For scores: Whether higher or lower scores are better. Grades, inline scores and a known column name imply `higher`.
        duration: For survival: How long each row was followed.
        event: For survival: Whether that ended in the event or was censored.
        event_value: For survival: The value of `event` that marks the event, such as 2, 0 or "Dead".
        horizon: For survival: Counts only the events before this duration.
        metrics: By default, the task's default metrics that the columns allow.
        sample_weight: The weight of each row. It does not increase the sample size.
        count: The number of identical rows that each row represents.
        group: Rows with the same id are not independent, so intervals count them as one unit.
        independent_rows: Each row is one independent item, although an unread column suggests otherwise.
        missing: Reject a missing value or an id that a model lacks, drop it for every model, or (for scores) count it as 0.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        between: In place of `models`: compares the sets of rows that this column marks.
        pairs: Compare each model with the baseline, or every pair.
        correction: The multiple-comparison correction within each metric.
        ci: `auto` is a closed form chosen to keep its coverage, and `standard` the conventional one; the others bootstrap.
        n_resamples: Bootstrap replicates, at most 1000000.
        seed: Seeds every random draw.
        gates: Bounds on `diff`, model minus baseline, that must be satisfied for `passed`.
        fail: Respond with 409 instead of 200 when `passed` is false, for `curl --fail`.
        max_rows: The maximum number of items lost, and gained, to list for each model.
        by: Adds `slices`: the comparisons within each value of this column.
        period: Parses `by` or `between` as times, and groups them by this period in UTC.
        fold: For out-of-fold predictions: adds `folds`, and their corrected t in `fold_comparisons`.
        cells: Set by `/v1/sql`: the rows are the pre-aggregated result of its query.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/compare", _collect_arguments(locals()))

    def cross_validate(
        self,
        data: Any = None,
        *,
        task: Literal["classification", "regression"],
        y_true: Any = None,
        features: Any,
        categorical: Sequence[Any] | None = None,
        models: Sequence[Any] | None = None,
        standardize: bool | None = None,
        metrics: Sequence[Any] | None = None,
        classes: Sequence[Any] | None = None,
        pos_label: str | float | bool | None = None,
        beta: float | None = None,
        cost_matrix: Sequence[Any] | None = None,
        k: int | None = None,
        fpr: float | None = None,
        min_recall: float | None = None,
        bins: int | None = None,
        binning: Literal["quantile", "uniform"] | None = None,
        quantile: float | None = None,
        stratify: Any = None,
        split: Literal["kfold", "holdout", "subsampling", "leave_one_out", "time_series", "bootstrap", "resubstitution"] | None = None,
        n_splits: int | None = None,
        n_repeats: int | None = None,
        test_size: float | None = None,
        validation_size: float | None = None,
        gap: int | None = None,
        max_train_size: int | None = None,
        n_bins: int | None = None,
        group: Any = None,
        time: Any = None,
        shuffle: bool | None = None,
        seed: int | None = None,
        missing: Literal["error", "drop"] | None = None,
        train_scores: bool | None = None,
        confidence: float | None = None,
        nested: bool | None = None,
        baseline: str | None = None,
        pairs: Literal["baseline", "all"] | None = None,
        correction: Literal["holm", "bonferroni", "bh", "none"] | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Cross-validate built-in models on a table.

        task: The prediction task.
        y_true: The labels or values to predict. By default, the column of this name.
        features: Column names, or one row of values per sample. Text is one-hot encoded.
        categorical: Features, by name or index, whose numbers are codes of categories.
        models: Learners, or just their types. A list as a parameter's value makes a grid. By default, all that support the task.
        standardize: Scale features to mean 0 and variance 1 on each training set. True by default.
        metrics: The first one selects the best model. By default, a few standard metrics of the task.
        classes: For agreement: The ratings in order, for ordinal text labels. For classification: The classes, in order. By default, the labels sorted. For multilabel: The classes, in order. By default, the labels sorted.
        pos_label: For classification: The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1.
        beta: For classification: The beta of `fbeta`. By default 1.
        cost_matrix: For classification: The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`.
        k: For classification: The k of `top_k_accuracy`. By default 2. For ranking: The cut-off of metrics that have none in their name. By default none.
        fpr: For classification: The bound of `recall_at_fpr`. By default 0.05.
        min_recall: For classification: The bound of `precision_at_recall`. By default 0.8.
        bins: For classification: The number of bins of `ece` and the calibration curve. By default 10.
        binning: For classification: Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`).
        quantile: For forecast: The quantile that `pinball` scores. By default 0.5. For regression: The quantile that `pinball` scores. By default 0.5.
        stratify: Columns to stratify by. By default, the classes of `y_true` where the split allows it; false turns that off.
        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        split: How to split the rows.
        n_splits: Folds or rounds. By default 5 for `kfold` and `time_series`, 10 for `subsampling` and 200 for `bootstrap`.
        n_repeats: For `kfold`: how many times to shuffle and split. 1 by default.
        test_size: For `holdout`, `subsampling` (0.25 by default) and `time_series`: a fraction below 1, or a count. With `group`, it counts groups.
        validation_size: For `holdout`: the size of a validation set, as a fraction of all rows or a count.
        gap: For `time_series`: rows skipped between the training and test sets. 0 by default.
        max_train_size: For `time_series`: train on at most this many of the latest rows.
        n_bins: Cuts numeric `stratify` columns at this many quantiles.
        group: Rows with the same id stay in the same subset.
        time: For `time_series`, or `holdout` without shuffling: orders the rows, and keeps those with equal times in one subset. Sizes then count distinct times. False keeps the order of the rows.
        shuffle: For `kfold` and `holdout`: false splits the rows in their order. True by default.
        seed: Seeds every random draw.
        missing: Reject missing values, or drop their rows and count them in `n_dropped`.
        train_scores: False skips scoring the training sets, and so the diagnosis.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        nested: False skips the nested cross-validation behind `best_corrected`.
        baseline: The candidate that `comparisons` tests the others against. By default, the first.
        pairs: Test against the baseline, or every pair.
        correction: Adjusts the p-values of the comparisons on one metric.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/cross-validate", _collect_arguments(locals()))

    def learning_curve(
        self,
        data: Any = None,
        *,
        task: Literal["classification", "regression"],
        y_true: Any = None,
        features: Any,
        categorical: Sequence[Any] | None = None,
        models: Sequence[Any] | None = None,
        standardize: bool | None = None,
        metrics: Sequence[Any] | None = None,
        classes: Sequence[Any] | None = None,
        pos_label: str | float | bool | None = None,
        beta: float | None = None,
        cost_matrix: Sequence[Any] | None = None,
        k: int | None = None,
        fpr: float | None = None,
        min_recall: float | None = None,
        bins: int | None = None,
        binning: Literal["quantile", "uniform"] | None = None,
        quantile: float | None = None,
        stratify: Any = None,
        split: Literal["kfold", "holdout", "subsampling", "leave_one_out", "time_series", "bootstrap", "resubstitution"] | None = None,
        n_splits: int | None = None,
        n_repeats: int | None = None,
        test_size: float | None = None,
        validation_size: float | None = None,
        gap: int | None = None,
        max_train_size: int | None = None,
        n_bins: int | None = None,
        group: Any = None,
        time: Any = None,
        shuffle: bool | None = None,
        seed: int | None = None,
        missing: Literal["error", "drop"] | None = None,
        train_scores: bool | None = None,
        confidence: float | None = None,
        train_sizes: Sequence[Any] | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Compute a learning curve.

        task: The prediction task.
        y_true: The labels or values to predict. By default, the column of this name.
        features: Column names, or one row of values per sample. Text is one-hot encoded.
        categorical: Features, by name or index, whose numbers are codes of categories.
        models: Learners, or just their types. A list as a parameter's value makes a grid. By default, all that support the task.
        standardize: Scale features to mean 0 and variance 1 on each training set. True by default.
        metrics: The first one selects the best model. By default, a few standard metrics of the task.
        classes: For agreement: The ratings in order, for ordinal text labels. For classification: The classes, in order. By default, the labels sorted. For multilabel: The classes, in order. By default, the labels sorted.
        pos_label: For classification: The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1.
        beta: For classification: The beta of `fbeta`. By default 1.
        cost_matrix: For classification: The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`.
        k: For classification: The k of `top_k_accuracy`. By default 2. For ranking: The cut-off of metrics that have none in their name. By default none.
        fpr: For classification: The bound of `recall_at_fpr`. By default 0.05.
        min_recall: For classification: The bound of `precision_at_recall`. By default 0.8.
        bins: For classification: The number of bins of `ece` and the calibration curve. By default 10.
        binning: For classification: Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`).
        quantile: For forecast: The quantile that `pinball` scores. By default 0.5. For regression: The quantile that `pinball` scores. By default 0.5.
        stratify: Columns to stratify by. By default, the classes of `y_true` where the split allows it; false turns that off.
        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        split: How to split the rows.
        n_splits: Folds or rounds. By default 5 for `kfold` and `time_series`, 10 for `subsampling` and 200 for `bootstrap`.
        n_repeats: For `kfold`: how many times to shuffle and split. 1 by default.
        test_size: For `holdout`, `subsampling` (0.25 by default) and `time_series`: a fraction below 1, or a count. With `group`, it counts groups.
        validation_size: For `holdout`: the size of a validation set, as a fraction of all rows or a count.
        gap: For `time_series`: rows skipped between the training and test sets. 0 by default.
        max_train_size: For `time_series`: train on at most this many of the latest rows.
        n_bins: Cuts numeric `stratify` columns at this many quantiles.
        group: Rows with the same id stay in the same subset.
        time: For `time_series`, or `holdout` without shuffling: orders the rows, and keeps those with equal times in one subset. Sizes then count distinct times. False keeps the order of the rows.
        shuffle: For `kfold` and `holdout`: false splits the rows in their order. True by default.
        seed: Seeds every random draw.
        missing: Reject missing values, or drop their rows and count them in `n_dropped`.
        train_scores: False skips scoring the training sets, and so the diagnosis.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        train_sizes: Fractions of the smallest training set (up to 1), or numbers of rows.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/learning-curve", _collect_arguments(locals()))

    def metrics(
        self,
        data: Any = None,
        *,
        task: Literal["agreement", "classification", "clustering", "forecast", "multilabel", "ranking", "regression", "scores", "survival"],
        y_true: Any = None,
        raters: Any = None,
        y_pred: Any = None,
        y_score: Any = None,
        threshold: float | None = None,
        y_lower: Any = None,
        y_upper: Any = None,
        score_order: Literal["descending", "ascending"] | None = None,
        run: Any = None,
        retrieved: Any = None,
        score: Any = None,
        gold: Any = None,
        classes: Sequence[Any] | None = None,
        ignore_label: str | float | bool | None = None,
        pos_label: str | float | bool | None = None,
        score_label: str | float | bool | None = None,
        score_is_confidence: bool | None = None,
        beta: float | None = None,
        fpr: float | None = None,
        min_recall: float | None = None,
        bins: int | None = None,
        binning: Literal["quantile", "uniform"] | None = None,
        k: int | None = None,
        cost_matrix: Sequence[Any] | None = None,
        features: Any = None,
        quantile: float | None = None,
        time: Any = None,
        series: Any = None,
        history: Any = None,
        season: int | None = None,
        level: float | None = None,
        query: Any = None,
        doc: Any = None,
        qrels: Any = None,
        relevant: Any = None,
        min_relevance: float | None = None,
        no_relevant: Literal["zero", "skip"] | None = None,
        unjudged: Literal["zero", "skip"] | None = None,
        id: Any = None,
        repeats: bool | None = None,
        better: Literal["higher", "lower"] | None = None,
        duration: Any = None,
        event: Any = None,
        event_value: str | float | bool | None = None,
        horizon: float | None = None,
        metrics: Sequence[Any] | None = None,
        sample_weight: Any = None,
        count: Any = None,
        group: Any = None,
        independent_rows: bool | None = None,
        missing: Literal["error", "drop"] | None = None,
        ci: Literal["auto", "standard", "percentile", "basic", "bca", "none"] | None = None,
        confidence: float | None = None,
        n_resamples: int | None = None,
        seed: int | None = None,
        gates: Sequence[Any] | None = None,
        fail: bool | None = None,
        by: Any = None,
        period: Literal["hour", "day", "week", "month"] | None = None,
        fold: Any = None,
        side: Any = None,
        curves: bool | None = None,
        max_points: int | None = None,
        cells: bool | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        experiment: str | None = None,
        label: str | None = None,
        at: str | float | None = None,
        expires_in_days: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Metrics with intervals.

        task: The prediction task.
        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        y_true: For classification: True labels. For clustering: True classes, if known. For forecast: True values. For multilabel: True labels: a list for each row, a 0/1 matrix, or a column for each label. For ranking: The relevance of each document. For regression: True values.
        raters: For agreement: A column for each rater, with missing values where an item was not rated.
        y_pred: For classification: Predicted labels. For clustering: The cluster of each row. For forecast: Predicted values. For multilabel: Predicted labels, in any of those forms. For regression: Predicted values.
        y_score: For classification: The score of `score_label`, or a score for each class. For multilabel: A score for each label. For ranking: A document's score. It is missing if the document was not retrieved. For survival: A risk, or with `score_order` a predicted time.
        threshold: For classification: Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities. For multilabel: Without `y_pred`, a score of at least this predicts its class. By default 0.5 for probabilities.
        y_lower: For forecast: The lower end of each prediction interval.
        y_upper: For forecast: Its upper end.
        score_order: For ranking: `descending` (the default) if higher scores come first, or `ascending` for distances and ranks. For survival: `descending` (the default) if a higher score means an earlier event, else `ascending`.
        run: For ranking: Results, with `qrels`: a TREC file, a table, or {query: {doc: score}}.
        retrieved: For ranking: With `relevant`: a list of the ids that were retrieved, best first.
        score: For scores: A number, true or false, pass or fail, or C, P, I or N.
        gold: For scores: A human score for a random subset of the items, missing elsewhere.
        classes: For agreement: The ratings in order, for ordinal text labels. For classification: The classes, in order. By default, the labels sorted. For multilabel: The classes, in order. By default, the labels sorted.
        ignore_label: For agreement: A value that means "not rated", such as "None" or -1. For classification: Excludes the rows with this true label, and counts them in `n_dropped`.
        pos_label: For classification: The positive one of two classes. By default 1, for the labels 0 and 1 or -1 and 1.
        score_label: For classification: The class that a single score column refers to. By default `pos_label`.
        score_is_confidence: For classification: True if the score is that of the predicted label. False takes labels and scores as they are, even if they disagree.
        beta: For classification: The beta of `fbeta`. By default 1.
        fpr: For classification: The bound of `recall_at_fpr`. By default 0.05.
        min_recall: For classification: The bound of `precision_at_recall`. By default 0.8.
        bins: For classification: The number of bins of `ece` and the calibration curve. By default 10.
        binning: For classification: Bins of equal weight ("quantile", the default of the curve) or equal width ("uniform", the default of `ece`).
        k: For classification: The k of `top_k_accuracy`. By default 2. For ranking: The cut-off of metrics that have none in their name. By default none.
        cost_matrix: For classification: The entries of `cost`: a row for each true class and a column for each predicted one, in the order of `classes`.
        features: For clustering: The coordinates of each row.
        quantile: For forecast: The quantile that `pinball` scores. By default 0.5. For regression: The quantile that `pinball` scores. By default 0.5.
        time: For forecast: The date, or the number of the period, that each row forecasts.
        series: For forecast: Which series each row belongs to.
        history: For forecast: Earlier values, in the columns of `y_true`, `time` and `series`, for `mase` and `rmsse`.
        season: For forecast: The periods in a season, such as 7 for days. By default 1.
        level: For forecast: The nominal coverage of the interval from `y_lower` to `y_upper`.
        query: For ranking: The query that each row answers.
        doc: For ranking: The document of each row. A duplicate within a query is rejected.
        qrels: For ranking: Judgments, in place of `y_true`: a TREC file, a table, or {query: {doc: relevance}}.
        relevant: For ranking: In place of `y_true`, with a row for each query: a list of its relevant documents' ids.
        min_relevance: For ranking: The minimum relevance grade that counts as relevant, except in NDCG. By default, any above 0.
        no_relevant: For ranking: A query with no relevant document scores 0 (the default), or is excluded.
        unjudged: For ranking: An unjudged document is not relevant (the default), or is removed from the ranking.
        id: For scores: The item of each row, such as a question.
        repeats: For scores: Rows with one `id` are repeated samples of that item, and are averaged.
        better: For scores: Whether higher or lower scores are better. Grades, inline scores and a known column name imply `higher`.
        duration: For survival: How long each row was followed.
        event: For survival: Whether that ended in the event or was censored.
        event_value: For survival: The value of `event` that marks the event, such as 2, 0 or "Dead".
        horizon: For survival: Counts only the events before this duration.
        metrics: By default, the task's default metrics that the columns allow.
        sample_weight: The weight of each row. It does not increase the sample size.
        count: The number of identical rows that each row represents.
        group: Rows with the same id are not independent, so intervals count them as one unit.
        independent_rows: Each row is one independent item, although an unread column suggests otherwise.
        missing: Reject missing values, or drop their rows and count them in `n_dropped`.
        ci: `auto` is a closed form chosen to keep its coverage, and `standard` the conventional one; the others bootstrap.
        confidence: The level of intervals. Tests use alpha = 1 - confidence.
        n_resamples: Bootstrap replicates, at most 1000000.
        seed: Seeds every random draw.
        gates: Bounds that metrics must satisfy for `passed`.
        fail: Respond with 409 instead of 200 when `passed` is false, for `curl --fail`.
        by: Adds `slices`, the metrics for each value of these columns, and their `disparities`.
        period: Parses `by` as times, and slices them by this period in UTC.
        fold: Adds `folds` and `fold_summary`. `metrics` pools the folds.
        side: The subset of each row: train, validation or test. `metrics` then covers held-out rows only.
        curves: Adds curves and optimal thresholds, or residuals for a regression.
        max_points: The maximum number of points in a curve.
        cells: Set by `/v1/sql`: the rows are the pre-aggregated result of its query.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        experiment: Saves the result as a run of this experiment. Rows and ids are never saved.
        label: A name for the run, such as a commit or a date.
        at: The date or time that the run is about, which history follows. A later run with the same `at` and `label` replaces this one there.
        expires_in_days: Deletes the run after this many days. By default it never expires.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/metrics", _collect_arguments(locals()))

    def splits(
        self,
        data: Any = None,
        *,
        n: int | None = None,
        stratify: Any = None,
        split: Literal["kfold", "holdout", "subsampling", "leave_one_out", "time_series", "bootstrap", "resubstitution"] | None = None,
        n_splits: int | None = None,
        n_repeats: int | None = None,
        test_size: float | None = None,
        validation_size: float | None = None,
        gap: int | None = None,
        max_train_size: int | None = None,
        n_bins: int | None = None,
        group: Any = None,
        time: Any = None,
        shuffle: bool | None = None,
        seed: int | None = None,
        missing: Literal["error", "drop"] | None = None,
        include_train: bool | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        date_origin: Literal["unix", "excel"] | None = None,
        quoting: Literal["double", "backslash", "none"] | None = None,
        header_row: int | None = None,
        repeated_headers: Literal["skip", "keep"] | None = None,
        sheet: str | None = None,
        records: str | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Split rows into training and test sets.

        n: The number of rows, when there is no table or column to give it.
        stratify: One or several columns whose classes keep their proportions in every subset.
        data: A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.
        split: How to split the rows.
        n_splits: Folds or rounds. By default 5 for `kfold` and `time_series`, 10 for `subsampling` and 200 for `bootstrap`.
        n_repeats: For `kfold`: how many times to shuffle and split. 1 by default.
        test_size: For `holdout`, `subsampling` (0.25 by default) and `time_series`: a fraction below 1, or a count. With `group`, it counts groups.
        validation_size: For `holdout`: the size of a validation set, as a fraction of all rows or a count.
        gap: For `time_series`: rows skipped between the training and test sets. 0 by default.
        max_train_size: For `time_series`: train on at most this many of the latest rows.
        n_bins: Cuts numeric `stratify` columns at this many quantiles.
        group: Rows with the same id stay in the same subset.
        time: For `time_series`, or `holdout` without shuffling: orders the rows, and keeps those with equal times in one subset. Sizes then count distinct times. False keeps the order of the rows.
        shuffle: For `kfold` and `holdout`: false splits the rows in their order. True by default.
        seed: Seeds every random draw.
        missing: Reject missing values, or drop their rows and count them in `n_dropped`.
        include_train: False omits the `train` lists, which are most of the response.
        decimal: The decimal mark, if a value such as 1,234 is ambiguous.
        date_order: Day first or month first, if a date such as 03/04/2026 is ambiguous.
        date_origin: For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.
        quoting: In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.
        header_row: In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.
        repeated_headers: Whether a later row that equals the header is skipped or is data, if that cannot be detected.
        sheet: The name of the sheet of a workbook. By default the first.
        records: The dotted path to the list of rows in a JSON document, such as `samples`.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/splits", _collect_arguments(locals()))

    def sql(
        self,
        *,
        path: Literal["/v1/metrics", "/v1/compare", "/v1/checks/drift", "/v1/ab/analyze"],
        table: str | Mapping[Any, Any],
        dialect: Literal["duckdb", "postgres", "spark", "trino", "bigquery", "snowflake"],
        parameters: Mapping[Any, Any] | None = None,
        resolution: float | None = None,
        csv_table: str | None = None,
        **others: Any,
    ) -> Result:
        r"""Generate SQL that pre-aggregates a large table.

        path: The operation that will receive the query's result.
        table: A name, or a query in parentheses. For an operation with two tables, an object with one for each, such as `reference` and `current`.
        dialect: The engine that will run the query.
        parameters: The operation's parameters, with columns by name.
        resolution: Multiplies the number of bins. Lower it if many slices make too many for a request.
        csv_table: For a CSV response: which table of the result, such as `metrics`, or `all` of them.
        """
        return self._call("/v1/sql", _collect_arguments(locals()))

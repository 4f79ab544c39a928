import { abPlanView } from './ab/plan.ts';
import { abReadoutView } from './ab/readout.ts';
import { binomialView, comparePlanView, compareView, scoresView } from './comparison/comparison.ts';
import { battlesView } from './comparison/leaderboard.ts';
import { historyView } from './history.ts';
import { bootstrapView, metricsView } from './metrics/metrics.ts';
import { biasVarianceView, crossValidateView, learningCurveView } from './model-selection.ts';
import { consistencyView, driftView, metamorphicView } from './monitoring.ts';
import { sqlView } from './sql.ts';
import type { ReportView } from './view.ts';

export const viewsByPath: Record<string, ReportView<never> | undefined> = {
  '/v1/metrics': metricsView,
  '/v1/bootstrap': bootstrapView,
  '/v1/cross-validate': crossValidateView,
  '/v1/learning-curve': learningCurveView,
  '/v1/bias-variance': biasVarianceView,
  '/v1/compare': compareView,
  '/v1/compare/scores': scoresView,
  '/v1/compare/battles': battlesView,
  '/v1/compare/plan': comparePlanView,
  '/v1/compare/binomial': binomialView,
  '/v1/checks/consistency': consistencyView,
  '/v1/checks/drift': driftView,
  '/v1/checks/metamorphic': metamorphicView,
  '/v1/ab/analyze': abReadoutView,
  '/v1/ab/plan': abPlanView,
  '/v1/sql': sqlView,
  '/v1/experiments/{name}': historyView,
};

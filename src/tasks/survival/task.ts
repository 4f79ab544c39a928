import * as v from 'valibot';
import { allocateFloat64, runInArena } from '../../core/resources/arena.ts';
import { assertEventCoding, runDiagnostics } from '../../diagnostics/registry.ts';
import { dot, sum } from '../../math/vectors.ts';
import { assertAllValues } from '../../metric-engine/input/read-design.ts';
import { always, defineMetric, UNIT_RANGE } from '../../metric-engine/metric.ts';
import { compareNumericPredictions } from '../../metric-engine/prediction-changes.ts';
import type { View } from '../../metric-engine/view.ts';
import * as s from '../../schema/primitives.ts';
import { createBoundedTInterval } from '../../statistics/intervals/student.ts';
import { createEventPredicate } from '../../table/event-indicator.ts';
import { getRoleColumnName } from '../../table/roles.ts';
import { defineScoreOrder, orientScores } from '../score-order.ts';
import { defineTask } from '../task.ts';
import { type Concordance, computeConcordanceZScore, harrell, type SurvivalSample, uno } from './concordance.ts';

const defineConcordanceMetric = (name: string, description: string, summary: typeof harrell) =>
  defineMetric({
    name,
    description,
    better: 'higher',
    range: UNIT_RANGE,
    isDefault: always,
    summary,
    value: ({ index }) => index,
    influence: ({ influence }) => influence(),
    interval: createBoundedTInterval<Concordance>(({ summary, effectiveRows }) => effectiveRows(summary.isEvent)),
  });

export default defineTask({
  name: 'survival',
  parameters: {
    duration: s.defineOption(s.column, 'How long each row was followed.'),
    event: s.defineOption(s.column, 'Whether that ended in the event or was censored.'),
    event_value: s.defineOption(s.label, 'The value of `event` that marks the event, such as 2, 0 or "Dead".'),
    horizon: s.defineOption(s.positive, 'Counts only the events before this duration.'),
  },
  modelParameters: {
    y_score: s.defineOption(s.columns, 'A risk, or with `score_order` a predicted time.'),
    score_order: defineScoreOrder(
      '`descending` (the default) if a higher score means an earlier event, else `ascending`.',
    ),
  },
  outputs: ['y_score'],
  byName: () => ['duration', 'event', 'y_score'],
  async read({ horizon, event_value, ...request }, models, source, { assumed }) {
    const roles = {
      duration: source.role('duration', request.duration, 'number'),
      event: source.role('event', request.event, 'label'),
    };
    const rows = await source.read(
      roles,
      models.map(({ prefix, y_score }) => ({ risk: source.role(`${prefix}y_score`, y_score, 'number') })),
    );
    const duration = rows.columns.duration.values;
    const { codes, levels } = rows.columns.event;
    const coding = { eventValue: event_value, column: getRoleColumnName(roles.event) };
    assertEventCoding('predictions', levels, coding, assumed);
    const isEventLevel = levels.map(createEventPredicate(coding));
    const event = allocateFloat64(codes.length);
    for (let row = 0; row < codes.length; row++) event[row] = Number(isEventLevel[codes[row]]);
    assertAllValues(
      duration,
      (value) => value >= 0,
      'invalid_cell',
      '0 or more',
      (row) => rows.locate(roles.duration, row),
    );
    const samples = rows.models.map(({ risk }, i): SurvivalSample => {
      return { task: 'survival', duration, event, risk: orientScores(risk.values, models[i].score_order), horizon };
    });
    const scoreOrders = models.map(({ prefix, score_order }, i) => ({
      prefix,
      isStated: score_order !== undefined,
      zScore: score_order ? 0 : runInArena(() => computeConcordanceZScore(samples[i], rows.design.count)),
    }));
    runDiagnostics('task', { input: 'predictions' }, { scoreOrders });
    return {
      rows,
      samples,
      echo: ({ sample, design: { count } }: View<SurvivalSample>) => ({
        n_events: count ? dot(sample.event, count) : sum(sample.event),
        horizon,
      }),
    };
  },
  metrics: [
    defineConcordanceMetric(
      'c_index',
      "Harrell's C: the proportion of comparable pairs whose earlier event has the higher risk.",
      harrell,
    ),
    defineConcordanceMetric(
      'c_index_uno',
      "Uno's C: as `c_index`, with pairs weighted by the inverse probability of censoring.",
      uno,
    ),
  ],
  primary: ['c_index'],
  echo: { n_events: v.optional(v.number()), horizon: v.optional(v.number()) },
  details: {},
  curves: {},
  changed: (a: SurvivalSample, b: SurvivalSample, design) => compareNumericPredictions([a.risk], [b.risk], design),
});

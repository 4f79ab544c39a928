import { assertDistinctNames } from '../../core/names/distinct-names.ts';
import { createValidationError } from '../../core/problem.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { type LearnerType, learners, learnerTypes } from '../../learners/registry.ts';
import type { Hyperparameters, LearnerTask } from '../../learners/types.ts';

type Value = number | null;

/** A model as the request gives it. A list of values makes a grid. */
export interface ModelSpec {
  type: LearnerType;
  name?: string;
  [parameter: string]: string | Value | Value[] | undefined;
}

export interface Candidate {
  name: string;
  type: LearnerType;
  /** Every hyperparameter of the learner, defaults included. */
  settings: Hyperparameters;
}

const MODELS_LOCATION = { parameter: 'models' };
const listLearnersForTask = (task: LearnerTask) => learnerTypes.filter((type) => learners[type].tasks.includes(task));

/** The distinct values of each hyperparameter that the request gives. */
function listGridAxes({ type, name: _name, ...specified }: ModelSpec, task: LearnerTask): [string, Value[]][] {
  const { tasks, parameters } = learners[type];
  if (!tasks.includes(task)) {
    throw createValidationError(
      'wrong_task',
      `\`${type}\` is no model for ${task}. Choose from: ${listLearnersForTask(task).join(', ')}.`,
      MODELS_LOCATION,
    );
  }
  return Object.entries(specified).map(([parameter, value]) => {
    if (!Object.hasOwn(parameters, parameter)) {
      const known = Object.keys(parameters).join(', ') || 'none';
      throw createValidationError(
        'unknown_parameter',
        `\`${type}\` takes no \`${parameter}\`. Its parameters: ${known}.`,
        MODELS_LOCATION,
      );
    }
    const values = [value].flat().map((each) => (each ?? parameters[parameter].default) as Value);
    return [parameter, [...new Set(values)]];
  });
}

/**
 * One candidate per grid point, named by its distinguishing values. Defaults to every learner that supports the task.
 */
export function expandModels(
  specified: readonly ModelSpec[] | undefined,
  task: LearnerTask,
  limits: Limits,
): Candidate[] {
  const specs = specified ?? listLearnersForTask(task).map((type): ModelSpec => ({ type }));
  const grids = specs.map((spec) => listGridAxes(spec, task));
  const count = grids.reduce((sum, axes) => sum + axes.reduce((size, [, values]) => size * values.length, 1), 0);
  assertWithinLimit(limits, 'candidates', count, MODELS_LOCATION);

  const candidates = specs.flatMap(({ type, name }, index) => {
    const hasDuplicateType =
      name === undefined && specs.some((other, i) => i !== index && (other.name ?? other.type) === type);
    const distinguishingAxes = grids[index].filter(([, values]) => hasDuplicateType || values.length > 1);
    const defaults = Object.entries(learners[type].parameters).map(([key, parameter]) => [key, parameter.default]);
    let points: Hyperparameters[] = [Object.fromEntries(defaults)];
    for (const [key, values] of grids[index]) {
      points = points.flatMap((point) => values.map((value) => ({ ...point, [key]: value })));
    }
    return points.map((settings) => {
      const suffix = distinguishingAxes.map(([key]) => `${key}=${settings[key]}`).join(', ');
      return { name: `${name ?? type}${suffix && `(${suffix})`}`, type, settings };
    });
  });
  const names = candidates.map(({ name }) => name);
  assertDistinctNames(names, 'models', () => 'models');
  return candidates;
}

/** Each candidate's hyperparameters as table columns. A column is null for a learner that lacks it. */
export function buildHyperparameterColumns(candidates: Candidate[]): Hyperparameters[] {
  const blank = Object.fromEntries(
    candidates.flatMap(({ settings }) => Object.keys(settings).map((key) => [key, null])),
  );
  return candidates.map(({ settings }) => ({ ...blank, ...settings }));
}

import { createMissingParameterError, createValidationError } from '../../core/problem.ts';
import { rejectUnusedParameters } from '../../core/unused-parameters.ts';
import { toLabel } from '../../table/labels.ts';
import type { Label } from '../../table/types.ts';
import { EQUALITY, type Relation } from '../consistency/check-relation.ts';
import type { Dataset } from '../read-datasets.ts';
import { parseLabelMapping } from './perturb.ts';

export const relations = ['equal', 'non_decreasing', 'non_increasing', 'affine', 'label_map'] as const;

export interface RelationChoice {
  relation: (typeof relations)[number];
  scale?: number;
  shift?: number;
  mapping?: Record<string, string | number | boolean>;
}

interface ResolvedRelation extends Relation {
  /** How the predictions are read. */
  kind: 'mixed' | 'number';
  echo?: { scale: number; shift: number };
  mapped?: Label[];
}

export function resolveRelation(choice: RelationChoice): ResolvedRelation {
  const { relation, scale = 1, shift = 0, mapping } = choice;
  if (relation !== 'affine') rejectUnusedParameters(choice, ['scale', 'shift'], 'unless `relation` is "affine"');
  if (relation !== 'label_map') rejectUnusedParameters(choice, ['mapping'], 'unless `relation` is "label_map"');
  switch (relation) {
    case 'equal':
      return { ...EQUALITY, kind: 'mixed' };
    case 'non_decreasing':
    case 'non_increasing':
      return { ...EQUALITY, free: relation === 'non_decreasing' ? 1 : -1, kind: 'number' };
    case 'affine':
      return { expect: (value) => scale * Number(value) + shift, free: 0, kind: 'number', echo: { scale, shift } };
    case 'label_map': {
      if (!mapping) {
        const detail = '"label_map" needs `mapping`: what each label should become, such as {"0": 1, "1": 0}.';
        throw createMissingParameterError('mapping', detail);
      }
      const targets = new Map([...parseLabelMapping(mapping, 'mapping')].map(([from, to]) => [from, toLabel(to)]));
      return { expect: (value) => targets.get(value) ?? value, free: 0, kind: 'mixed', mapped: [...targets.keys()] };
    }
  }
}

/** A mapping that matches no label would pass a model that ignores the perturbation. */
export function assertMappingApplies({ mapped }: ResolvedRelation, { columns }: Dataset): void {
  if (!mapped) return;
  const keys = new Set(mapped);
  const isMapped = (label: Label) => keys.has(label);
  if (columns.some((column) => (column.kind === 'label' ? column.levels.some(isMapped) : column.values.some(isMapped))))
    return;
  const detail = 'No label of `source` is in `mapping`. Use the labels as its keys, or use the relation "equal".';
  throw createValidationError('unknown_label', detail, { parameter: 'mapping' });
}

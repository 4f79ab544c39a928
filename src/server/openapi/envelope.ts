// The schema entries that the HTTP layer adds to each operation's parameters and result.
import type * as v from 'valibot';
import type { AnyOperation } from '../../operations/runtime/operation.ts';
import { getParameterEntries } from '../../operations/runtime/request.ts';
import { noteEntries } from '../../operations/schemas/notes.ts';
import { csvParameters } from '../../report/render.ts';
import { defineOption } from '../../schema/primitives.ts';
import type { Resource } from '../runs/resources.ts';
import { runReceiptSchema, saveParameters } from '../runs/schema.ts';

const isStorable = (operation: AnyOperation) => !operation.returnsRows;

/** An operation that cannot be saved still accepts `experiment`, so that its error can give the reason. */
export const getRequestEntries = (operation: AnyOperation): v.ObjectEntries => ({
  ...getParameterEntries(operation),
  ...saveParameters,
  ...csvParameters,
});

export const getPublishedEntries = (operation: AnyOperation): v.ObjectEntries =>
  isStorable(operation) ? getRequestEntries(operation) : { ...getParameterEntries(operation), ...csvParameters };

export const getQueryEntries = ({ query, method }: Resource): v.ObjectEntries => ({
  ...query,
  ...(method === 'get' && csvParameters),
});

export const getResponseEntries = (operation: AnyOperation): v.ObjectEntries => ({
  ...operation.result,
  ...noteEntries,
  ...(isStorable(operation) && {
    run: defineOption(runReceiptSchema, 'Present when the request named an `experiment`.'),
  }),
});

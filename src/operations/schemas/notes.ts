import * as v from 'valibot';
import { warningCodes } from '../../core/warnings.ts';
import { defineRows } from '../../schema/primitives.ts';

/** The fields that end every result. */
export const noteEntries = {
  assumed: defineRows({ parameter: v.string(), value: v.unknown(), why: v.string() }),
  warnings: defineRows({ code: v.picklist(warningCodes), message: v.string() }),
};

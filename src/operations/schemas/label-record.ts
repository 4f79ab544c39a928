import * as v from 'valibot';

/**
 * A record whose keys are the caller's labels. `v.record` silently drops `__proto__`, `constructor` and `prototype`.
 */
export function defineLabelRecord<Value extends v.GenericSchema>(
  value: Value,
): v.GenericSchema<Record<string, v.InferInput<Value>>, Record<string, v.InferOutput<Value>>> {
  const record = v.record(v.string(), value);
  const keyPreserving: typeof record = {
    ...record,
    '~run'(dataset, config) {
      const original = dataset.value;
      const checked = record['~run'](dataset, config);
      return checked.issues ? checked : { ...checked, value: original as v.InferOutput<typeof record> };
    },
  };
  return v.pipe(
    keyPreserving,
    v.check(
      (entries) => Object.values(entries).every((each) => v.is(value, each)),
      'One of its values is not allowed.',
    ),
  );
}

interface NamedMetric {
  name?: string;
  column?: string;
  where?: Record<string, unknown>;
  aggregate?: string;
}

/** Each event metric's `name`, or else its column or filter values, suffixed with `aggregate` if that is not unique. */
export function listMetricNames(metrics: readonly NamedMetric[]): string[] {
  const baseNames = metrics.map(
    ({ name, column, where = {} }) => name ?? column ?? (Object.values(where).flat().join('_') || 'events'),
  );
  return metrics.map(({ name, aggregate }, index) => {
    const baseName = baseNames[index];
    const isShared = baseNames.indexOf(baseName) < baseNames.lastIndexOf(baseName);
    return name ?? (aggregate && isShared ? `${baseName}_${aggregate}` : baseName);
  });
}

export const alternatives = ['two-sided', 'greater', 'less'] as const;

/** The alternative hypothesis of a test. */
export type Alternative = (typeof alternatives)[number];

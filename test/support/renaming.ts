// Random names for columns, metrics, variants and models, and the comparison of results across them.
import type { Random } from '../../src/math/random.ts';

/** Other languages, and names that contain or resemble a known one. None is a whole name that sets a parameter. */
// biome-ignore format: a line for each kind of name
const MISLEADING_NAMES = [
  'Kündigung', 'Kundennummer', 'Umsatz', 'Kontrollgruppe', 'Gesamt', 'Datum', 'taux_de_rebond', 'témoin', 'pérdidas',
  '流失率', '对照组', '用户', '合计', '解約', 'отток', 'контроль', 'إلغاء', 'ग्राहक',
  'no_shows', 'lost_revenue', 'crash_free_users', 'cost_savings', 'error_budget_left', 'latency', 'val_rmse', 'failed_orders',
  '10% off', 'parental_control', 'old_school', 'no discount', 'non-control', 'is_control', 'Variant A', 'prod', 'holdout',
  'user_id', 'login', 'customerId', 'session_id', 'experiment_id', 'row_id', 'uuid', 'zip_code', 'cnt', 'n_users', 'copies',
  'CNSR', 'censored_flag', 'still_active', 'page_rank', 'rank_score', 'gbm_no_tenure', 'p_yes', 'prob_1', 'score_0',
  'updated_at', 'days_since_signup', 'time_on_site', 'week_2', 'fold_change', 'total_price', 'all_in', 'Unnamed: 7',
];

/** `truthfulNames` are known names that describe the item correctly, such as `control` for the control. */
export type GetName = (key: string, truthfulNames?: string[]) => string;

export function createRenaming(random: Random) {
  const available = [...MISLEADING_NAMES];
  random.shuffle(available);
  const names = new Map<string, string>();
  const getName: GetName = (key, truthfulNames = []) =>
    names.getOrInsertComputed(key, () =>
      truthfulNames.length > 0 && random.below(4) === 0
        ? truthfulNames[random.below(truthfulNames.length)]
        : (available.pop() as string),
    );
  return { getName, names };
}

/** Prose, and the fields that echo a requested parameter. */
const IGNORED_KEYS = ['summary', 'description', 'cautions', 'assumed', 'warnings', 'score_order', 'event_value'];

/**
 * The leaves of a result by path, with the original names restored. Rows are identified by their names, since names
 * decide their order.
 */
export function flattenResult(result: object, names: ReadonlyMap<string, string> = new Map()) {
  const originals = new Map(Array.from(names, ([key, name]) => [name, key]));
  const restore = (value: unknown) => originals.get(value as string) ?? value;
  const leaves: Record<string, unknown> = {};
  function visit(value: unknown, path: string) {
    if (value === null || typeof value !== 'object') leaves[path] = restore(value);
    else if (Array.isArray(value)) {
      const getKey = (row) =>
        ['metric', 'variant', 'model', 'baseline', 'column'].map((field) => restore(row?.[field]) ?? '').join(' ');
      for (const [key, rows] of Map.groupBy(value, getKey))
        for (const [i, row] of rows.entries()) visit(row, `${path}[${key.trim()} ${i}]`);
    } else {
      for (const [key, item] of Object.entries(value))
        if (!IGNORED_KEYS.includes(key)) visit(item, `${path}.${restore(key)}`);
    }
  }
  visit(result, '');
  return leaves;
}

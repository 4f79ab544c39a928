// Comparison scenarios, and the criteria that their error rates must meet.
import { Random } from '../../../src/math/random.ts';
import { computeMeanAndSd } from '../../../src/math/vectors.ts';

/** `isError` means that the test rejected a true null, or that its interval missed the true value. */
export interface TestDecision {
  isError: boolean;
  rejects?: boolean;
}

/** One test in one draw. `on` distinguishes several uses of a test, such as for different metrics. */
export interface TestOutcome extends TestDecision {
  test: string;
  on?: string;
  textbook?: TestDecision;
  isOpen?: boolean;
  /** For the width criterion: the estimate, and the standard error that its interval implies. */
  spread?: [value: number, se: number];
}

export interface Scenario {
  name: string;
  /** Selects the maximum error rate. */
  law: keyof typeof MAX_ERROR_RATES;
  draw(random: Random): TestOutcome[] | Promise<TestOutcome[]>;
}

const MAX_ERROR_RATES = { level: 0.055, headline: 0.06, coverage: 0.07 };

export const evaluateTest = (
  truth: number,
  { lower, upper, pValue }: { lower: number | null; upper: number | null; pValue: number | null },
): TestDecision => {
  const rejects = (pValue ?? 1) < 0.05;
  return { rejects, isError: truth === 0 ? rejects : (lower ?? -Infinity) > truth || (upper ?? Infinity) < truth };
};

/** Returns a row per test. A criterion is violated if the rate exceeds it by more than two standard errors. */
export async function measureScenario({ name, law, draw }: Scenario, draws: number, seed = 0) {
  const random = new Random(seed);
  const outcomesByDraw: TestOutcome[][] = [];
  for (let i = 0; i < draws; i++) outcomesByDraw.push(await draw(random));
  return outcomesByDraw[0].map(({ on = '' }, index) => {
    const outcomes = outcomesByDraw.map((item) => item[index]);
    const computeRate = (predicate: (item: TestOutcome) => boolean | undefined) =>
      outcomes.filter(predicate).length / draws;
    const computeMargin = (fraction: number) => 2 * Math.sqrt((fraction * (1 - fraction)) / draws);
    const [[test]] = [...Map.groupBy(outcomes, (item) => item.test)].sort((a, b) => b[1].length - a[1].length);
    const [errors, power] = [computeRate(({ isError }) => isError), computeRate(({ rejects }) => rejects)];
    const [textbookErrors, textbookPower] = [
      computeRate(({ textbook }) => textbook?.isError),
      computeRate(({ textbook }) => textbook?.rejects),
    ];
    const spreads = outcomes.flatMap(({ spread }) => (spread ? [spread] : []));
    const [[, sd], [se]] = [0, 1].map((part) => computeMeanAndSd(Float64Array.from(spreads, (item) => item[part])));
    const hasTextbook = outcomes[0].textbook !== undefined;
    const powerLoss = textbookPower - power;
    const violations = [
      errors > MAX_ERROR_RATES[law] + computeMargin(MAX_ERROR_RATES[law]) && law,
      law === 'coverage' && hasTextbook && textbookErrors <= 0.05 && powerLoss > 0.03 + computeMargin(0.03) && 'power',
      Math.abs(se / sd - 1) > 0.05 + Math.sqrt(2 / draws) && 'width',
    ];
    const formatPercent = (fraction: number, isShown = true) => (isShown ? (100 * fraction).toFixed(1) : '');
    return {
      scenario: name,
      law,
      test,
      on,
      errors: formatPercent(errors),
      textbook_errors: formatPercent(textbookErrors, hasTextbook),
      power: formatPercent(power, law === 'coverage' && hasTextbook),
      textbook_power: formatPercent(textbookPower, law === 'coverage' && hasTextbook),
      width: formatPercent(se / sd, spreads.length > 0),
      open: formatPercent(computeRate(({ isOpen }) => isOpen)),
      broken: violations.filter(Boolean).join(' '),
    };
  });
}

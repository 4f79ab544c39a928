import { isReason } from '../../../core/reason.ts';
import { allocateFloat64, registerBuffer } from '../../../core/resources/arena.ts';
import { sumByCode } from '../../../math/codes.ts';
import type { Summarizer, ValueOrReason } from '../../../metric-engine/metric.ts';
import { assertDefined } from '../../../metric-engine/sample.ts';
import { buildLayoutFromScores } from '../curves/block-layout.ts';
import { computeAucInfluence, computeRocAuc } from '../curves/blocks.ts';
import type { ClassificationSample } from '../sample.ts';

/** The mean ROC AUC of each class against the rest, over the classes that have rows. */
export interface MulticlassAuc {
  mean: ValueOrReason;
  classWeights: Float64Array;
  influence(): Float64Array;
}

/** With `balanced`, every class weighs the same among the rest, which makes this the mean over pairs of classes. */
const defineAucSummarizer =
  (balanced: boolean) =>
  ({ truth, classes, scores }: ClassificationSample): Summarizer<MulticlassAuc> => {
    const byClass = { codes: truth, size: classes };
    const layouts = assertDefined(scores).map((score, code) => buildLayoutFromScores(score, truth, code, true));
    return {
      bins: { size: truth.length },
      cost: { summary: 2 * classes * truth.length },
      summarize(rowWeights) {
        const classWeights = sumByCode(byClass, rowWeights);
        const scale = classWeights.map((weight) => (balanced && weight > 0 ? 1 / weight : 1));
        const weights = balanced ? registerBuffer(rowWeights.slice()) : rowWeights;
        if (balanced) for (let row = 0; row < weights.length; row++) weights[row] *= scale[truth[row]];
        const present = layouts
          .filter((_, code) => classWeights[code] > 0)
          .map(({ bins, tied }) => ({ codes: bins.codes, tied, weights: sumByCode(bins, weights) }));
        const areas = present.map(computeRocAuc);

        function influence(): Float64Array {
          const slopes = allocateFloat64(truth.length);
          for (const blocks of present) {
            const binInfluence = computeAucInfluence(blocks);
            for (let row = 0; row < slopes.length; row++)
              slopes[row] += binInfluence[blocks.codes[row]] / present.length;
          }
          if (!balanced) return slopes;
          const classMeans = allocateFloat64(classes);
          for (let row = 0; row < slopes.length; row++) classMeans[truth[row]] += slopes[row] * weights[row];
          for (let row = 0; row < slopes.length; row++)
            slopes[row] = (slopes[row] - classMeans[truth[row]]) * scale[truth[row]];
          return slopes;
        }

        const mean = areas.find(isReason) ?? areas.reduce((all: number, area) => all + Number(area), 0) / areas.length;
        return { mean, classWeights, influence };
      },
    };
  };

export const oneVersusRest = defineAucSummarizer(false);
export const oneVersusOne = defineAucSummarizer(true);

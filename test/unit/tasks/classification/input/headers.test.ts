import { expect, test } from 'vitest';
import { toLabel } from '../../../../../src/table/labels.ts';
import {
  findHeaderOnlyClasses,
  findNegativeMention,
  matchColumnsByHeader,
} from '../../../../../src/tasks/classification/input/headers.ts';

const splitList = (text) => text.split('|');
const parseLabels = (text) => splitList(text).map(toLabel);

test.each([
  ['high risk|low risk|medium risk', 'high.risk|low.risk|medium.risk'],
  ['Iris-setosa|Iris-versicolor|Iris-virginica', 'setosa|versicolor|virginica'],
  ['Iris-setosa|Iris-versicolor|Iris-virginica', 'Score_IRIS_SETOSA|Score_IRIS_VERSICOLOR|Score_IRIS_VIRGINICA'],
  ['not spam|spam', 'p_not_spam|p_spam'],
  ['non-toxic|toxic', 'nontoxic_prob|toxic_prob'],
  ['A|A+|A-', 'p_A|p_A+|p_A-'],
  ['C|C#|C++', 'C|C#|C++'],
  ['café|thé', 'cafe|the'],
  ['猫|犬', 'p_猫|p_犬'],
  ['-1|0|1', 'p_-1|p_0|p_1'],
  ['0|1', 'prob_False|prob_True'],
  ['1|2|10', 'LABEL_1|LABEL_2|LABEL_10'],
  ['1|2|3', 'X1|X2|X3'],
  ['1|2', 'p_1.0|p_2.0'],
  ['1.1|1.10', 'v1.1|v1.10'],
  ['class_1|class_10|class_2', 'p_class_1|p_class_10|p_class_2'],
  ['<=50K|>50K', 'p_<=50K|p_>50K'],
])('the classes %s are found in %s, in any order', (classes, names) => {
  const headers = splitList(names);
  for (const order of [headers, headers.toReversed(), [...headers.slice(1), headers[0]]]) {
    expect(matchColumnsByHeader(order, parseLabels(classes)).map((column) => order[column])).toEqual(headers);
  }
});

test.each([
  ['cycle|run|walk', 'proba_0|proba_1|proba_2'],
  ['1|2|3', 'proba_0|proba_1|proba_2'],
  ['negative|neutral|positive', 'n|ne|p'],
  ['ham|spam', 'first|second'],
  ['0|1', 'p_neg|p_pos'],
  ['cat|dog|wild cat', 'prob_cat|dogScore|P(wild cat)'],
  ['engineering|management|sales', 'eng|mgmt|sls'],
  ['fast|moderate|very fast', 'F|M|VF'],
  ['NEG|NEU|POS', 'prob_negative|prob_neutral|prob_positive'],
  ['negative|neutral|positive', 'p_neg|p_neu|p_pos'],
  ['high risk|low risk|medium risk', 'p_high|p_low|p_med'],
  ['1|10|11', 'p_1|p_100|p_110'],
  ['-1|1', 'p_0|p_1'],
  ['cat|dog', 'model_a|model_b'],
])('the classes %s are not all found in %s', (classes, names) => {
  expect(matchColumnsByHeader(splitList(names), parseLabels(classes))).toContain(-1);
});

test('headers name the classes that no row has', () => {
  expect(findHeaderOnlyClasses(splitList('p_cat|p_owl|p_dog'), ['cat', 'dog'])).toEqual(['owl']);
  expect(findHeaderOnlyClasses(splitList('0|1|2'), [0, 2])).toEqual([1]);
  expect(findHeaderOnlyClasses(splitList('a|b|c'), [0, 2])).toEqual([]);
});

test.each([
  ['.pred_0', '0|1', 'end'],
  ['p0', '0|1', 'end'],
  ['prob_False', '0|1', 'end'],
  ['P(y=-1)', '-1|1', 'end'],
  ['ham_probability', 'ham|spam', 'end'],
  ['.pred_Class1', 'Class1|Class2', 'end'],
  ['prob_neg', '0|1', 'inside'],
  ['p_ben', 'benign|malignant', 'inside'],
  ['p_mal', 'benign|malignant', undefined],
  ['p_not_spam', 'ham|spam', 'inside'],
  ['gbm_no_tenure', 'No|Yes', 'inside'],
  ['p_not_spam', 'spam|not spam', undefined],
  ['prob_yes', 'No|Yes', undefined],
  ['prob', 'problem|fine', undefined],
  ['lr_0.01', '0|1', undefined],
])('the single header %s among %s mentions the negative class: %s', (header, classes, expected) => {
  const [negative, positive] = parseLabels(classes);
  expect(findNegativeMention(header, negative, positive)).toBe(expected);
});

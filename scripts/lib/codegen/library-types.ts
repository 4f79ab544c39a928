// Generates schemas/library.ts: the library's request and result types, from the schemas and the task records.
import * as v from 'valibot';
import { summaryFields } from '../../../src/ab/input/summaries/table.ts';
import { always } from '../../../src/metric-engine/metric.ts';
import type { AnyOperation } from '../../../src/operations/runtime/operation.ts';
import { type SchemaShape, unwrapSchema } from '../../../src/operations/runtime/parameters/shape.ts';
import { getParameterEntries } from '../../../src/operations/runtime/request.ts';
import { estimateEntries } from '../../../src/operations/schemas/metrics.ts';
import { noteEntries } from '../../../src/operations/schemas/notes.ts';
import { reason } from '../../../src/schema/primitives.ts';
import { listRequestVariants } from '../../../src/server/openapi/request-variants.ts';
import { getTask, tasks } from '../../../src/tasks/registry.ts';
import * as merged from '../../../src/tasks/schema.ts';
import type { Task } from '../../../src/tasks/task.ts';
import {
  formatDocComment,
  formatLiteral,
  formatMember,
  formatObject,
  formatType,
  formatUnion,
  indentLines,
  listMembers,
  type Member,
  type PrintOptions,
} from './typescript-printer.ts';

/** One alternative of a union of requests or results. */
interface Variant {
  name: string;
  description: string;
  members: Member[];
  /** Its type parameters as declared, and its type arguments in the union. */
  generics?: [parameters: string, typeArguments: string];
}

const toPascalCase = (text: string) => text.replace(/(?:^|[/_-])(\w)/g, (_, letter) => letter.toUpperCase());
const toCamelCase = (name: string) => name[0].toLowerCase() + name.slice(1);
const hasMetricNames = (entries: object) => 'task' in entries && 'metrics' in entries;
const formatAlias = (head: string, type: string, description: string) =>
  `${formatDocComment(description)}export type ${head} = ${type};`;
/** An alias, because an interface is not assignable to `Record<string, unknown>`. */
const formatObjectType = (head: string, members: readonly Member[], description: string) =>
  formatAlias(head, formatObject(members), description);

/** Whether `schema` is `base`, or `base` with more actions such as a description. */
const isDerivedFrom = (schema: SchemaShape, base: object): boolean =>
  schema === base || (schema.pipe !== undefined && isDerivedFrom(schema.pipe[0], base));

const warning = noteEntries.warnings.item;
const NAMED_SCHEMAS: [name: string, schema: object, description: string][] = [
  ['Reason', reason.wrapped, 'Why a statistic or its interval is null.'],
  ['IntervalMethod', estimateEntries.method, 'How an interval was computed.'],
  ['WarningCode', warning.entries.code, 'The stable identifier of a warning.'],
  ['Warning', warning, 'A caveat about a result that was computed nonetheless.'],
  ['Assumption', noteEntries.assumed.item, 'A parameter that the request omitted, and the value inferred for it.'],
];
const findSchemaName = (schema: SchemaShape) => NAMED_SCHEMAS.find(([, base]) => isDerivedFrom(schema, base))?.[0];
const REQUEST: PrintOptions = { isRequest: true };
const RESULT: PrintOptions = { isRequest: false, findAlias: findSchemaName };

const TASK_PARTS = [
  [merged.taskParameters, 'parameters'],
  [merged.taskEcho, 'echo'],
  [merged.taskDetails, 'details'],
  [merged.taskCurves, 'curves'],
] as const;

/** Replaces an entry that merges all tasks' declarations with the task's own, or omits it if the task has none. */
const createEntryResolver = (task: Task) => (name: string, schema: SchemaShape) => {
  if (name === 'task') return v.pipe(v.literal(task.name), v.description('The kind of prediction.'));
  const part = TASK_PARTS.find(([entries]) => (entries as Record<string, unknown>)[name] === schema)?.[1];
  return part ? (task[part][name] as SchemaShape | undefined) : schema;
};

const omitMembers = (members: Member[], names: readonly string[]) =>
  members.filter(({ name }) => !names.includes(name));

const requireMembers = (members: Member[], names: readonly string[]) =>
  members.map((member) =>
    names.includes(member.name)
      ? { ...member, type: member.type.replace(/ \| undefined$/, ''), isOptional: false }
      : member,
  );

/** Without a discriminant, a union accepts the members of all its alternatives unless each one forbids them. */
const forbidMembers = (names: readonly string[], condition: string): Member[] =>
  names.map((name) => ({ name, type: 'undefined', isOptional: true, description: `Not allowed ${condition}.` }));

/** Declares the members that all variants share once, in a type that each variant includes. */
function formatVariants(baseName: string, variants: readonly Variant[]): string[] {
  const printed = variants.map(({ members }) => new Set(members.map(formatMember)));
  const isShared = (member: Member) =>
    !/\b(Metric|Present)\b/.test(member.type) && printed.every((members) => members.has(formatMember(member)));
  return [
    formatObjectType(
      baseName,
      variants[0].members.filter(isShared),
      'The members that do not depend on the task or input.',
    ),
    ...variants.map(({ name, generics, members, description }) =>
      formatAlias(
        name + (generics?.[0] ?? ''),
        `${baseName} & ${formatObject(members.filter((member) => !isShared(member)))}`,
        description,
      ),
    ),
  ];
}

const formatReference = ({ name, generics }: Variant) => name + (generics?.[1] ?? '');

/** For each A/B input, the alternatives that send it: a name, the required members and the forbidden members. */
const AB_ALTERNATIVES: Record<string, [name: string, required: string[], forbidden: readonly string[]][]> = {
  rows: [['Rows', ['data', 'metrics'], []]],
  summaries: [
    ['Summaries', ['summaries'], ['data', 'variant', ...summaryFields]],
    ['SummaryTable', ['data', 'input'], ['summaries']],
  ],
  events: [
    ['Events', ['exposures', 'events', 'metrics'], ['data']],
    ['PreAggregatedEvents', ['data', 'input', 'cells'], ['exposures', 'events']],
  ],
};

function listInputRequests(input: string, entries: object, allEntries: object): Variant[] {
  const foreign = Object.keys(allEntries).filter((name) => !(name in entries));
  return AB_ALTERNATIVES[input].map(([name, required, forbidden]) => ({
    name: `${name}AbAnalyzeRequest`,
    description: `A request for \`abAnalyze\` with ${input}. It requires \`${required.join('`, `')}\`.`,
    members: [
      ...requireMembers(omitMembers(listMembers(entries, REQUEST), forbidden), required),
      ...forbidMembers([...foreign, ...forbidden], 'with this input'),
    ],
  }));
}

/** A metric name is the only string whose schema publishes its values as metadata. */
const isMetricName = (schema: SchemaShape) =>
  schema.type === 'string' && Object.keys(v.getMetadata(schema as v.GenericSchema)).length > 0;

/** Metric names are the type parameter `Metric`. */
const GENERIC_REQUEST: PrintOptions = {
  ...REQUEST,
  findAlias: (schema) => (isMetricName(schema) ? 'Metric' : undefined),
};

function formatGateType(name: string, gates: SchemaShape): string {
  const members = listMembers(unwrapSchema(gates).item?.entries ?? {}, GENERIC_REQUEST);
  return formatObjectType(
    `${name}Gate<Metric = MetricName>`,
    members,
    `One of the \`gates\` of \`${toCamelCase(name)}\`.`,
  );
}

function createTaskRequest(name: string, task: string | undefined, entries: object, allEntries: object): Variant {
  const members = listMembers(entries, {
    ...REQUEST,
    findAlias: (schema, entryName) =>
      entryName === 'gates' && schema.entries ? `${name}Gate<Metric>` : GENERIC_REQUEST.findAlias?.(schema, entryName),
  });
  if (task === undefined) {
    return {
      name: `KnownSd${name}Request`,
      description: `The alternative of \`${name}Request\` with \`sd_diff\` in place of a pilot.`,
      members: [...requireMembers(members, ['sd_diff']), ...forbidMembers(['task'], 'with `sd_diff`')],
    };
  }
  const metricNames = `MetricName<'${task}'>`;
  return {
    name: `${toPascalCase(task)}${name}Request`,
    description: `The alternative of \`${name}Request\` for the task \`${task}\`.`,
    members: [...members, ...forbidMembers('sd_diff' in allEntries ? ['sd_diff'] : [], 'with `task`')],
    generics: 'metrics' in entries ? [`<Metric = ${metricNames}>`, `<${metricNames} | Unchecked>`] : undefined,
  };
}

function formatRequestTypes(name: string, entries: v.ObjectEntries): string[] {
  const description = `The parameters of \`${toCamelCase(name)}\`.`;
  const { selector, variants } = listRequestVariants(entries) ?? {};
  if (!variants) return [formatObjectType(`${name}Request`, listMembers(entries, REQUEST), description)];
  const requests = variants.flatMap(({ value, entries: narrowed }) =>
    selector === 'input'
      ? listInputRequests(String(value), narrowed, entries)
      : createTaskRequest(name, value, narrowed, entries),
  );
  const [typeParameters, note] = hasMetricNames(entries)
    ? ['<Unchecked extends MetricName = never>', '\n@typeParam Unchecked - Metric names to allow with any task.']
    : ['', ''];
  return [
    formatAlias(`${name}Request${typeParameters}`, formatUnion(requests.map(formatReference)), description + note),
    ...formatVariants(`${name}RequestBase`, requests),
    ...(entries.gates ? [formatGateType(name, entries.gates)] : []),
  ];
}

function createTaskResult(name: string, entries: object, task: Task): Variant {
  const metricNames = `MetricName<'${task.name}'>`;
  const members = listMembers(entries, {
    ...RESULT,
    resolveEntry: createEntryResolver(task),
    findAlias(schema, entryName) {
      if (entryName === 'metrics' && schema.type === 'record') return 'MetricEstimates<Present, Possible>';
      const namesMetric = schema.type === 'string' && ['metric', 'metrics', 'primary'].includes(entryName);
      return namesMetric ? metricNames : findSchemaName(schema);
    },
  });
  const parameters = `<Present extends MetricName = never, Possible extends MetricName = ${metricNames}>`;
  return {
    name: `${toPascalCase(task.name)}${name}Result`,
    description: `The alternative of \`${name}Result\` for the task \`${task.name}\`.`,
    members,
    generics: name === 'Metrics' ? [parameters, '<Present, Possible>'] : undefined,
  };
}

const listResultTasks = ({ result }: AnyOperation) =>
  result.task ? (unwrapSchema(result.task as SchemaShape).options as string[]) : [];

const formatTaskType = (names: string[]) =>
  names.length === tasks.length ? 'TaskName' : formatUnion(names.map(formatLiteral));

function formatResultTypes(name: string, operation: AnyOperation): string[] {
  const description = `The result of \`${toCamelCase(name)}\`.`;
  const entries = { ...operation.result, ...noteEntries };
  const taskNames = listResultTasks(operation);
  if (taskNames.length === 0) return [formatObjectType(`${name}Result`, listMembers(entries, RESULT), description)];
  const results = taskNames.map((task) => createTaskResult(name, entries, getTask(task)));
  const byTask = results.map((result, i) => ({ name: taskNames[i], type: formatReference(result), isOptional: false }));
  const taskType = formatTaskType(taskNames);
  const [keyParameters, note] =
    name === 'Metrics'
      ? [
          ', Present extends MetricName = never, Possible extends MetricName = MetricName<Task>',
          '\n@typeParam Present - The required keys of `metrics`.\n@typeParam Possible - Its optional keys.',
        ]
      : ['', ''];
  return [
    formatAlias(
      `${name}Result<Task extends ${taskType} = ${taskType}${keyParameters}>`,
      `${formatObject(byTask)}[Task]`,
      description + note,
    ),
    ...formatVariants(`${name}ResultBase`, results),
  ];
}

/** Each type parameter of the signature is inferred from one member of the request. */
function formatFunctionType(name: string, operation: AnyOperation): string {
  const taskNames = listResultTasks(operation);
  const inferred = [
    taskNames.length > 0 && [`Task extends ${formatTaskType(taskNames)}`, 'task: Task'],
    hasMetricNames(operation.parameters) && [
      'Metric extends MetricName = never',
      'metrics?: readonly Metric[] | undefined',
    ],
    name === 'Metrics' && ['Gated extends MetricName = never', 'gates?: readonly MetricsGate<Gated>[] | undefined'],
  ].filter((pair) => pair !== false);
  const [typeParameters, members] =
    inferred.length > 0
      ? [
          `<${inferred.map(([parameter]) => parameter).join(', ')}>`,
          ` & { ${inferred.map(([, member]) => member).join('; ')} }`,
        ]
      : ['', ''];
  const request = `${name}Request${hasMetricNames(operation.parameters) ? '<NoInfer<UncheckedMetricName<Metric>>>' : ''}${members}`;
  const result =
    name === 'Metrics'
      ? 'RequestedMetricsResult<Task, Metric, Gated>'
      : `${name}Result${taskNames.length > 0 ? '<Task>' : ''}`;
  const signature = `${formatDocComment(operation.description)}${typeParameters}(\n  request: ${request},\n): Promise<${result}>;`;
  return `export interface ${name}Function {\n${indentLines(signature)}\n}`;
}

function formatOperationTypes(operation: AnyOperation): string[] {
  const name = toPascalCase(operation.path.slice('/v1/'.length));
  // `fail` only sets a status code.
  const { fail: _, ...parameters } = getParameterEntries(operation);
  return [
    formatFunctionType(name, operation),
    ...formatRequestTypes(name, parameters),
    ...formatResultTypes(name, operation),
  ];
}

function formatNamesByTask(name: string, description: string, listNames: (task: Task) => string[]): string {
  const members = tasks.map((task) => ({ name: task.name, type: formatUnion(listNames(task)), isOptional: false }));
  return formatAlias(`${name}<Task extends TaskName = TaskName>`, `${formatObject(members)}[Task]`, description);
}

const formatSharedTypes = () => [
  formatAlias('NumericArray', 'ArrayBufferView & ArrayLike<number | bigint>', 'A typed array.'),
  formatAlias('Column', 'string | readonly unknown[] | NumericArray', 'Values, or the name of a column of `data`.'),
  formatAlias('Table', 'object', 'A list of records or an object of columns.'),
  formatAlias('TaskName', formatUnion(tasks.map(({ name }) => formatLiteral(name))), 'A kind of prediction.'),
  formatNamesByTask('MetricName', "The name of one of a task's metrics.", ({ metrics, families = [] }) => [
    ...metrics.map(({ name }) => formatLiteral(name)),
    ...families.map(({ prefix }) => `\`${prefix}\${number}\``),
  ]),
  formatNamesByTask(
    'DefaultMetricName',
    'A metric that a request without `metrics` gets whatever its data.',
    ({ metrics }) =>
      metrics
        .filter(({ isDefault, needs = [] }) => isDefault === always && needs.length === 0)
        .map(({ name }) => formatLiteral(name)),
  ),
  formatAlias(
    'UncheckedMetricName<Metric>',
    'MetricName extends Metric ? MetricName : never',
    'A list of type `MetricName[]` is allowed with any task, and is checked when the request runs.',
  ),
  ...NAMED_SCHEMAS.map(([name, schema, description]) => {
    const findAlias = (each: SchemaShape) => (each === schema ? undefined : findSchemaName(each));
    return formatAlias(name, formatType(schema as SchemaShape, { ...RESULT, findAlias }), description);
  }),
  formatObjectType('MetricEstimate', listMembers(estimateEntries, RESULT), "A metric's value and its interval."),
  formatAlias(
    'MetricEstimates<Present extends MetricName, Possible extends MetricName>',
    'Record<Present, MetricEstimate> & Partial<Record<Possible, MetricEstimate>>',
    'Estimates by name: of every `Present` metric, and of the `Possible` ones that the data allows.',
  ),
  formatAlias(
    'RequestedMetricsResult<Task extends TaskName, Metric extends MetricName, Gated extends MetricName>',
    `Task extends unknown
  ? [Metric] extends [never]
    ? MetricsResult<Task, DefaultMetricName<Task> | Gated>
    : MetricsResult<Task, Metric | Gated, never>
  : never`,
    "The result of `metrics`, keyed by the requested metrics or else the task's defaults, and by those of the gates.",
  ),
];

export function generateLibraryTypes(operations: readonly AnyOperation[]): string {
  const header = "// Written by `npm run generate`: the types of the library's functions, requests and results.";
  const declarations = [header, ...formatSharedTypes(), ...operations.flatMap(formatOperationTypes)];
  return `${declarations.join('\n\n').replace(/ +$/gm, '')}\n`;
}

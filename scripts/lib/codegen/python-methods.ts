// The Python client's methods, from the schemas of the requests.
import type { JsonSchema } from '@valibot/to-json-schema';

type Property = JsonSchema & { 'x-bulk'?: string };

export interface PythonOperation {
  path: string;
  summary: string;
  request: JsonSchema;
}

const SCALARS: Record<string, string> = { string: 'str', number: 'float', integer: 'int', boolean: 'bool' };
/** A longer Literal, such as all metric names, would make the signature unreadable. */
const MAX_LITERALS = 10;

const getBulkKind = (property: Property): string | undefined =>
  property['x-bulk'] ?? property.anyOf?.map((item) => getBulkKind(item as Property)).find(Boolean);

function listPythonTypes(property: Property): string[] {
  if (getBulkKind(property)) return ['Any'];
  const choices = property.anyOf ?? property.oneOf;
  if (choices) return choices.flatMap((choice) => listPythonTypes(choice as Property));
  if (property.type === 'array') return ['Sequence[Any]'];
  if (property.type === 'object') return ['Mapping[Any, Any]'];
  if (property.type === 'string' && property.enum && property.enum.length <= MAX_LITERALS) {
    return [`Literal[${property.enum.map((choice) => JSON.stringify(choice)).join(', ')}]`];
  }
  return [SCALARS[String(property.type)] ?? 'Any'];
}

function formatArgument(name: string, property: Property, isRequired: boolean): string {
  const types = [...new Set([...listPythonTypes(property), ...(isRequired ? [] : ['None'])])];
  return `${name}: ${types.includes('Any') ? 'Any' : types.join(' | ')}${isRequired ? '' : ' = None'},`;
}

const listProperties = ({ request }: PythonOperation) =>
  Object.entries(request.properties ?? {}) as [string, Property][];
const formatIndented = (lines: string[], depth: number) => lines.map((line) => line && ' '.repeat(4 * depth) + line);

function formatMethod(operation: PythonOperation): string[] {
  const { path, summary, request } = operation;
  const properties = listProperties(operation);
  const formatArguments = (isData: boolean) =>
    properties
      .filter(([name]) => (name === 'data') === isData)
      .map(([name, property]) => formatArgument(name, property, request.required?.includes(name) ?? false));
  const descriptions = properties.flatMap(([name, { description }]) => (description ? `${name}: ${description}` : []));
  return [
    '',
    `def ${path.slice('/v1/'.length).replace(/\W/g, '_')}(`,
    ...formatIndented(['self,', ...formatArguments(true), '*,', ...formatArguments(false), '**others: Any,'], 1),
    ') -> Result:',
    ...formatIndented(
      [`r"""${summary}.`, '', ...descriptions, '"""', `return self._call("${path}", _collect_arguments(locals()))`],
      1,
    ),
  ];
}

function formatKinds(operation: PythonOperation): string {
  const kinds = listProperties(operation).flatMap(([name, item]) =>
    getBulkKind(item) ? `"${name}": "${getBulkKind(item)}"` : [],
  );
  return `    "${operation.path}": {${kinds.join(', ')}},`;
}

export const generatePythonMethods = (operations: PythonOperation[]) => `# Written by \`npm run generate\`.
# ruff: noqa: E501
# fmt: off
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from .result import Result

KINDS: dict[str, dict[str, str]] = {
${operations.map(formatKinds).join('\n')}
}


def _collect_arguments(arguments: dict[str, Any]) -> dict[str, Any]:
    named = {name: value for name, value in arguments.items() if name not in ("self", "others")}
    return {**named, **arguments["others"]}


class Operations(ABC):
    @abstractmethod
    def _call(self, path: str, parameters: dict[str, Any]) -> Result: ...
${formatIndented(operations.flatMap(formatMethod), 1).join('\n')}
`;

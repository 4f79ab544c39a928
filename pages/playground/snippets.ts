// Renders a request as code. The code reads the API key from the environment and never contains it.
import { resolveApiUrl } from '../root.ts';
import { getContentType, listFormFields, type Request, sortFilesBySize } from './request.ts';

const quoteShellWord = (text: string) => (/^[\w@=,.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);

/** A string literal that is valid in Python and JavaScript. JSON text is single-quoted for readability. */
const toStringLiteral = (text: string) =>
  /^[ -&(-[\]-~]*$/.test(text) && text.includes('"') ? `'${text}'` : JSON.stringify(text);

const collectLines = (...parts: (string | false | string[])[]) => parts.flat().filter((part) => part !== false);

function renderCurl(request: Request, needsKey: boolean): string {
  const quoteFileName = (name: string) => (/^[\w.-]+$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`);
  const type = request.charset ? `;type=${getContentType(request)}` : '';
  return collectLines(
    `curl ${quoteShellWord(resolveApiUrl(request.endpoint))}`,
    needsKey && '-H "Authorization: Bearer $HOLDOUT_KEY"',
    listFormFields(request).map(([name, text]) => `--form-string ${quoteShellWord(`${name}=${text}`)}`),
    sortFilesBySize(request).map(
      ([name, file]) => `-F ${quoteShellWord(`${name}=@${quoteFileName(file.name)}${type}`)}`,
    ),
  ).join(' \\\n  ');
}

function renderPython(request: Request, needsKey: boolean): string {
  const fields = listFormFields(request).map(
    ([name, text]) => `        ${toStringLiteral(name)}: ${toStringLiteral(text)},`,
  );
  const files = sortFilesBySize(request).map(([parameter, { name }]) => {
    const file = `open(${toStringLiteral(name)}, "rb")`;
    return `        (${toStringLiteral(parameter)}, ${request.charset ? `(${toStringLiteral(name)}, ${file}, ${toStringLiteral(getContentType(request))})` : file}),`;
  });
  return collectLines(
    needsKey && 'import os',
    ['import requests', '', 'response = requests.post(', `    ${toStringLiteral(resolveApiUrl(request.endpoint))},`],
    needsKey && '    headers={"Authorization": "Bearer " + os.environ["HOLDOUT_KEY"]},',
    [`    ${files.length > 0 ? 'data' : 'params'}={`, ...fields, '    },'],
    files.length > 0 && ['    files=[', ...files, '    ],'],
    [')', 'print(response.text)'],
  ).join('\n');
}

function renderJavaScript(request: Request, needsKey: boolean): string {
  const options = request.charset ? `, { type: ${toStringLiteral(getContentType(request))} }` : '';
  return collectLines(
    request.files.length > 0 && ['import { openAsBlob } from "node:fs";', ''],
    'const body = new FormData();',
    listFormFields(request).map(([name, text]) => `body.append(${toStringLiteral(name)}, ${toStringLiteral(text)});`),
    sortFilesBySize(request).map(
      ([parameter, { name }]) =>
        `body.append(${toStringLiteral(parameter)}, await openAsBlob(${toStringLiteral(name)}${options}), ${toStringLiteral(name)});`,
    ),
    [`const response = await fetch(${toStringLiteral(resolveApiUrl(request.endpoint))}, {`, '  method: "POST",'],
    needsKey && '  headers: { Authorization: "Bearer " + process.env.HOLDOUT_KEY },',
    ['  body,', '});', 'console.log(await response.text());'],
  ).join('\n');
}

export const languages: Record<string, typeof renderCurl> = {
  curl: renderCurl,
  Python: renderPython,
  JavaScript: renderJavaScript,
};

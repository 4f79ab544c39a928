import { closest } from 'fastest-levenshtein';
import type { RouterRoute } from 'hono/types';
import { Problem } from '../../core/problem.ts';
import type { HttpContext } from '../env.ts';
import { createProblemResponse } from '../responses/problem-details.ts';

const MAX_ECHOED_PATH_LENGTH = 200;

function matchesRoute(pattern: string, path: string): boolean {
  const expected = pattern.split('/');
  const actual = path.split('/');
  return expected.length === actual.length && expected.every((part, i) => part.startsWith(':') || part === actual[i]);
}

/** 405 when the path exists under another method, else 404 with the nearest path. */
export function handleUnmatchedRoute(c: HttpContext, allRoutes: readonly RouterRoute[]): Response {
  const routes = allRoutes.filter(({ method }) => method !== 'ALL');
  const path = c.req.path.slice(0, MAX_ECHOED_PATH_LENGTH);
  const allowed = [
    ...new Set(routes.filter((route) => matchesRoute(route.path, c.req.path)).map(({ method }) => method)),
  ];
  if (allowed.length > 0) {
    c.header('Allow', allowed.join(', '));
    const detail = `${path} takes ${allowed.join(' or ')}, not ${c.req.method}.`;
    return createProblemResponse(new Problem('wrong_method', 'method_not_allowed', detail), c);
  }
  const paths = routes.map((route) => route.path.replace(/:(\w+)/g, '{$1}'));
  const detail = `There is nothing at ${path}. The nearest path is ${closest(path, paths)}; /openapi.json lists them all.`;
  return createProblemResponse(new Problem('absent', 'not_found', detail), c);
}

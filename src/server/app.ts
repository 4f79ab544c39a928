import { Hono } from 'hono';
import type { AnyOperation } from '../operations/runtime/operation.ts';
import { authenticateTeam } from './auth/authentication.ts';
import { checkOrigin } from './auth/origins.ts';
import { drainRejectedUpload } from './body/drain.ts';
import type { Env } from './env.ts';
import { handleUnmatchedRoute } from './handlers/not-found.ts';
import { createOperationHandler } from './handlers/operation.ts';
import { registerPages } from './handlers/pages.ts';
import { createResourceHandler } from './handlers/resource.ts';
import { buildCatalog } from './openapi/catalog.ts';
import { buildOpenApiDocument } from './openapi/document.ts';
import { type Log, logRequests } from './request-log.ts';
import { createProblemResponse } from './responses/problem-details.ts';
import { resources } from './runs/resources.ts';
import { RecentChanges } from './runs/storage/recent-changes.ts';
import { version } from './version.ts';

/** JSON text that is built on first use, to keep start-up short. */
function createCachedJsonHandler(build: () => object): () => Response {
  let text: string | undefined;
  return () => {
    text ??= JSON.stringify(build());
    return new Response(text, { headers: { 'Content-Type': 'application/json' } });
  };
}

export function createApp(operations: readonly AnyOperation[], log: Log = (line) => console.log(line)): Hono<Env> {
  const app = new Hono<Env>({ strict: false });
  app.use(logRequests(log), drainRejectedUpload, checkOrigin);
  const changes = new RecentChanges();
  app.use((c, next) => {
    c.set('changes', changes);
    return next();
  });

  const documents = {
    '/v1/health': () => ({ status: 'ok', version }),
    '/v1/catalog': () => buildCatalog(operations),
    '/openapi.json': () => buildOpenApiDocument(operations),
  };
  for (const [path, build] of Object.entries(documents)) app.get(path, createCachedJsonHandler(build));
  registerPages(app);

  for (const operation of operations) app.post(operation.path, authenticateTeam, createOperationHandler(operation));
  for (const resource of resources) {
    app.on(
      resource.method,
      resource.path.replace(/{(\w+)}/g, ':$1'),
      authenticateTeam,
      createResourceHandler(resource, operations),
    );
  }

  app.notFound((c) => handleUnmatchedRoute(c, app.routes));
  app.onError(createProblemResponse);
  return app;
}

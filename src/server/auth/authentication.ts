// Authenticates a request's team, and applies that team's rate limit.

import type { MiddlewareHandler } from 'hono';
import type { Code } from '../../core/codes.ts';
import { Problem } from '../../core/problem.ts';
import type { Env, HttpContext } from '../env.ts';
import { Keyring } from './keyring.ts';
import { isKeyless } from './origins.ts';

/** The longest period that the rate-limit binding counts over. */
const RETRY_SECONDS = 60;

let cachedKeyring: { setting: string; keyring: Keyring } | undefined;

function getKeyring(setting: string | undefined): Keyring {
  const createError = (code: Code<'unavailable'>, detail: string) =>
    new Problem('unavailable', code, detail, { retryAfterSeconds: RETRY_SECONDS });
  if (!setting) {
    const hint = 'Its owner sets them with `npx wrangler secret put API_KEYS`, as team:key,team:key.';
    throw createError('no_api_keys', `This deployment has no API keys, so it refuses every caller. ${hint}`);
  }
  if (cachedKeyring?.setting !== setting) cachedKeyring = { setting, keyring: new Keyring(setting) };
  if (cachedKeyring.keyring.configError) throw createError('malformed_api_keys', cachedKeyring.keyring.configError);
  return cachedKeyring.keyring;
}

function authenticateRequest(c: HttpContext): string {
  const keyring = getKeyring(c.env.API_KEYS);
  const key = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
  const team = key && keyring.findTeam(key);
  if (team) return team;
  c.header('WWW-Authenticate', 'Bearer');
  throw key === undefined
    ? new Problem('unauthenticated', 'key_required', 'Send your API key in the header `Authorization: Bearer KEY`.')
    : new Problem(
        'unauthenticated',
        'invalid_key',
        'The API key is not valid for this server. Ask its owner for a current one.',
      );
}

async function applyRateLimit(c: HttpContext, team: string): Promise<void> {
  // Fail open if the rate limiter is unavailable.
  const outcome = await c.env.RATE_LIMITER?.limit({ key: team }).catch(() => undefined);
  if (outcome?.success !== false) return;
  const detail = `Your team has exceeded its rate limit. Try again in ${RETRY_SECONDS} seconds.`;
  throw new Problem('throttled', 'rate_limited', detail, { retryAfterSeconds: RETRY_SECONDS });
}

export const authenticateTeam: MiddlewareHandler<Env> = async (c, next) => {
  const team = isKeyless(c.env) ? '' : authenticateRequest(c);
  c.set('team', team);
  if (team !== '') await applyRateLimit(c, team);
  await next();
};

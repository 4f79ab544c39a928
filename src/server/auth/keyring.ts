import { createHash, timingSafeEqual } from 'node:crypto';

/** A team's name is part of its KV keys, which hold 512 bytes. */
const MAX_TEAM_LENGTH = 40;

const hashKey = (key: string) => createHash('sha256').update(key).digest();

/** The teams and keys of API_KEYS. It stores only digests, and no message quotes any part of the setting. */
export class Keyring {
  /** Why the setting is malformed, in which case no key is accepted. */
  readonly configError?: string;
  readonly #entries: { team: string; digest: Uint8Array }[] = [];

  constructor(setting: string) {
    for (const [index, entry] of setting.split(',').entries()) {
      const error = this.#add(entry);
      if (error === undefined) continue;
      this.configError = `API_KEYS is malformed, so every caller is refused: entry ${index + 1} ${error}. Write it as team:key,team:key.`;
      this.#entries.length = 0;
      break;
    }
  }

  /** Runs in constant time: every digest is compared in full, whichever key matches. */
  findTeam(key: string): string | undefined {
    const keyDigest = hashKey(key);
    return this.#entries.filter((entry) => timingSafeEqual(entry.digest, keyDigest))[0]?.team;
  }

  #add(entry: string): string | undefined {
    if (entry.trim() === '') return 'is empty';
    const colon = entry.indexOf(':');
    if (colon < 0) return 'has no colon';
    const team = entry.slice(0, colon).trim();
    const key = entry.slice(colon + 1).trim();
    if (team === '') return 'has no team';
    if (team.length > MAX_TEAM_LENGTH) return `has a team name of more than ${MAX_TEAM_LENGTH} characters`;
    if (key === '') return 'has no key';
    if (!/^[!-~]+$/.test(key)) return 'has a key with a space or a character outside ASCII';
    if ((this.findTeam(key) ?? team) !== team) return "repeats another team's key";
    this.#entries.push({ team, digest: hashKey(key) });
    return undefined;
  }
}

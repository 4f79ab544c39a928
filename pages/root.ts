/** Resolves an API path. The scripts are served from `pages/` under the API's mount prefix. */
export const resolveApiUrl = (path: string) => new URL(path, new URL('..', import.meta.url)).href;

/** The session storage entry of the API key, shared by both pages. */
export const API_KEY_STORAGE_KEY = 'holdout-key';

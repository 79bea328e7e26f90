/** What the dashboard's page sends with every request. */
export const PAGE_KEY = { 'x-hookline-page-key': crypto.randomUUID() };

/** The headers of a browser that has got this answer from `/sign-in`. */
export const signedInBy = (response) => ({ cookie: response.headers.get('set-cookie').split(';')[0], ...PAGE_KEY });

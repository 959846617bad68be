/** A summary or a crosstab reads every response, so the server gets a rest between two. */
export const REST_MS = 1000;

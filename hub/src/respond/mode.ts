/** With `?test` in its address, the page makes a response that the results leave out. */
export const isTest = new URLSearchParams(location.search).has("test");

export const formCode = location.pathname.split("/").findLast(Boolean) ?? "";

/** A link's token, which opens one response. It stays in the address and is stored nowhere. */
export const linkToken = new URLSearchParams(location.hash.slice(1)).get("access");

export const isFramed = window.parent !== window;

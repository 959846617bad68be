/** With `?test` in its address, the page makes a response that the results leave out. */
export const isTest = new URLSearchParams(location.search).has("test");

export const formCode = location.pathname.split("/").findLast(Boolean) ?? "";

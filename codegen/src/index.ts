export { createClient, type Client, type ClientOptions } from "./client.js";
export { check, errorFrom, FormgateError, unwrap } from "./errors.js";
export * from "./generated/operations.js";
export type * from "./generated/schema.js";
export type { RequestOptions } from "./http.js";
export { backoff } from "./retry.js";
export { identityOf, type SessionKeeper } from "./session.js";
export type { SubscribeOptions } from "./subscriptions.js";
export type { UploadedAnswer, UploadedFile, UploadOptions, UploadTarget } from "./uploads.js";

import type { TypedDocumentNode } from "@graphql-typed-document-node/core";
import { print } from "graphql";
import { createRequester, fetchWith, type Credentials, type Requester } from "./http.js";
import { itemsOf, type Paginator } from "./paging.js";
import { SessionKeeper } from "./session.js";
import { follow, type SubscribeOptions } from "./subscriptions.js";
import {
  createImageUploader,
  createUploader,
  type ImageUploader,
  type Uploader,
} from "./uploads.js";

export interface ClientOptions {
  /** The absolute address of the GraphQL endpoint. */
  url: string;
  /** Sent with every request and subscription, in place of a session's token. */
  apiKey?: string;
  /** Keeps the refresh token in an HttpOnly cookie. For pages on the server's own origin. */
  useCookie?: boolean;
  /** A WebSocket class for runtimes without one, such as `ws` on Node 20. */
  webSocket?: unknown;
}

export interface Client {
  readonly url: string;
  readonly session: SessionKeeper;
  /** Runs a query or mutation. Top-level errors are thrown; a payload's errors are data. */
  readonly request: Requester;
  /** Yields each item of a list, and reads its next page when the caller gets there. */
  readonly paginate: Paginator;
  /** Yields a subscription's events until the server ends it or the caller stops. */
  readonly subscribe: <Data, Variables extends Record<string, unknown>>(
    document: TypedDocumentNode<Data, Variables>,
    variables: NoInfer<Variables>,
    options?: SubscribeOptions,
  ) => AsyncGenerator<Data, void>;
  /** Sends a file. A refusal is thrown, as a `FormgateError`. */
  readonly upload: Uploader;
  /** Stores a picture for a logo, an image question, an image choice or a theme. */
  readonly uploadImage: ImageUploader;
  /** `fetch` with the key or the session's token, for urql, Apollo and the like. */
  readonly fetch: typeof fetch;
  /** As `fetch`, but it fails once the session has another user or tenant than it has now. */
  readonly pinnedFetch: () => typeof fetch;
}

export function createClient({ url, apiKey, useCookie = false, webSocket }: ClientOptions): Client {
  const session = new SessionKeeper(url, useCookie);
  const credentials = (): Credentials =>
    apiKey
      ? { token: () => Promise.resolve(apiKey), successorOf: () => Promise.resolve(undefined) }
      : session.credentials();
  const pinnedFetch = (): typeof fetch => fetchWith(credentials());
  const fetchAsUser: typeof fetch = (input, init) => pinnedFetch()(input, init);

  return {
    url,
    session,
    request: createRequester(url, fetchAsUser),
    paginate: (...query) => itemsOf(createRequester(url, pinnedFetch()), ...query),
    subscribe: (document, variables, options = {}) =>
      follow(
        { url, webSocket, credentials: credentials() },
        { query: print(document), variables },
        options,
      ),
    upload: createUploader(url, fetchAsUser),
    uploadImage: createImageUploader(url, fetchAsUser),
    fetch: fetchAsUser,
    pinnedFetch,
  };
}

import type { TypedDocumentNode } from "@graphql-typed-document-node/core";
import { print } from "graphql";
import { createRequester, isUnauthenticated, type Requester } from "./http.js";
import { SessionKeeper } from "./session.js";
import { follow, type SubscribeOptions } from "./subscriptions.js";

export interface ClientOptions {
  /** The absolute address of the GraphQL endpoint. */
  url: string;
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
  /** Yields a subscription's events until the server ends it or the caller stops. */
  readonly subscribe: <Data, Variables extends Record<string, unknown>>(
    document: TypedDocumentNode<Data, Variables>,
    variables: NoInfer<Variables>,
    options?: SubscribeOptions,
  ) => AsyncGenerator<Data, void>;
  /** `fetch` with the session's token, for urql, Apollo and the like. */
  readonly fetch: typeof fetch;
}

export function createClient({ url, useCookie = false, webSocket }: ClientOptions): Client {
  const session = new SessionKeeper(createRequester(url, fetch), useCookie);

  const fetchAsUser: typeof fetch = async (input, init) => {
    const headers = new Headers(init?.headers);
    const token = headers.has("authorization") ? undefined : await session.accessToken();
    if (!token) return fetch(input, init);

    const send = (bearer: string): Promise<Response> => {
      headers.set("authorization", `Bearer ${bearer}`);
      return fetch(input, { ...init, headers });
    };
    const response = await send(token);
    // This machine's clock may be behind, so the server has the last word on expiry.
    const successor = (await isUnauthenticated(response)) && (await session.replace(token));
    return successor ? send(successor) : response;
  };

  return {
    url,
    session,
    request: createRequester(url, fetchAsUser),
    subscribe: (document, variables, options = {}) =>
      follow({ url, webSocket, session }, { query: print(document), variables }, options),
    fetch: fetchAsUser,
  };
}

import type { Client } from "@formgate/client";
import { createTransport, type SubscriptionRequest, type Transport } from "@graphiql/toolkit";
import { createClient } from "graphql-ws";

/** Sends as the Hub's user, unless the tab has an Authorization header of its own. */
export function transportFor(client: Client): Transport {
  const connect = (headers?: Record<string, string>): Transport =>
    createTransport({
      url: client.url,
      fetch: client.fetch,
      enableIncrementalDelivery: false,
      subscriptionClient: {
        iterate: (request) => subscribe(client, request, new Headers(headers)),
      },
    });
  return { ...connect(), send: (request) => connect(request.headers).send(request) };
}

// Not client.subscribe: an explorer should show the server's errors as they are, and not retry.
function subscribe(client: Client, request: SubscriptionRequest, headers: Headers) {
  return createClient({
    url: client.url.replace(/^http/, "ws"),
    retryAttempts: 0,
    connectionParams: async () => {
      const token = await client.session.accessToken();
      return { authorization: headers.get("authorization") ?? (token && `Bearer ${token}`) };
    },
  }).iterate<Record<string, unknown>, Record<string, unknown>>(request);
}

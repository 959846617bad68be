import type { FormattedExecutionResult, GraphQLFormattedError } from "graphql";
import { CloseCode, createClient, type SubscribePayload } from "graphql-ws";
import { errorFrom, FormgateError, unreachable } from "./errors.js";
import { dataOf, type Credentials } from "./http.js";
import { backoff, sleep } from "./retry.js";

export interface SubscribeOptions {
  /** Ends the subscription. */
  signal?: AbortSignal;
  /** Events are not replayed after a gap, so read the current state again on each `true`. */
  onConnection?: (isConnected: boolean) => void;
}

export interface Endpoint {
  url: string;
  webSocket: unknown;
  credentials: Credentials;
}

/** Follows a subscription across dropped connections and expired tokens. */
export async function* follow<Data>(
  endpoint: Endpoint,
  payload: SubscribePayload,
  { signal, onConnection }: SubscribeOptions,
): AsyncGenerator<Data, void> {
  const { credentials } = endpoint;
  let failures = 0;
  let refused: string | undefined;
  const onConnected = (): void => onConnection?.(true);

  while (!signal?.aborted) {
    const startedAt = Date.now();
    let token: string | undefined;
    try {
      token = await (refused ? credentials.successorOf(refused) : credentials.token());
      if (refused && !token) throw unauthenticated();
      refused = undefined;
      yield* connect<Data>(endpoint, payload, token, onConnected, signal);
      return;
    } catch (error) {
      if (signal?.aborted) return;
      if (!(error instanceof FormgateError)) throw error;
      if (error.code === "UNAUTHENTICATED" && token) refused = token;
      else if (!error.isTransient) throw error;
      onConnection?.(false);
      // A connection that held for a while starts the backoff afresh.
      failures = Date.now() - startedAt > 30_000 ? 0 : failures + 1;
      await sleep(backoff(failures));
    }
  }
}

/** One socket for one token: the server reads the token only when the socket opens. */
async function* connect<Data>(
  { url, webSocket }: Endpoint,
  payload: SubscribePayload,
  token: string | undefined,
  onConnected: () => void,
  signal: AbortSignal | undefined,
): AsyncGenerator<Data, void> {
  signal?.throwIfAborted();
  const socket = createClient({
    url: url.replace(/^http/, "ws"),
    webSocketImpl: webSocket,
    connectionParams: token ? { authorization: `Bearer ${token}` } : {},
    retryAttempts: 0,
    on: { connected: onConnected },
  });
  const results = socket.iterate<Data>(payload);
  const stop = (): void => void results.return?.();
  signal?.addEventListener("abort", stop);
  try {
    for await (const result of results) yield dataOf(result as FormattedExecutionResult<Data>);
  } catch (reason) {
    throw explain(reason);
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}

/** graphql-ws fails with a list of GraphQL errors, a close event or an error event. */
function explain(reason: unknown): FormgateError {
  if (reason instanceof FormgateError) return reason;
  if (Array.isArray(reason)) return errorFrom(reason[0] as GraphQLFormattedError);
  const { code } = reason as { code?: CloseCode };
  return code === CloseCode.Unauthorized || code === CloseCode.Forbidden
    ? unauthenticated()
    : unreachable(reason);
}

function unauthenticated(): FormgateError {
  return new FormgateError("UNAUTHENTICATED", "The session or key is no longer valid.");
}

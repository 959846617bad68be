import { errorFrom, FormgateError } from "@formgate/client";
import { useDocumentVisibility } from "@mantine/hooks";
import { useCallback, useEffect, useEffectEvent, useMemo, useState } from "react";
import {
  cacheExchange,
  Client,
  fetchExchange,
  useClient,
  useQuery,
  type AnyVariables,
  type CombinedError,
  type TypedDocumentNode,
} from "urql";
import { client } from "../page";

/** Screens always ask the server. The cache is there to run their queries again after a mutation. */
export function createUrqlClient(): Client {
  return new Client({
    url: client.url,
    fetch: client.fetch,
    // urql also offers to take an event stream, in which client.fetch could not see an expired token.
    fetchOptions: { headers: { accept: "application/json" } },
    exchanges: [cacheExchange, fetchExchange],
    requestPolicy: "network-only",
    preferGetMethod: false,
  });
}

function toFormgateError({ graphQLErrors: [first], networkError }: CombinedError): FormgateError {
  if (first) return errorFrom({ message: first.message, extensions: first.extensions });
  return new FormgateError("NETWORK", "The server could not be reached.", { cause: networkError });
}

export interface Load<Data> {
  data: Data | undefined;
  error: FormgateError | undefined;
  isFetching: boolean;
  reload: () => void;
}

/**
 * Runs a query. Its last data outlives a failed reload, which must not unmount unsaved work.
 * `reloadsOn` is a constant that names types which change it, though its data may hold none of them.
 */
export function useLoad<Data, Variables extends AnyVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  reloadsOn?: string[],
): Load<Data> {
  const context = useMemo(() => ({ additionalTypenames: reloadsOn }), [reloadsOn]);
  const [{ data, error, fetching }, run] = useQuery({ query, variables, context });
  const [kept, keep] = useState(data);
  if (data && !error && data !== kept) keep(data);
  const reload = useCallback(() => run(), [run]);
  return { data: kept, error: error && toFormgateError(error), isFetching: fetching, reload };
}

/** Reloads so long after each request has ended. A hidden tab waits, and catches up when shown. */
export function usePolling({ isFetching, reload }: Load<unknown>, seconds: number | null): void {
  const isVisible = useDocumentVisibility() === "visible";
  const [isDue, setDue] = useState(false);
  if (isFetching && isDue) setDue(false);
  useEffect(() => {
    if (isFetching || seconds === null) return;
    const timer = setTimeout(() => setDue(true), seconds * 1000);
    return () => clearTimeout(timer);
  }, [isFetching, seconds]);
  useEffect(() => {
    if (isDue && isVisible) reload();
  }, [isDue, isVisible, reload]);
}

type Mutate = <Data, Variables extends AnyVariables>(
  mutation: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
) => Promise<Data>;

/** Runs a mutation, and reloads the queries on screen that show a type it returned. */
export function useMutate(): Mutate {
  const urql = useClient();
  return async (mutation, variables) => {
    const { data, error } = await urql.mutation(mutation, variables, {
      // urql sorts the keys of variables, which would shuffle an author's JSON.
      fetch: (url, request) => {
        const sorted = JSON.parse(request?.body as string) as object;
        return client.fetch(url, { ...request, body: JSON.stringify({ ...sorted, variables }) });
      },
    });
    if (error) throw toFormgateError(error);
    return data as NonNullable<typeof data>;
  };
}

export interface Live {
  isConnected: boolean;
  error: unknown;
}

/** Follows a subscription while mounted. Events can be missed before each `onConnect`. */
export function useLive<Data, Variables extends Record<string, string>>(
  subscription: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  handlers: { onData: (data: Data) => void; onConnect?: () => void },
): Live {
  const [live, setLive] = useState<Live>({ isConnected: false, error: undefined });
  const onData = useEffectEvent(handlers.onData);
  const onConnection = useEffectEvent((isConnected: boolean) => {
    setLive({ isConnected, error: undefined });
    if (isConnected) handlers.onConnect?.();
  });
  const serialized = JSON.stringify(variables);

  useEffect(() => {
    let following = new AbortController();
    const follow = async (): Promise<void> => {
      const options = { signal: following.signal, onConnection };
      try {
        for await (const data of client.subscribe(
          subscription,
          JSON.parse(serialized) as Variables,
          options,
        )) {
          onData(data);
        }
      } catch (error) {
        following.abort();
        setLive({ isConnected: false, error });
      }
    };
    // A subscription that ended with the session resumes when the user signs in again.
    const stopWatching = client.session.onChange((session) => {
      if (!session || !following.signal.aborted) return;
      following = new AbortController();
      void follow();
    });
    void follow();
    return () => {
      stopWatching();
      following.abort();
    };
  }, [subscription, serialized]);

  return live;
}

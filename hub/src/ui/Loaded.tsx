import { Center, Loader, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { Load } from "../app/api";
import { ErrorAlert } from "./ErrorAlert";

export function Loading(): ReactNode {
  return (
    <Center py={96} role="status" aria-label="Loading">
      <Loader type="dots" />
    </Center>
  );
}

/** The loading and error states of a query, around whatever shows its data. */
export function Loaded<Data>({
  load,
  children,
}: {
  load: Load<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  return (
    <Stack>
      <ErrorAlert error={load.error} onRetry={load.reload} />
      {load.data ? children(load.data) : !load.error && <Loading />}
    </Stack>
  );
}

import { FormgateError } from "@formgate/client";
import { Alert, Button } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";

export function describeError(error: unknown): string {
  if (!(error instanceof FormgateError))
    return error instanceof Error ? error.message : "Something went wrong.";
  if (error.userErrors.length > 0) return error.userErrors.map(({ message }) => message).join(" ");
  return error.correlationId ? `${error.message} Reference: ${error.correlationId}` : error.message;
}

/** Renders nothing without an error. */
export function ErrorAlert({
  error,
  onRetry,
}: {
  error: unknown;
  onRetry?: () => void;
}): ReactNode {
  if (!error) return null;
  return (
    <Alert color="red" icon={<CircleAlert size={18} />}>
      {describeError(error)}
      {onRetry && (
        <Button size="compact-sm" variant="default" ml="sm" onClick={onRetry}>
          Try again
        </Button>
      )}
    </Alert>
  );
}

import { FormgateError } from "@formgate/client";
import { Alert } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { describePosition, locator } from "./definitionText";

/** Like ErrorAlert, and says where in the text each of the server's objections points. */
export function DefinitionError({
  error,
  text,
  inputName = "definition",
}: {
  error: unknown;
  text: string;
  /** What the mutation calls the JSON. */
  inputName?: string;
}): ReactNode {
  if (!(error instanceof FormgateError) || error.userErrors.length === 0)
    return <ErrorAlert error={error} />;
  return (
    <Alert color="red" icon={<CircleAlert size={18} />}>
      {error.userErrors.map(({ path: [field, ...path], message }, index) => {
        const position = field === inputName && describePosition(text, locator(text)(path).from);
        return <div key={index}>{position ? `${position}: ${message}` : message}</div>;
      })}
    </Alert>
  );
}

import { FormgateError } from "@formgate/client";
import { useEffect, useRef, useState } from "react";

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => void;
  isPending: boolean;
  /** The last failure, unless all of it was shown at the fields. */
  error: unknown;
}

interface Fields {
  getValues: () => object;
  setErrors: (errors: Record<string, string>) => void;
  getInputNode?: (path: string) => HTMLElement | null;
}

/** Tracks something that a button starts. Given a form, it puts the server's errors at their fields. */
export function useAction<Args extends unknown[]>(
  perform: (...args: Args) => Promise<unknown>,
  fields?: Fields,
): Action<Args> {
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<unknown>();
  const starter = useRef<Element>(null);
  useEffect(() => {
    // A button is disabled while it loads, which drops the focus.
    if (
      !isPending &&
      document.activeElement === document.body &&
      starter.current instanceof HTMLElement
    )
      starter.current.focus({ preventScroll: true });
  }, [isPending]);

  const run = (...args: Args): void => {
    if (isPending) return;
    starter.current = document.activeElement;
    setPending(true);
    setError(undefined);
    perform(...args)
      .catch((failure: unknown) => {
        if (!fields || !showAtFields(failure, fields)) setError(failure);
      })
      .finally(() => setPending(false));
  };
  return { run, isPending, error };
}

function showAtFields(failure: unknown, fields: Fields): boolean {
  if (!(failure instanceof FormgateError) || failure.userErrors.length === 0) return false;
  if (!failure.userErrors.every(({ path }) => holds(fields.getValues(), path))) return false;
  const entries = failure.userErrors.map(({ path, message }) => [path.join("."), message] as const);
  fields.setErrors(Object.fromEntries(entries));
  // In a long form, the field may be out of sight.
  if (entries[0]) fields.getInputNode?.(entries[0][0])?.focus();
  return true;
}

function holds(values: unknown, [name, ...rest]: readonly string[]): boolean {
  if (name === undefined || typeof values !== "object" || !values || !(name in values))
    return false;
  return rest.length === 0 || holds((values as Record<string, unknown>)[name], rest);
}

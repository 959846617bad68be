import { useSearchParams } from "react-router";

type Values<Key extends string> = Record<Key | "page", string>;
type Changes<Key extends string> =
  Partial<Values<Key>> | ((current: Values<Key>) => Partial<Values<Key>>);

/**
 * Keeps a list's search, filters and page in the address, so that reloads and links keep them.
 * Defaults are left out of the address.
 */
export function useUrlState<Key extends string>(
  defaults: Record<Key, string>,
): [Values<Key>, (changes: Changes<Key>) => void] {
  const [params, setParams] = useSearchParams();
  const fallback: Record<string, string> = { ...defaults, page: "1" };
  const read = (from: URLSearchParams) =>
    ({ ...fallback, ...Object.fromEntries(from) }) as Values<Key>;

  const update = (changes: Changes<Key>): void => {
    // The screen lags behind the address, so building on what it shows could undo the last change.
    const current = read(new URLSearchParams(location.search));
    const changed = typeof changes === "function" ? changes(current) : changes;
    // Any other change starts from the first page.
    const next = Object.entries<string>({ ...current, page: "1", ...changed });
    setParams(
      next.filter(([key, value]) => value !== fallback[key]),
      { replace: true },
    );
  };
  return [read(params), update];
}

import { useSearchParams } from "react-router";

type Values<Key extends string> = Record<Key | "page", string>;

/**
 * Keeps a list's search, filters and page in the address, so that reloads and links keep them.
 * Defaults are left out of the address.
 */
export function useUrlState<Key extends string>(
  defaults: Record<Key, string>,
): [Values<Key>, (changes: Partial<Values<Key>>) => void] {
  const [params, setParams] = useSearchParams();
  const fallback: Record<string, string> = { ...defaults, page: "1" };
  const values = { ...fallback, ...Object.fromEntries(params) } as Values<Key>;

  const update = (changes: Partial<Values<Key>>): void => {
    // Any other change starts from the first page.
    const next = Object.entries<string>({ ...values, page: "1", ...changes });
    setParams(
      next.filter(([key, value]) => value !== fallback[key]),
      { replace: true },
    );
  };
  return [values, update];
}

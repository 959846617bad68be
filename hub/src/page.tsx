import { createClient } from "@formgate/client";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";

/** The client that all three pages use. The server may be mounted under a path, hence baseURI. */
export const client = createClient({
  url: new URL("graphql", document.baseURI).href,
  useCookie: true,
});

export function mount(page: ReactNode): void {
  createRoot(document.getElementById("root") as HTMLElement).render(page);
}

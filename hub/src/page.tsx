import { createClient } from "@formgate/client";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";

/** The client that all three pages use. The server may be mounted under a path, hence baseURI. */
export const client = createClient({
  url: new URL("graphql", document.baseURI).href,
  useCookie: true,
});

let hasHadSession = false;
client.session.onChange((session) => (hasHadSession ||= session !== null));

export function mount(page: ReactNode): void {
  const root = createRoot(document.getElementById("root") as HTMLElement);
  root.render(page);
  // Back restores a page whole from the browser's cache, though its user may have signed out since.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted || !hasHadSession) return;
    root.unmount();
    location.reload();
  });
}

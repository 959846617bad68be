import { useLocation } from "react-router";

/** A link's token travels in the fragment, which reaches no server or proxy log. */
export function useLinkToken(): string {
  return new URLSearchParams(useLocation().hash.slice(1)).get("token") ?? "";
}

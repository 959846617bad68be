import type { ReactNode } from "react";
import { useHold } from "./unsaved";

/** Navigation state that passes the guard, for moving on right after a save. */
export const SAVED = "saved";

/** Marks unsaved work, which the Hub then doesn't leave behind without asking. */
export function UnsavedGuard({ when }: { when: boolean }): ReactNode {
  useHold("changes", when);
  return null;
}

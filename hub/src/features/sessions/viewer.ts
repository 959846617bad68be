import type { SessionFieldsFragment, UserFieldsFragment } from "@formgate/client";
import { createContext, use, useSyncExternalStore } from "react";
import { client } from "../../page";

/** Those that a screen asks about. For an object, ask its `allowedActions`. */
export type Permission =
  | `forms.${"view" | "create" | "edit" | "delete"}`
  | `submissions.${"create" | "view" | "export"}`
  | `${"webhooks" | "folders"}.manage`
  | `${"templates" | "themes" | "questions"}.create`
  | `tenant.users.${"view" | "invite"}`
  | `tenant.${"roles" | "settings"}.${"view" | "manage"}`
  | `tenant.keys.${"create" | "manage"}`
  | `tenant.${"usage" | "audit"}.view`
  | "platform.tenants.manage";

/** Whether the viewer holds any of them. */
export type Can = (...permissions: Permission[]) => boolean;

export const UserContext = createContext<UserFieldsFragment | null>(null);

export function useUser(): UserFieldsFragment {
  const user = use(UserContext);
  if (!user) throw new Error("useUser needs a SessionGate above it.");
  return user;
}

export function useCan(): Can {
  const held = useUser().permissions;
  return (...permissions) => permissions.some((permission) => held.includes(permission));
}

/** Without the reporting module there are no summaries, views, presets or formats but CSV. */
export function useHasReporting(): boolean {
  return useUser().tenant.hasReporting;
}

export function useHasAudience(): boolean {
  return useUser().tenant.hasAudience;
}

const onSessionChange = (notify: () => void): (() => void) => client.session.onChange(notify);

/** For the screens that work with or without one. */
export function useSession(): SessionFieldsFragment | null {
  return useSyncExternalStore(onSessionChange, () => client.session.current);
}

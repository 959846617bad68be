import type { ReactNode } from "react";
import { Outlet } from "react-router";
import { useCan, type Permission } from "../features/sessions/viewer";
import { NoAccess } from "./Fallbacks";

/** Shows the routes below it to those who hold any of the permissions. */
export function Needs({ anyOf }: { anyOf: Permission[] }): ReactNode {
  const can = useCan();
  return can(...anyOf) ? <Outlet /> : <NoAccess />;
}

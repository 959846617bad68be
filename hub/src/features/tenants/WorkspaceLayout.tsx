import { Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Navigate, NavLink, Outlet, useLocation } from "react-router";
import { openSections, WORKSPACE_SECTIONS } from "../../app/sections";
import tabs from "../../ui/tabs.module.css";
import { useCan, useUser } from "../sessions/viewer";

export function WorkspaceLayout(): ReactNode {
  const { tenant } = useUser();
  const { pathname } = useLocation();
  const sections = openSections(WORKSPACE_SECTIONS, useCan());
  const current = sections.find(({ path }) => path === pathname);
  return (
    <Stack>
      <title>{`${current?.label ?? "Workspace"} · Formgate`}</title>
      <div>
        <Title style={{ overflowWrap: "anywhere" }}>{tenant.name}</Title>
        <nav aria-label="Administration" className={tabs.page}>
          {sections.map(({ label, path }) => (
            <NavLink key={path} to={path}>
              {label}
            </NavLink>
          ))}
        </nav>
      </div>
      <Outlet />
    </Stack>
  );
}

export function FirstWorkspaceTab(): ReactNode {
  const [first] = openSections(WORKSPACE_SECTIONS, useCan());
  return <Navigate to={first?.path ?? "/"} replace />;
}

import { Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { NavLink, Outlet } from "react-router";
import tabs from "../../ui/tabs.module.css";
import { SHELVES } from "./shelves";

export function LibraryLayout(): ReactNode {
  return (
    <Stack>
      <title>Library · Formgate</title>
      <div>
        <Title>Library</Title>
        <nav aria-label="Library" className={tabs.page}>
          {SHELVES.map(({ label, path }) => (
            <NavLink key={path} to={path}>
              {label}
            </NavLink>
          ))}
          <NavLink to="/library/lists">Data lists</NavLink>
        </nav>
      </div>
      <Outlet />
    </Stack>
  );
}

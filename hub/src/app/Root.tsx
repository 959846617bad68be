import type { ReactNode } from "react";
import { Outlet } from "react-router";
import { AssumedBanner } from "../features/platform/AssumedBanner";

export function Root(): ReactNode {
  return (
    <>
      <AssumedBanner />
      <Outlet />
    </>
  );
}

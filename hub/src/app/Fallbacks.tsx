import { Button } from "@mantine/core";
import { Compass, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useRouteError } from "react-router";
import { EmptyState } from "../ui/EmptyState";
import { describeError } from "../ui/ErrorAlert";

export function NotFound(): ReactNode {
  return (
    <EmptyState
      icon={Compass}
      title="Nothing here"
      text="It may have been deleted, or the link may be incomplete."
    >
      <Button component={Link} to="/">
        Go to your forms
      </Button>
    </EmptyState>
  );
}

export function Crash(): ReactNode {
  return (
    <EmptyState
      icon={TriangleAlert}
      title="This page could not be shown"
      text={describeError(useRouteError())}
    >
      <Button onClick={() => location.reload()}>Reload</Button>
    </EmptyState>
  );
}

import { Button } from "@mantine/core";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Link, Navigate } from "react-router";
import { FormsPage } from "../features/forms/FormsPage";
import { useCan, useUser } from "../features/sessions/viewer";
import { EmptyState } from "../ui/EmptyState";
import { openSections, SECTIONS } from "./sections";

/** The first section that the viewer may open. */
export function Home(): ReactNode {
  const can = useCan();
  const { tenant } = useUser();
  const [first] = openSections(SECTIONS, can);
  if (first === SECTIONS.forms) return <FormsPage />;
  if (first) return <Navigate to={first.path} replace />;
  return (
    <EmptyState
      icon={CircleCheck}
      title="You are signed in"
      text={
        can("submissions.create")
          ? `You can answer the forms of ${tenant.name}. Open the link to one in this browser.`
          : `You are a member of ${tenant.name}. An admin can give you a role that opens more.`
      }
    >
      <title>Formgate</title>
      <Button component={Link} to="/account" variant="light">
        Manage your account
      </Button>
    </EmptyState>
  );
}

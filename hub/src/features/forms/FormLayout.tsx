import { FormDocument, type FormFieldsFragment } from "@formgate/client";
import { Anchor, Button, Group, Title } from "@mantine/core";
import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import {
  Link,
  NavLink,
  Outlet,
  useLocation,
  useMatch,
  useOutletContext,
  useParams,
} from "react-router";
import { useLoad } from "../../app/api";
import { NotFound } from "../../app/Fallbacks";
import { Loaded } from "../../ui/Loaded";
import tabs from "../../ui/tabs.module.css";
import { useHasReporting } from "../sessions/SessionGate";
import { FormStatus } from "./FormStatus";

/** The form that the screens under /forms/:formId are about. */
export function useCurrentForm(): FormFieldsFragment {
  return useOutletContext<FormFieldsFragment>();
}

export function FormLayout(): ReactNode {
  const { formId = "" } = useParams();
  return <FormScreens key={formId} id={formId} />;
}

function FormScreens({ id }: { id: string }): ReactNode {
  return (
    <Loaded load={useLoad(FormDocument, { id })}>
      {({ form }) =>
        form ? (
          <>
            <FormHeader form={form} />
            <Outlet context={form} />
          </>
        ) : (
          <NotFound />
        )
      }
    </Loaded>
  );
}

function FormHeader({ form }: { form: FormFieldsFragment }): ReactNode {
  const hasReporting = useHasReporting();
  // The grid and the summary share their filters, which are in the address. The log's are its own.
  const address = useLocation();
  const search = useMatch("/forms/:formId/notifications") ? "" : address.search;
  return (
    <div>
      <title>{`${form.name} · Formgate`}</title>
      <Anchor component={Link} to="/" size="sm" c="dimmed" className="screen-only">
        ← Forms
      </Anchor>
      <Group gap="sm">
        <Title style={{ overflowWrap: "anywhere" }}>{form.name}</Title>
        <FormStatus form={form} />
        {form.activeVersion && (
          <Group gap={4} ml={{ sm: "auto" }} className="screen-only">
            <OutwardLink href={`${form.url}?test`}>Try it as a test</OutwardLink>
            <OutwardLink href={form.url}>Open form</OutwardLink>
          </Group>
        )}
      </Group>
      <nav aria-label="Form" className={`${tabs.page ?? ""} screen-only`}>
        <NavLink to="edit">Edit</NavLink>
        <NavLink to={{ pathname: "responses", search }}>Responses</NavLink>
        {hasReporting && <NavLink to={{ pathname: "summary", search }}>Summary</NavLink>}
        <NavLink to="notifications">Notifications</NavLink>
        <NavLink to="settings">Settings</NavLink>
      </nav>
    </div>
  );
}

function OutwardLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Button
      component="a"
      href={href}
      target="_blank"
      variant="subtle"
      size="compact-sm"
      rightSection={<ExternalLink size={14} />}
    >
      {children}
    </Button>
  );
}

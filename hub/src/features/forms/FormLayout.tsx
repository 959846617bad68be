import { FormDocument, type FormFieldsFragment } from "@formgate/client";
import { Anchor, Button, Group, Title } from "@mantine/core";
import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { Link, NavLink, Outlet, useOutletContext, useParams } from "react-router";
import { useLoad } from "../../app/api";
import { NotFound } from "../../app/Fallbacks";
import { Loaded } from "../../ui/Loaded";
import classes from "./FormLayout.module.css";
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
  return (
    <div>
      <title>{`${form.name} · Formgate`}</title>
      <Anchor component={Link} to="/" size="sm" c="dimmed">
        ← Forms
      </Anchor>
      <Group gap="sm">
        <Title style={{ overflowWrap: "anywhere" }}>{form.name}</Title>
        <FormStatus form={form} />
      </Group>
      <nav aria-label="Form" className={classes.tabs}>
        <NavLink to="edit">Edit</NavLink>
        <NavLink to="responses">Responses</NavLink>
        <NavLink to="settings">Settings</NavLink>
        {form.activeVersion && (
          <Button
            component="a"
            href={form.url}
            target="_blank"
            variant="subtle"
            size="compact-sm"
            ml="auto"
            rightSection={<ExternalLink size={14} />}
          >
            Open form
          </Button>
        )}
      </nav>
    </div>
  );
}

import { FormsDocument, type FormFieldsFragment } from "@formgate/client";
import { GraphiQL } from "graphiql";
import "graphiql/setup-workers/vite";
import "graphiql/style.css";
import { client, mount } from "../page";
import "./graphiql.css";
import { exampleTabs } from "./tabs";
import { transportFor } from "./transport";

async function newestPublishedForm(): Promise<FormFieldsFragment | undefined> {
  if (!(await client.session.refresh())) return undefined;
  const { forms } = await client.request(FormsDocument, { withCounts: false });
  return forms.items.find((form) => form.activeVersion && form.isEnabled);
}

// The explorer is most needed when something is wrong, so it opens even if this lookup fails.
const form = await newestPublishedForm().catch(() => undefined);

mount(
  <GraphiQL
    transport={transportFor(client)}
    defaultTabs={exampleTabs(form)}
    defaultEditorToolsVisibility="variables"
    // Variables can hold passwords, so they last only as long as the browser tab.
    storage={sessionStorage}
  />,
);

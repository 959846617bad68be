import {
  PublishedDefinitionDocument,
  SubmissionChangedDocument,
  SubmissionsDocument,
  type FormFieldsFragment,
} from "@formgate/client";
import { Badge, Button, Drawer, Paper } from "@mantine/core";
import { useThrottledCallback } from "@mantine/hooks";
import { Inbox, SearchX, Send } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useLive, useLoad } from "../../app/api";
import type { JsonObject } from "../../survey/json";
import { EmptyState } from "../../ui/EmptyState";
import { Loaded } from "../../ui/Loaded";
import { pageInput, Pager } from "../../ui/Pager";
import { useUrlState } from "../../ui/useUrlState";
import { ExportBar } from "../exports/ExportBar";
import { useCurrentForm } from "../forms/FormLayout";
import { FormLink } from "../forms/FormLink";
import { Filters, isFiltered, selectionOf, UNFILTERED } from "./Filters";
import { SubmissionDetail } from "./SubmissionDetail";
import { SubmissionsTable } from "./SubmissionsTable";

export function SubmissionsPage(): ReactNode {
  const form = useCurrentForm();
  return (
    <Loaded load={useLoad(PublishedDefinitionDocument, { id: form.id })}>
      {({ form: published }) =>
        published?.activeVersion ? (
          <Submissions form={form} definition={published.activeVersion.definition as JsonObject} />
        ) : (
          <Paper>
            <EmptyState
              icon={Send}
              title="Not published yet"
              text="Publish the form to get a link that people can answer."
            >
              <Button component={Link} to="../edit" variant="light">
                Go to the editor
              </Button>
            </EmptyState>
          </Paper>
        )
      }
    </Loaded>
  );
}

function Submissions({
  form,
  definition,
}: {
  form: FormFieldsFragment;
  definition: JsonObject;
}): ReactNode {
  const [view, setView] = useUrlState({ ...UNFILTERED, response: "" });
  const selection = selectionOf(view);
  const load = useLoad(SubmissionsDocument, {
    formId: form.id,
    ...selection,
    page: pageInput(view.page),
  });
  // Only the server knows where a change falls under the filters, so an event reloads the page.
  const reload = useThrottledCallback(load.reload, 1000);
  const live = useLive(
    SubmissionChangedDocument,
    { formId: form.id },
    { onData: reload, onConnect: reload },
  );

  return (
    <>
      <ExportBar
        formId={form.id}
        selection={selection}
        count={load.data?.submissions.totalCount ?? 0}
      >
        <Badge variant="dot" size="lg" color={live.isConnected ? "pine.5" : "gray.5"} role="status">
          {live.isConnected ? "Live" : live.error ? "Not live" : "Connecting…"}
        </Badge>
      </ExportBar>
      <Filters view={view} onChange={setView} />
      <Loaded load={load}>
        {({ submissions }) =>
          submissions.totalCount > 0 ? (
            <>
              <SubmissionsTable definition={definition} submissions={submissions.items} />
              <Pager list={submissions} noun="response" onChange={(page) => setView({ page })} />
            </>
          ) : (
            <Paper>
              {isFiltered(view) ? (
                <EmptyState
                  icon={SearchX}
                  title="No response matches"
                  text="Try other words or a wider range of days. A choice is found by its stored value, not by its label."
                >
                  <Button variant="light" onClick={() => setView(UNFILTERED)}>
                    Clear filters
                  </Button>
                </EmptyState>
              ) : (
                <EmptyState
                  icon={Inbox}
                  title="No responses yet"
                  text="Share the link. Answers appear here as they arrive."
                >
                  <FormLink url={form.url} />
                </EmptyState>
              )}
            </Paper>
          )
        }
      </Loaded>
      <Drawer
        title="Response"
        size="lg"
        opened={view.response !== ""}
        onClose={() => setView({ response: "", page: view.page })}
      >
        {view.response && <SubmissionDetail key={view.response} id={view.response} />}
      </Drawer>
    </>
  );
}

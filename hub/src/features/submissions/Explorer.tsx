import {
  QuestionsDocument,
  type FormFieldsFragment,
  type QuestionFieldsFragment,
} from "@formgate/client";
import { Badge, Button, Group, Paper } from "@mantine/core";
import { Send } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Link } from "react-router";
import { useLoad } from "../../app/api";
import { EmptyState } from "../../ui/EmptyState";
import { Loaded } from "../../ui/Loaded";
import { useUrlState } from "../../ui/useUrlState";
import { ExportButtons } from "../exports/ExportButtons";
import {
  DEFAULTS,
  selectionOf,
  type Address,
  type ChangeAddress,
  type Selection,
} from "../filters/address";
import { Filters } from "../filters/Filters";
import { indexQuestions, type Questions } from "../filters/questions";
import { useCurrentForm } from "../forms/FormLayout";
import { allows } from "../forms/tabs";
import { useHasReporting } from "../sessions/viewer";
import { ViewPicker } from "../views/ViewPicker";
import { useChanges, type Changes } from "./useChanges";

export interface Exploration {
  form: FormFieldsFragment;
  questions: Questions;
  address: Address;
  onChange: ChangeAddress;
  selection: Selection;
  changes: Changes;
}

interface Props {
  /** More buttons for the toolbar. */
  Tools?: (exploration: Exploration) => ReactNode;
  Content: (exploration: Exploration) => ReactNode;
}

/** What the grid and the summary share: views, filters, exports and live updates. */
export function Explorer(props: Props): ReactNode {
  const form = useCurrentForm();
  if (form.activeVersion) return <Published form={form} {...props} />;
  return (
    <Paper>
      <EmptyState
        icon={Send}
        title="Not published yet"
        text="Once the form is published, it has a link that people can answer."
      >
        {allows(form, "PUBLISH") && (
          <Button component={Link} to="../edit" variant="light">
            Go to the editor
          </Button>
        )}
      </EmptyState>
    </Paper>
  );
}

function Published(props: Props & { form: FormFieldsFragment }): ReactNode {
  return (
    <Loaded load={useLoad(QuestionsDocument, { formId: props.form.id })}>
      {({ questions }) => <Controls listed={questions} {...props} />}
    </Loaded>
  );
}

function Controls({
  form,
  listed,
  Tools,
  Content,
}: Props & { form: FormFieldsFragment; listed: QuestionFieldsFragment[] }): ReactNode {
  const hasReporting = useHasReporting();
  const questions = useMemo(() => indexQuestions(listed), [listed]);
  const [address, onChange] = useUrlState(DEFAULTS);
  const changes = useChanges(form.id);
  const selection = selectionOf(address);
  const exploration = { form, questions, address, onChange, selection, changes };

  return (
    <>
      <Group gap="xs" className="screen-only">
        {hasReporting && <ViewPicker formId={form.id} address={address} onChange={onChange} />}
        <Badge
          variant="dot"
          size="lg"
          mr="auto"
          color={changes.isConnected ? "pine.5" : "gray.5"}
          role="status"
        >
          {changes.isConnected ? "Live" : changes.error ? "Not live" : "Connecting…"}
        </Badge>
        <Group gap="xs">
          {Tools && <Tools {...exploration} />}
          {allows(form, "EXPORT") && (
            <ExportButtons formId={form.id} {...{ questions, selection, address, onChange }} />
          )}
        </Group>
      </Group>
      <Filters formId={form.id} questions={questions} address={address} onChange={onChange} />
      <Content {...exploration} />
    </>
  );
}

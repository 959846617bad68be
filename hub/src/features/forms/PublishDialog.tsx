import {
  PeopleOverviewDocument,
  PublishFormDocument,
  PublishProblemsDocument,
  unwrap,
  type FormFieldsFragment,
} from "@formgate/client";
import { Button, Group, Modal, Stack, Switch, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { Link } from "react-router";
import { useLoad, useMutate } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useAction } from "../../ui/useAction";
import { useReturnFocus } from "../../ui/useReturnFocus";
import { useHasAudience } from "../sessions/viewer";
import { useMayReadPeople } from "../variables/people";
import { Changes } from "../versions/Changes";
import { whoCanAnswer } from "./availability";
import { FormLink } from "./FormLink";
import { PublishProblems } from "./PublishProblems";
import { allows } from "./tabs";

interface Props {
  form: FormFieldsFragment;
  /** Of the draft that the author is looking at, so that nobody else's is published unseen. */
  revision: number;
  onClose: () => void;
}

/** A first publish suggests making the form public, unless it is meant for an audience. */
export function PublishDialog(props: Props): ReactNode {
  const { form } = props;
  useReturnFocus();
  const mayReadPeople = useMayReadPeople(form);
  const [isUndecided] = useState(!form.activeVersion && !form.isPublic && !form.limitOnePerPerson);
  if (isUndecided && mayReadPeople) return <FirstPublication {...props} />;
  return <Publication {...props} startsPublic={form.isPublic || isUndecided} />;
}

function FirstPublication(props: Props): ReactNode {
  const { data, error } = useLoad(PeopleOverviewDocument, { formId: props.form.id });
  if (!data && !error) return null;
  // Private is the safe choice when the audience can't be read.
  const count = data?.audience.realCount;
  return <Publication {...props} startsPublic={count === 0} hasPeople={Boolean(count)} />;
}

function Publication({
  form,
  revision,
  startsPublic,
  hasPeople,
  onClose,
}: Props & { startsPublic: boolean; hasPeople?: boolean }): ReactNode {
  const mutate = useMutate();
  const [isPublic, setPublic] = useState(startsPublic);
  const hasAudience = useHasAudience();
  const [published, setPublished] = useState<FormFieldsFragment>();
  const publish = useAction(async () => {
    const { publishForm } = await mutate(PublishFormDocument, {
      input: { id: form.id, revision, isPublic },
    });
    setPublished(unwrap(publishForm, "form"));
  });
  const problems = useLoad(PublishProblemsDocument, { id: form.id });
  // Enter publishes at once, so the dialog waits for its warnings.
  if (!problems.data && !problems.error) return null;

  return (
    <Modal
      opened
      onClose={onClose}
      size={form.activeVersion && !published ? "lg" : undefined}
      title={published ? "Your form is published" : "Publish this form"}
    >
      {published ? (
        <Stack>
          <Text>{whoCanAnswer(published)}</Text>
          <FormLink url={published.url} />
          {hasPeople && (
            <Text>Its audience answers by personal links, which a campaign sends.</Text>
          )}
          <Group justify="flex-end">
            {hasPeople && (
              <Button component={Link} to="../campaigns" variant="default">
                Invite the audience
              </Button>
            )}
            {!hasPeople && allows(form, "VIEW_SUBMISSIONS") && (
              <Button component={Link} to="../responses" variant="default">
                See responses
              </Button>
            )}
            <Button component="a" href={published.url} target="_blank">
              Open form
            </Button>
          </Group>
        </Stack>
      ) : (
        <Stack>
          <Text>
            The draft becomes version {(form.activeVersion?.number ?? 0) + 1}.
            {form.activeVersion &&
              " People who have already begun finish on the version they started."}
          </Text>
          {form.activeVersion && <Changes formId={form.id} />}
          <PublishProblems load={problems} />
          <Switch
            label="Make it public"
            description={
              form.limitOnePerPerson
                ? "It takes one response per person, so it stays private."
                : `Anyone with the link can answer. A private form is for signed-in members of your workspace${hasAudience ? ", and for people with a personal link" : ""}.`
            }
            disabled={form.limitOnePerPerson}
            checked={isPublic}
            onChange={(event) => setPublic(event.currentTarget.checked)}
          />
          <ErrorAlert error={publish.error} />
          <Group justify="flex-end">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button data-autofocus loading={publish.isPending} onClick={publish.run}>
              Publish
            </Button>
          </Group>
        </Stack>
      )}
    </Modal>
  );
}

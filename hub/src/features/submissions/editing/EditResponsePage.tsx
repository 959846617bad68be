import { SubmissionDocument, UpdateSubmissionDocument } from "@formgate/client";
import { Button, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState, type ReactNode } from "react";
import { Link, useLocation, useNavigate, useParams } from "react-router";
import { request, useLoad, useMutate } from "../../../app/api";
import type { JsonObject } from "../../../survey/json";
import { Loaded } from "../../../ui/Loaded";
import { Section } from "../../../ui/Section";
import { useHold } from "../../../ui/unsaved";
import { useAction } from "../../../ui/useAction";
import { useCurrentForm } from "../../forms/FormLayout";
import { variablesOf, type FullResponse } from "../detail/response";
import { responsePath } from "../paths";
import { hasEnded } from "../statuses";
import { useReloadOnErasure } from "../useChanges";
import { Conflict } from "./Conflict";
import { announceSaved } from "./outcome";
import { Sheet } from "./sheet";
import { SheetView } from "./SheetView";

export function EditResponsePage(): ReactNode {
  const { submissionId = "" } = useParams();
  return <Opening key={submissionId} id={submissionId} />;
}

function Opening({ id }: { id: string }): ReactNode {
  const form = useCurrentForm();
  const load = useLoad(SubmissionDocument, { id });
  useReloadOnErasure(form.id, id, load);
  // Only an erasure may take away what is being typed.
  const [opened, setOpened] = useState(load.data);
  const isErased = opened?.submission && load.data?.submission === null;
  if ((!opened && load.data) || isErased) setOpened(load.data);
  return (
    <Loaded load={{ ...load, data: opened }}>
      {({ submission }) => {
        if (submission?.form.id !== form.id) return <Text>This response does not exist.</Text>;
        if (submission.allowedActions.includes("EDIT")) return <Editor opened={submission} />;
        return (
          <Text>
            {submission.deletedAt
              ? "Restore this response from the trash first."
              : "You may not edit this response."}
          </Text>
        );
      }}
    </Loaded>
  );
}

function Editor({ opened }: { opened: FullResponse }): ReactNode {
  const { id, form, version } = opened;
  const mutate = useMutate();
  const navigate = useNavigate();
  const state: unknown = useLocation().state;
  const [sheet] = useState(() => {
    const sheet = new Sheet(version.definition as JsonObject, variablesOf(opened), id);
    sheet.load(opened.answers as JsonObject);
    return sheet;
  });
  const [base, setBase] = useState(opened);
  const [outdated, setOutdated] = useState<FullResponse>();
  const [isEdited, edited] = useDisclosure();
  const release = useHold("changes", isEdited);

  /** What to save over, or nothing if the answers changed. A new status alone is no conflict. */
  const catchUp = async (): Promise<FullResponse | undefined> => {
    const { submission: latest } = await request(SubmissionDocument, { id });
    if (!latest) throw new Error("This response was erased, so nothing can be saved.");
    if (latest.deletedAt)
      throw new Error(
        "This response is in the trash by now. Restore it in another tab, and save again.",
      );
    setBase(latest);
    if (latest.answersDigest === base.answersDigest) return latest;
    sheet.load(latest.answers as JsonObject, sheet.edits());
    setOutdated(base);
    return undefined;
  };
  const save = useAction(async (complete: boolean) => {
    const answers = await sheet.answers();
    const latest = await catchUp();
    if (!latest) return;
    const { revision, answersDigest } = latest;
    const { updateSubmission: reply } = await mutate(UpdateSubmissionDocument, {
      input: { id, revision, answersDigest, answers, complete },
    });
    const isOvertaken = reply.errors.some(({ code }) => code === "CONFLICT");
    if (isOvertaken && !(await catchUp())) return;
    sheet.refuse(reply.errors);
    announceSaved(reply);
    release();
    await navigate(responsePath(form.id, id), { state, replace: true });
  });
  const resume = (): void => {
    sheet.reclaimTypes();
    setOutdated(undefined);
  };
  const takeTheirs = (): void => {
    resume();
    sheet.load(base.answers as JsonObject);
    edited.close();
  };
  const isFinal = hasEnded(base.phase);

  return (
    <Stack maw={860}>
      <Section
        title="Edit the response"
        text={`${base.submitter ? `From ${base.submitter}, on` : "On"} version ${version.number} of the form. What you replace stays in its history.`}
      >
        <SheetView sheet={sheet} error={save.error} onEdit={edited.open}>
          <Button
            component={Link}
            to={responsePath(form.id, id)}
            state={state}
            replace
            variant="subtle"
            color="gray"
          >
            Cancel
          </Button>
          <Button
            variant={isFinal ? "filled" : "default"}
            loading={save.isPending}
            onClick={() => save.run(false)}
          >
            Save
          </Button>
          {!isFinal && (
            <Button disabled={save.isPending} onClick={() => save.run(true)}>
              Save and complete
            </Button>
          )}
        </SheetView>
      </Section>
      {outdated && (
        <Conflict before={outdated} after={base} onKeep={resume} onDiscard={takeTheirs} />
      )}
    </Stack>
  );
}

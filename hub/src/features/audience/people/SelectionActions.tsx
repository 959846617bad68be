import { CreateTestLinksDocument, IssuePersonalLinksDocument, unwrap } from "@formgate/client";
import { Button, Group } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../../app/api";
import { formatPeople } from "../../../ui/format";
import { showFailure } from "../../../ui/notifyAbove";
import { SelectionBar } from "../../../ui/SelectionBar";
import { useAction } from "../../../ui/useAction";
import { useCurrentForm } from "../../forms/FormLayout";
import { allows } from "../../forms/tabs";
import { LinksDialog, type Links } from "../links/LinksDialog";
import { MOST_IDS, RevokeDialog } from "../links/RevokeDialog";
import type { Audience } from "../overview";
import { matchingIds } from "./batches";
import { DownloadDialog } from "./DownloadDialog";
import { RemoveDialog } from "./RemoveDialog";
import type { Selection } from "./useSelection";
import type { Scope } from "./view";

interface Props {
  audience: Audience;
  scope: Scope;
  /** How many match the filters. */
  total: number;
  selection: Selection;
}

const SMALL = { variant: "default", size: "xs" };

export function SelectionActions({ audience, scope, total, selection }: Props): ReactNode {
  const form = useCurrentForm();
  const mutate = useMutate();
  const [step, setStep] = useState<"remove" | "revoke" | "download">();
  const [links, showLinks] = useState<Links>();
  const close = (): void => setStep(undefined);

  const { isEveryone, ticked } = selection;
  const count = isEveryone ? total : ticked.length;
  const who = `${isEveryone && total > 1 ? "all " : ""}${formatPeople(count)}`;
  const only = (isTest: boolean): Scope => ({ ...scope, filter: { ...scope.filter, isTest } });
  const tickedIds = (isTest: boolean): string[] =>
    ticked.filter((person) => person.isTest === isTest).map(({ id }) => id);
  const mayHave = (isTest: boolean): boolean =>
    isEveryone
      ? scope.filter.isTest !== !isTest && (isTest ? audience.testCount : audience.realCount) > 0
      : tickedIds(isTest).length > 0;

  const issueLinks = async (): Promise<void> => {
    const input = { formId: form.id, participantIds: tickedIds(false) };
    const reply = await mutate(IssuePersonalLinksDocument, { input });
    showLinks({ kind: "personal", links: unwrap(reply.issueLinks, "links") });
  };
  const createTestLinks = async (): Promise<void> => {
    // One batch is more than the server takes, so it refuses too many rather than some being left out.
    const batch = isEveryone ? await matchingIds(only(true), MOST_IDS).next() : undefined;
    if (batch?.done) throw new Error("No test person matches the filters.");
    const input = { formId: form.id, participantIds: batch?.value ?? tickedIds(true) };
    const reply = await mutate(CreateTestLinksDocument, { input });
    showLinks({ kind: "test", links: unwrap(reply.createTestLinks, "links") });
  };
  const issue = useAction(() => issueLinks().catch(showFailure));
  const makeTestLinks = useAction(() => createTestLinks().catch(showFailure));

  return (
    <>
      {count > 0 && (
        <SelectionBar label="Selected people" count={count} onClear={selection.clear}>
          {count < total && (
            <Button variant="subtle" size="compact-sm" onClick={selection.selectEveryone}>
              Select all {total.toLocaleString()}
            </Button>
          )}
          <Group gap="xs">
            {mayHave(false) && (
              <>
                {allows(form, "SEND_PERSONAL_LINKS") && (
                  <Button
                    {...SMALL}
                    loading={issue.isPending}
                    onClick={isEveryone ? () => setStep("download") : issue.run}
                  >
                    Get personal links
                  </Button>
                )}
                <Button {...SMALL} onClick={() => setStep("revoke")}>
                  Revoke links
                </Button>
              </>
            )}
            {mayHave(true) && allows(form, "TEST_AS_PERSON") && (
              <Button {...SMALL} loading={makeTestLinks.isPending} onClick={makeTestLinks.run}>
                Create test links
              </Button>
            )}
            <Button variant="light" color="red" size="xs" onClick={() => setStep("remove")}>
              Remove
            </Button>
          </Group>
        </SelectionBar>
      )}
      {links && <LinksDialog {...links} audience={audience} onClose={() => showLinks(undefined)} />}
      {step === "download" && (
        <DownloadDialog scope={scope} count={total} withLinksAtFirst onClose={close} />
      )}
      {step === "revoke" && (
        <RevokeDialog
          who={who}
          batches={() => (isEveryone ? matchingIds(only(false), MOST_IDS) : [tickedIds(false)])}
          onClose={close}
        />
      )}
      {step === "remove" && (
        <RemoveDialog
          who={who}
          which={
            isEveryone
              ? { ...scope, everyone: true }
              : { participantIds: ticked.map(({ id }) => id) }
          }
          hasTestPeople={mayHave(true)}
          onRemoved={selection.clear}
          onClose={close}
        />
      )}
    </>
  );
}

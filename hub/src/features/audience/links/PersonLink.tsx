import { CreateTestLinksDocument, IssuePersonalLinksDocument, unwrap } from "@formgate/client";
import { Button, Group, Text } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../../app/api";
import { CopyField } from "../../../ui/CopyField";
import { ErrorAlert } from "../../../ui/ErrorAlert";
import { formatTime } from "../../../ui/format";
import { Section } from "../../../ui/Section";
import { useAction } from "../../../ui/useAction";
import { useCurrentForm } from "../../forms/FormLayout";
import { allows } from "../../forms/tabs";
import type { Person } from "../overview";
import { ClosedFormNotice } from "./ClosedFormNotice";
import { LINK_NOTES } from "./LinksDialog";
import { RevokeDialog } from "./RevokeDialog";

/** A real person's personal link, or a test person's test link. Asking for it is what makes it. */
export function PersonLink({ person }: { person: Person }): ReactNode {
  const form = useCurrentForm();
  const mutate = useMutate();
  const clipboard = useClipboard({ timeout: 4000 });
  const [url, setUrl] = useState<string>();
  const [isRevoking, setRevoking] = useState(false);
  const { isTest, linkIssuedAt } = person;
  const kind = isTest ? "test" : "personal";
  const mayCopy = isTest || allows(form, "SEND_PERSONAL_LINKS");
  const title = isTest ? "Test link" : "Personal link";

  const copy = useAction(async () => {
    const input = { formId: form.id, participantIds: [person.id] };
    const reply = isTest
      ? (await mutate(CreateTestLinksDocument, { input })).createTestLinks
      : (await mutate(IssuePersonalLinksDocument, { input })).issueLinks;
    const made = unwrap(reply, "links")[0]?.url;
    setUrl(made);
    // A browser may refuse this so long after the click, so the link is shown as well.
    clipboard.copy(made);
  });

  return (
    <Section title={title} text={LINK_NOTES[mayCopy ? kind : "withheld"]}>
      {url && !isTest && <ClosedFormNotice />}
      {url && <CopyField label={title} value={url} />}
      <Group gap="xs">
        {!url && mayCopy && (
          <Button variant="default" size="xs" loading={copy.isPending} onClick={copy.run}>
            {linkIssuedAt ? "Copy link" : "Create and copy link"}
          </Button>
        )}
        {linkIssuedAt && (
          <Button variant="default" size="xs" onClick={() => setRevoking(true)}>
            Revoke link
          </Button>
        )}
        <Text size="sm" c="dimmed" role="status">
          {clipboard.copied && url
            ? "Copied to the clipboard"
            : linkIssuedAt && `Issued ${formatTime(linkIssuedAt)}`}
        </Text>
      </Group>
      <ErrorAlert error={copy.error} />
      {isRevoking && (
        <RevokeDialog
          who={person.identifier}
          batches={() => [[person.id]]}
          onClose={() => {
            setRevoking(false);
            setUrl(undefined);
          }}
        />
      )}
    </Section>
  );
}
